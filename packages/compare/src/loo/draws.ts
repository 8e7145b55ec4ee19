/** What a caller says about a model's draws, and the checks on it. */
import { OckhamError } from "@ockham/core-wasm";
import { is, type OptionRules } from "../options.ts";
import { counted } from "../wording.ts";
import type { ObservationColumns } from "./alignment.ts";

const MOST_DRAWS = 10_000_000;
const MOST_OBSERVATIONS = 5_000_000;

/** What may be said of any model's log-likelihoods. */
export interface DrawOptions {
  /**
   * How many chains of equal length the draws are, one after another. Their autocorrelation then gives each
   * observation's relative efficiency. By default the draws are taken as independent.
   */
  chains?: number;
  /** The effective sample size over the number of draws, for all observations or for each, in place of the chains'. */
  relativeEfficiency?: number | ArrayLike<number>;
  /** Columns that identify the observations, such as participant and trial. */
  keys?: ObservationColumns;
  /** The observed outcomes, which must be the same in models that are compared. */
  observed?: ObservationColumns;
}

export interface DrawShape extends DrawOptions {
  draws: number;
  observations: number;
}

export const drawRules: OptionRules<DrawOptions> = {
  chains: is.number,
  relativeEfficiency: is.either(is.number, {
    wanted: "a list of numbers",
    accepts: (value) => value instanceof Object,
  }),
  keys: is.mapping,
  observed: is.mapping,
};

export const shapeRules = { ...drawRules, name: is.text, draws: is.number, observations: is.number };

const invalid = (message: string) => new OckhamError("invalid-option", message);

function checkCount(subject: string, noun: string, count: number, least: number, most: number): void {
  if (!Number.isInteger(count)) throw invalid(`${noun}s must be a whole number, not ${count}.`);
  if (count < least) throw invalid(`${subject} has ${counted(count, noun)}, and needs at least ${least}.`);
  if (count > most)
    throw new OckhamError("too-large", `${subject} has more than ${counted(most, noun)}, which is the limit.`);
}

/** Refuses counts that cannot be, and columns of the wrong length. Messages call the model `subject`. */
export function checkShape(subject: string, shape: DrawShape): void {
  const { draws, observations, chains } = shape;
  checkCount(subject, "draw", draws, 2, MOST_DRAWS);
  if (chains !== undefined) {
    checkCount(subject, "chain", chains, 1, MOST_DRAWS);
    if (draws % chains !== 0) {
      throw invalid(`${subject} has ${counted(draws, "draw")}, which cannot be ${chains} chains of equal length.`);
    }
  }
  checkObservations(subject, observations, shape);
}

/** The part of `checkShape` that needs no count of the draws. */
export function checkObservations(subject: string, observations: number, options: DrawOptions): void {
  const { relativeEfficiency, keys = {}, observed = {} } = options;
  checkCount(subject, "observation", observations, 1, MOST_OBSERVATIONS);
  if (relativeEfficiency !== undefined) {
    const values = typeof relativeEfficiency === "number" ? [relativeEfficiency] : Array.from(relativeEfficiency);
    const miscounted = typeof relativeEfficiency !== "number" && values.length !== observations;
    if (miscounted || !values.every((value) => value > 0 && value < Infinity)) {
      throw invalid("relativeEfficiency must be one positive number, or one for each observation.");
    }
  }
  for (const [name, values] of [...Object.entries(keys), ...Object.entries(observed)]) {
    if (typeof values !== "object" || values === null) {
      throw invalid("keys and observed must each be an object of columns, such as { id: [1, 2, 3] }.");
    }
    if (values.length === observations) continue;
    throw new OckhamError(
      "unaligned-observations",
      `${subject} has ${counted(observations, "observation")}, but its column ${name} has ${counted(values.length, "row")}. ` +
        "Give exactly the rows that the model was fitted to.",
    );
  }
}

/** The given relative efficiency of each of `count` observations from `start`, if one was given. */
export function efficiencyOf(
  { relativeEfficiency }: DrawOptions,
  start: number,
  count: number,
): Float64Array | undefined {
  if (relativeEfficiency === undefined) return undefined;
  const at = (i: number) =>
    typeof relativeEfficiency === "number" ? relativeEfficiency : relativeEfficiency[start + i];
  return new Float64Array(count).map((_, i) => at(i));
}
