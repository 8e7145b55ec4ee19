/** The fields of a study file that a form can edit. The file is the only state, so the two never disagree. */
import { parseDocument } from "yaml";

type Path = (string | number)[];

export interface StudyField {
  label: string;
  path: Path;
  /** A `list` is typed with commas. */
  kind: "value" | "formula" | "list";
  text: string;
}

const MOST_FIELDS = 40;

const isValue = (value: unknown) => typeof value === "number" || typeof value === "string";
const entries = (value: unknown): [string, unknown][] =>
  typeof value === "object" && value !== null ? Object.entries(value).slice(0, MOST_FIELDS) : [];

/** Undefined for text that is not YAML, which the library then explains. */
export function contentOf(study: string): unknown {
  try {
    const document = parseDocument(study, { logLevel: "error" });
    return document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    return undefined;
  }
}

export interface StudyFields {
  /** By their titles. A field that is varied appears only as its list of values. */
  groups: [string, StudyField[]][];
  /** The sizes and true values for which a power can be solved. */
  solvable: StudyField[];
}

export function studyFields(study: string): StudyFields {
  const content = contentOf(study);
  const at = (...path: Path) => path.reduce((node: unknown, key) => Object(node)[key], content);
  const field = (label: string, path: Path, kind: StudyField["kind"] = "value"): StudyField[] => {
    const value = at(...path);
    const fits = kind === "list" ? Array.isArray(value) && value.every(isValue) : isValue(value);
    return fits ? [{ label, path, kind, text: [value].flat().join(", ") }] : [];
  };
  const each = (path: Path, make: (key: string, path: Path) => StudyField[]) =>
    entries(at(...path)).flatMap(([key]) => make(key, [...path, Array.isArray(at(...path)) ? Number(key) : key]));

  const design = [
    ...each(["design", "units"], (unit, path) => [
      ...field(`Units: ${unit}`, path),
      ...field(`Units: ${unit}, in each`, [...path, "count"]),
    ]),
    ...each(["design", "extend"], (unit, path) => field(`Units: ${unit}`, path)),
    ...field("Rows in each cell", ["design", "repeats"]),
    ...field("Share missing", ["design", "missing"]),
  ];
  const truth = [
    ...field("True model", ["truth", "formula"], "formula"),
    ...each(["truth", "fixed"], (name, path) => field(`Coefficient: ${name}`, path)),
    ...each(["truth", "random"], (term, path) => [
      ...field(`Random term ${Number(term) + 1}: SD`, [...path, "sd"]),
      ...each([...path, "sd"], (effect, sd) => field(`Random term ${Number(term) + 1}: SD ${Number(effect) + 1}`, sd)),
      ...field(`Random term ${Number(term) + 1}: correlation`, [...path, "correlation"]),
    ]),
    ...field("Residual SD", ["truth", "sigma"]),
    ...field("Residual correlation", ["truth", "residual", "rho"]),
  ];
  const models = [
    ...each(["models"], (model, path) =>
      [path, [...path, "formula"]].flatMap((own) => field(`Model ${Number(model) + 1}`, own, "formula")),
    ),
    ...field("Effect to test", ["effect"]),
    ...field("Alpha", ["alpha"]),
  ];
  const run = [
    ...field("Power to reach", ["solve", "power"]),
    ...field("Replicates a condition", ["replicates"]),
    ...field("Seed", ["seed"]),
  ];
  const labels = new Map([...design, ...truth, ...models, ...run].map(({ path, label }) => [path.join("."), label]));
  const list = (name: string, path: Path) => field(labels.get(name) ?? name, path, "list");
  // Fields that move together stand under a name of the user's, which serves as the label if there is only one.
  const varied = each(["vary"], (name, path) => {
    const linked = each(path, list);
    return linked.length === 1 ? [{ ...linked[0], label: name }] : [...list(name, path), ...linked];
  });
  const fixed = (fields: StudyField[]) =>
    fields.filter(({ path }) => !varied.some((by) => by.path.at(-1) === path.join(".")));
  const solvable = [...design, ...truth].filter(({ path }) => /^(units|extend|repeats|fixed)$/.test(String(path[1])));
  const groups: StudyFields["groups"] = [
    ["Conditions", [...varied, ...fixed(run)]],
    ["Design", fixed(design)],
    ["Truth", fixed(truth)],
    ["Models to fit", fixed(models)],
  ];
  return { groups, solvable };
}

/** The field that a refusal's path leads to or into. The list of a varied field stands for that field too. */
export function fieldAt({ groups }: StudyFields, path: string[]): StudyField | undefined {
  const wanted = `${path.join(".")}.`;
  const leadsThere = (own: Path) => wanted.startsWith(`${own.join(".")}.`);
  return groups
    .flatMap(([, fields]) => fields)
    .find((field) => leadsThere(field.path) || (field.kind === "list" && leadsThere(field.path.slice(-1))));
}
