/** The changes that the form makes to a study's file. Its comments and its layout stay. */
import { type Document, isMap, isScalar, isSeq, parseDocument } from "yaml";
import { contentOf, type StudyField } from "./study-fields.ts";

function edit(study: string, change: (document: Document) => void): string {
  const document = parseDocument(study);
  change(document);
  return document.toString({ flowCollectionPadding: false, lineWidth: 0 });
}

/** A comma between digits, where three do not follow as they would in 1,000. */
const DECIMAL_COMMA = /^([-+]?0),(\d+)$|^([-+]?\d+),(?!\d{3}$)(\d+)$/;

/** What is not a number stays text, for the library to take or refuse. */
function typed(text: string): string | number {
  const number = text.trim().replace(DECIMAL_COMMA, "$1$3.$2$4");
  return number !== "" && Number.isFinite(Number(number)) ? Number(number) : text.trim();
}

/** A list that is only "0,3" may be one value or two. */
export function isAmbiguous({ kind }: StudyField, text: string): boolean {
  return kind === "list" && /^[-+]?\d+,\d+$/.test(text.trim());
}

/** Where spaces or semicolons part the items, a comma inside one is a decimal mark. */
function listItems(text: string): string[] {
  const parted = text.trim().split(/\s*;\s*|,?\s+|,$/);
  return parted
    .flatMap((item) => (/^[^,.]*,[^,.]*$/.test(item) ? item : item.split(",")))
    .filter((item) => item !== "");
}

export function withField(study: string, field: StudyField, text: string): string {
  return edit(study, (document) => {
    const old = document.getIn(field.path, true);
    if (field.kind === "list") {
      const items = isAmbiguous(field, text) ? [text.trim()] : listItems(text).map(typed);
      document.setIn(field.path, document.createNode(items, { flow: true }));
    } else if (isScalar(old)) Object.assign(old, { value: typed(text), type: undefined, minFractionDigits: 0 });
  });
}

/** With a copy of the last model added, or without the model at `removed`. A list of families keeps in step. */
export function withModels(study: string, removed?: number): string {
  return edit(study, (document) => {
    for (const list of [document.get("models"), document.get("family")].filter((node) => isSeq(node))) {
      if (removed === undefined) list.add(document.createNode(list.toJSON().at(-1)));
      else list.delete(removed);
    }
  });
}

/** Solves for the field at a dotted path, which then is no longer varied; or, given "", for none. */
export function withSolving(study: string, field: string): string {
  return edit(study, (document) => {
    const [vary, power] = [document.get("vary"), document.getIn(["solve", "power"]) ?? 0.8];
    const variesIt = (name: unknown, values: unknown) => String(name) === field || (isMap(values) && values.has(field));
    if (isMap(vary)) vary.items = vary.items.filter(({ key, value }) => !variesIt(key, value));
    if (isMap(vary) && vary.items.length === 0) document.delete("vary");
    if (field === "") document.delete("solve");
    else document.set("solve", document.createNode({ field, power }, { flow: true }));
  });
}

/** Whether a study draws on the file of this name. */
export function readsFile(study: string, name: string): boolean {
  const { truth, design } = Object(contentOf(study));
  return [truth?.pilot, design?.data].includes(name);
}

/** With data options under `prepare`. Those that it has there already come first. */
export function withPreparation(study: string, options: object): string {
  const own = Object(Object(contentOf(study)).prepare);
  const added = Object.entries(options).filter(([name, value]) => value !== undefined && !(name in own));
  return added.length === 0
    ? study
    : edit(study, (document) => document.set("prepare", { ...Object.fromEntries(added), ...own }));
}
