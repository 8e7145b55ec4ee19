/** The files of a mediation analysis: candidates, saved fits, and exported draws. */
import { OckhamError } from "@ockham/core-wasm";
import { checkVersion, readSaved } from "../bayes/saved.ts";
import { checkOptions, is, isMapping } from "../options.ts";
import type { TableBlock } from "../report/document.ts";
import { render } from "../report/render.ts";
import type { MediationCandidate } from "./options.ts";
import { diagramOf } from "./paths.ts";
import { FORMAT, type MediationFit, type MediationResult, VERSION } from "./result.ts";

const CANDIDATES_VERSION = 1;
const MOST_CANDIDATE_CHARACTERS = 1_000_000;

/** mediator-family and mediator_family both mean mediatorFamily. */
function camelCased(candidate: unknown): unknown {
  if (!isMapping(candidate)) return candidate;
  const entries = Object.entries(candidate).map(([key, value]) => [
    key.replace(/[-_]([a-z])/g, (_, letter) => letter.toUpperCase()),
    key === "name" && typeof value === "number" ? String(value) : value,
  ]);
  return Object.fromEntries(entries);
}

/** The candidates in a YAML or JSON text, which `name` stands for in messages. `mediate` checks their options. */
export async function readCandidates(text: string, name = "The candidates file"): Promise<MediationCandidate[]> {
  if (text.length > MOST_CANDIDATE_CHARACTERS)
    throw new OckhamError("too-large", `${name} is over 1 MB, which no list of candidates needs.`);
  const { parseYaml } = await import("./yaml.ts");
  const content = parseYaml(text, name);
  const file = isMapping(content) ? content : { candidates: content };
  checkVersion(name, file.version ?? CANDIDATES_VERSION, CANDIDATES_VERSION);
  if (!Array.isArray(file.candidates)) {
    throw new OckhamError(
      "invalid-file",
      `${name} needs a list under "candidates:", each item of which starts with "- name:".`,
    );
  }
  checkOptions(file, { version: is.number, candidates: is.listOf(is.mapping) });
  return file.candidates.map(camelCased) as MediationCandidate[];
}

/** A result of `mediate` from its JSON, which `name` stands for in messages. */
export async function readMediation(text: string, name = "The saved fit"): Promise<MediationResult> {
  const schema = async () => (await import("./saved-schema.ts")).savedFit;
  const kind = { format: FORMAT, version: VERSION, noun: "mediation fit", command: "mediate", schema };
  const result = (await readSaved(text, name, kind)) as MediationResult;
  return { ...result, models: result.models.map(withoutMixedSums) };
}

/** The first release saved sums of effects on different scales, which mean nothing. */
function withoutMixedSums(fit: MediationFit): MediationFit {
  const { summable, routes } = diagramOf(fit.specification.mediatorFamilies);
  if (summable) return fit;
  const isSum = (name: string) =>
    name.startsWith("total") || (routes.length > 1 && /^(?:indirect(?:Within|Between)|moderationIndex)$/.test(name));
  const withheld = <Value>(effects: Record<string, Value>) =>
    Object.fromEntries(Object.entries(effects).map(([name, value]) => [name, isSum(name) ? null : value]));
  const omitted = <Value>(effects: Record<string, Value>) =>
    Object.fromEntries(Object.entries(effects).filter(([name]) => !isSum(name)));
  return {
    ...fit,
    effects: fit.effects && withheld(fit.effects),
    conditional: fit.conditional?.map((each) => ({ ...each, effects: withheld(each.effects) })) ?? null,
    participants: fit.participants?.map((each) => ({ ...each, effects: omitted(each.effects) })) ?? null,
    plots: { ...fit.plots, densities: fit.plots.densities.filter(({ name }) => !isSum(name)) },
  };
}

/** The draws of a result made with `keepDraws`, as CSV: a row for each draw, and a column for each quantity. */
export function mediationDrawsCsv({ models }: MediationResult): Promise<string> {
  if (models.some(({ draws }) => !draws))
    throw new OckhamError("invalid-option", "This result has no draws. Call mediate with keepDraws: true.");
  const names = [...new Set(models.flatMap(({ draws = [] }) => draws.map(({ name }) => name)))];
  const rows = models.flatMap(({ name, draws = [], convergence }) => {
    const columns = names.map((quantity) => draws.find((each) => each.name === quantity)?.values);
    return draws[0].values.map((_, s) => [
      name,
      1 + Math.floor(s / convergence.draws),
      1 + (s % convergence.draws),
      ...columns.map((values) => values?.[s] ?? null),
    ]);
  });
  const columns = ["model", ".chain", ".iteration", ...names].map((label) => ({ label }));
  const table: TableBlock = { kind: "table", caption: "Draws", columns, rows };
  return render({ title: "Draws", blocks: [table] }, "csv");
}
