/** Reads the outcome and the weights, and refuses values that the family cannot give. */
import { OckhamError } from "@ockham/core-wasm";
import { listed } from "../wording.ts";
import { toVariable, type Variable } from "./algebra.ts";
import { numbersOf } from "./arithmetic.ts";
import type { Design, Family } from "./design.ts";
import type { Frame } from "./frame.ts";
import { factorOf, isFactor } from "./variables.ts";

export type Outcome = Pick<Design, "outcome" | "weights" | "outcomeLevels">;

const invalid = (message: string) => new OckhamError("invalid-outcome", message);
const isCount = (value: number) => value >= 0 && Number.isInteger(value);

/** The first row whose value is no count, or −1. */
function firstNonCount(values: Float64Array): number {
  for (let row = 0; row < values.length; row++) if (!isCount(values[row])) return row;
  return -1;
}

/** A column of weights, which may still hold zeros. */
export function weightsOf(name: string, frame: Frame): Float64Array {
  const weights = frame.numbers(name);
  for (let row = 0; row < weights.length; row++) {
    if (weights[row] >= 0 && weights[row] < Number.POSITIVE_INFINITY) continue;
    const found = `The weight ${name} is ${weights[row]} in ${frame.rowName(row)}`;
    throw new OckhamError("invalid-weights", `${found}. Weights must be finite and not negative: correct the cell.`);
  }
  return weights;
}

/** The successes and trials of a `cbind(successes, failures)` outcome; null for any other. */
export function pairOf(variable: Variable, frame: Frame): { successes: Float64Array; trials: Float64Array } | null {
  const node = variable.expression;
  if (node.kind !== "call" || node.name !== "cbind") return null;
  return frame.once(`pair ${variable.text}`, () => {
    const [successes, failures] = node.inputs.map(toVariable).map((part) => {
      const counts = numbersOf(part, frame, "outcome");
      const row = firstNonCount(counts);
      if (row < 0) return counts;
      const found = `${part.label} is ${counts[row]} in ${frame.rowName(row)}`;
      throw invalid(
        `${found}, but cbind() takes counts of successes and of failures. Correct the cell or the formula.`,
      );
    });
    return { successes, trials: successes.map((count, row) => count + failures[row]) };
  });
}

/** The outcome under a family, with the weights that go with it. */
export function readOutcome(variable: Variable, family: Family, weights: Float64Array | null, frame: Frame): Outcome {
  return frame.once(`outcome ${family} ${variable.text}`, () => {
    const read = family === "binomial" ? binomial(variable, weights, frame) : numeric(variable, family, weights, frame);
    const { outcome, outcomeLevels } = read;
    for (let row = 1; row < outcome.length; row++) if (outcome[row] !== outcome[0]) return read;
    const found = `${variable.label} is ${outcomeLevels?.[0] ?? outcome[0]} in every row in use`;
    throw invalid(`${found}, so there is nothing to explain. Check the outcome's column, and any filter.`);
  });
}

function numeric(variable: Variable, family: Family, weights: Float64Array | null, frame: Frame): Outcome {
  const { expression, label } = variable;
  if (isFactor(variable, frame)) {
    const { levels } = factorOf(variable, frame);
    const numeric = expression.kind === "name" && frame.table.column(expression.name).values !== null;
    const cures = [
      levels.length === 2 ? "For a two-level outcome, pass --family binomial." : "Choose a column of numbers.",
      numeric ? ` To use the numbers behind the labels, pass --numeric ${label}.` : "",
    ];
    throw invalid(`The outcome ${label} holds labels (${listed(levels, 5)}), not numbers. ${cures.join("")}`);
  }
  const outcome = numbersOf(variable, frame, "outcome");
  const row = family === "gaussian" ? -1 : firstNonCount(outcome);
  if (row < 0) return { outcome, weights, outcomeLevels: null };
  const found = `${label} is ${outcome[row]} in ${frame.rowName(row)}, but the ${family} family needs counts (0, 1, 2, …)`;
  throw invalid(`${found}. Correct the cell, or choose another family. For a rate, add offset(log(exposure)).`);
}

function binomial(variable: Variable, weights: Float64Array | null, frame: Frame): Outcome {
  const pair = pairOf(variable, frame);
  if (pair) {
    if (weights) throw new OckhamError("invalid-weights", "cbind() already gives the trials. Leave out the weights.");
    const { successes, trials } = pair;
    return { outcome: successes.map((count, row) => count / trials[row]), weights: trials, outcomeLevels: null };
  }
  const fractional = weights ? firstNonCount(weights) : -1;
  if (fractional >= 0) {
    const found = `The weight is ${weights?.[fractional]} in ${frame.rowName(fractional)}`;
    throw new OckhamError(
      "invalid-weights",
      `${found}, but binomial weights are numbers of trials. Give whole numbers.`,
    );
  }
  if (!isFactor(variable, frame))
    return { outcome: proportions(variable, weights, frame), weights, outcomeLevels: null };
  const { codes, levels } = factorOf(variable, frame);
  if (levels.length <= 2) return { outcome: new Float64Array(codes), weights, outcomeLevels: levels };
  const sizes = levels.map(() => 0);
  for (const code of codes) sizes[code]++;
  const rarest = sizes.reduce((least, size, code) => (size < sizes[least] ? code : least), 0);
  const found = `${variable.label} has ${levels.length} levels (${listed(levels, 5)}), but a binomial outcome has two`;
  const where = `The rarest, ${levels[rarest]}, is first in ${frame.rowName(codes.indexOf(rarest))}`;
  throw invalid(`${found}. ${where}. Correct the data, or name the success: I(${variable.text} == "${levels[1]}").`);
}

/** Proportions of whole successes. One that was rounded, to two decimals or more, is restored to the exact fraction. */
function proportions(variable: Variable, trials: Float64Array | null, frame: Frame): Float64Array {
  const given = numbersOf(variable, frame, "outcome");
  let exact = given;
  for (let row = 0; row < given.length; row++) {
    const value = given[row];
    if (value === 0 || value === 1) continue;
    const fraction = trials ? Math.round(value * trials[row]) / trials[row] : Number.NaN;
    if (value < 0 || value > 1 || !isRounded(value, fraction)) {
      const found = `${variable.label} is ${value} in ${frame.rowName(row)}`;
      throw invalid(
        trials
          ? `${found}, which is no whole number of successes out of ${trials[row]} trials. Correct the cell or the weights.`
          : `${found}, but a binomial outcome is 0 or 1. For two other codes, pass it to --factor; for counts, write ` +
              "cbind(successes, failures); for proportions, give the trials with --weights.",
      );
    }
    if (fraction === value) continue;
    if (exact === given) exact = given.slice();
    exact[row] = fraction;
  }
  return exact;
}

function isRounded(value: number, exact: number): boolean {
  const error = Math.abs(value - exact);
  if (error < 1e-6) return true;
  const decimals = Math.max(2, String(value).split(".")[1]?.length ?? 0);
  return error <= 0.5001 * 10 ** -decimals;
}
