/** The guard against comparing models that did not see the same observations in the same order. */
import { OckhamError } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { counted, quoted } from "../wording.ts";

/** Named columns, with one value for each observation. */
export type ObservationColumns = Record<string, ArrayLike<string | number>>;

/** What is known about the observations of one model. */
export interface ObservationSet {
  name: string;
  observations: number;
  /** What identifies each observation, such as its participant and trial. Keys are compared as text. */
  keys?: ObservationColumns | null;
  /** The outcomes whose likelihood was computed. */
  observed?: ObservationColumns | null;
  /**
   * Each observation's index in the sampler's array, from 1, such as "7" or "2.5". Indices that differ show a fault,
   * but indices that agree show nothing. Absent where they run from 1 to N.
   */
  indices?: string[];
}

type Value = string | number;

/** Two columns that must agree, and what a message calls them. */
interface Pairing {
  label: string;
  values: [ArrayLike<Value>, ArrayLike<Value>];
  agree(a: Value, b: Value): boolean;
}

const sameText = (a: Value, b: Value): boolean => a === b || String(a) === String(b);

/** Numbers agree too if one is the other in single precision, or was written to 15 digits. */
function sameValue(a: Value, b: Value): boolean {
  if (typeof a !== "number" || typeof b !== "number") return sameText(a, b);
  return Object.is(a, b) || Math.abs(a - b) <= 1e-14 * Math.abs(a) || Math.fround(a) === b || a === Math.fround(b);
}

/**
 * Refuses, with `unaligned-observations`, sets whose counts, keys or observed values differ, and names the first row
 * that does. Returns a note if the order of some could not be checked.
 */
export function checkAlignment(sets: readonly ObservationSet[]): Note[] {
  for (const [i, set] of sets.entries()) {
    for (const earlier of sets.slice(0, i)) checkPair(earlier, set, CURE);
  }
  const unchecked = sets.filter((set) => !sets.some((other) => sharesKeys(set, other)));
  if (sets.length < 2 || unchecked.length === 0) return [];
  const whose = unchecked.length === sets.length ? "" : ` for ${unchecked.map((set) => set.name).join(", ")}`;
  const valuesAgree = sets.every((set) => set === sets[0] || pairUp(sets[0].observed, set.observed).length > 0);
  const message =
    `The order of the observations could not be checked${whose}, for want of keys from each model's own data. ` +
    `Their counts${valuesAgree ? " and observed values" : ""} agree. The differences' standard errors and the ` +
    "stacking weights hold only if every model has the same observations in the same order.";
  return [{ code: "order-unchecked", message }];
}

const CURE = "Models can be compared only on the same observations in the same order: fit each to the same rows.";

/** Refuses two sets that differ, with a message that ends in `cure`. */
export function checkPair(a: ObservationSet, b: ObservationSet, cure: string): void {
  let row = Math.min(a.observations, b.observations);
  let difference: string | undefined;
  for (const { label, values, agree } of pairings(a, b)) {
    const [first, second] = values;
    let at = 0;
    while (at < row && agree(first[at], second[at])) at++;
    if (at === row) continue;
    row = at;
    difference = `${label} is ${shown(first[at])} in ${a.name} and ${shown(second[at])} in ${b.name}`;
  }
  const sentences = difference ? [`The observations first differ in row ${row + 1}, where ${difference}.`] : [];
  if (a.observations !== b.observations) {
    const counts = `${a.name} has ${counted(a.observations, "observation")} and ${b.name} has ${counted(b.observations, "observation")}`;
    sentences.push(difference ? `${counts}.` : `${counts}, so row ${row + 1} is in only one of them.`);
  }
  if (sentences.length > 0) throw new OckhamError("unaligned-observations", [...sentences, cure].join(" "));
}

const shown = (value: Value): string => (typeof value === "string" ? quoted(value) : String(value));

/** One column that was given for both models is no evidence about either. */
function sharesKeys(a: ObservationSet, b: ObservationSet): boolean {
  return pairUp(a.keys, b.keys).some(({ values }) => values[0] !== values[1]);
}

function pairings(a: ObservationSet, b: ObservationSet): Pairing[] {
  return [
    ...pairUp(a.keys, b.keys).map(({ name, values }) => ({ label: `the key ${name}`, values, agree: sameText })),
    ...pairUp(a.observed, b.observed).map(({ name, values }) => ({
      label: `the observed ${name}`,
      values,
      agree: sameValue,
    })),
    ...indexPairings(a, b),
  ];
}

/** Columns pair up by name. The rest pair up in order, if each side has as many. */
function pairUp(a?: ObservationColumns | null, b?: ObservationColumns | null) {
  if (!a || !b) return [];
  const shared = Object.keys(a).filter((name) => Object.hasOwn(b, name));
  const [restOfA, restOfB] = [a, b].map((columns) => Object.keys(columns).filter((name) => !shared.includes(name)));
  const names = shared.map((name) => [name, name]);
  if (restOfA.length === restOfB.length) names.push(...restOfA.map((name, i) => [name, restOfB[i]]));
  return names.map(([first, second]) => ({
    name: first === second ? first : `${first} (or ${second})`,
    values: [a[first], b[second]] as Pairing["values"],
  }));
}

/** Indices can be compared where both have as many dimensions. */
function indexPairings(a: ObservationSet, b: ObservationSet): Pairing[] {
  if (!a.indices && !b.indices) return [];
  const [first, second] = [a, b].map(
    (set) => set.indices ?? Array.from({ length: set.observations }, (_, i) => `${i + 1}`),
  );
  const comparable = first[0].split(".").length === second[0].split(".").length;
  return comparable ? [{ label: "the index", values: [first, second], agree: sameText }] : [];
}
