/** Columns as the numbers that an equation needs, in the order of the grouped trials. */

import { OckhamError, type ResponseFamily } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { meanOf } from "../sums.ts";
import { gathered } from "../table/arrays.ts";
import { asNumbers, type Column, cellText, numberColumn, takeRows } from "../table/column.ts";
import { asFactor } from "../table/levels.ts";
import { tooLarge } from "../table/limits.ts";
import { counted, listed, quoted } from "../wording.ts";
import { orderedLabels } from "./categories.ts";
import { FAMILY_FACTS } from "./families.ts";
import type { Trials } from "./trials.ts";

const MOST_CATEGORIES = 101;
export const MOST_COVARIATE_COLUMNS = 200;
/** A part of a variable counts as constant when its SD is below this share of the variable's: it is rounding error. */
const NEGLIGIBLE = 1e-9;
/** Past this, sums of squares and single-precision effects would overflow. */
const LARGEST = 1e30;

export interface Response {
  name: string;
  family: ResponseFamily;
  /** An ordinal response counts its categories from 0. */
  values: Float64Array;
  /** An ordinal response's categories. */
  levels: string[];
  /** As the data give them, in the table's order, for the alignment guard. */
  observed: ArrayLike<string | number>;
}

/** A variable as its participants' means, and the departures from them. A part that does not vary is null. */
export interface Split {
  means: Float64Array;
  between: Float64Array | null;
  within: Float64Array | null;
}

export function sdOf(values: Float64Array): number {
  const mean = meanOf(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - mean) ** 2;
  return Math.sqrt(squares / (values.length - 1));
}

export function participantMeans(values: Float64Array, starts: Int32Array): Float64Array {
  const means = new Float64Array(starts.length - 1);
  for (let j = 0; j < means.length; j++) means[j] = meanOf(values.subarray(starts[j], starts[j + 1]));
  return means;
}

/** A value a participant, repeated for each of their trials. */
export function byTrial(values: Float64Array, starts: Int32Array): Float64Array {
  const result = new Float64Array(starts[values.length]);
  for (let j = 0; j < values.length; j++) result.fill(values[j], starts[j], starts[j + 1]);
  return result;
}

export function split(values: Float64Array, starts: Int32Array): Split {
  const means = participantMeans(values, starts);
  const within = byTrial(means, starts).map((mean, i) => values[i] - mean);
  const floor = NEGLIGIBLE * sdOf(values) + 4 * Number.EPSILON * Math.abs(meanOf(values));
  return { means, between: sdOf(means) > floor ? means : null, within: sdOf(within) > floor ? within : null };
}

/** The lower and the higher value of a variable that has just two. */
export function twoValues(values: Float64Array): [number, number] | null {
  const other = values.find((value) => value !== values[0]);
  if (other === undefined || values.some((value) => value !== values[0] && value !== other)) return null;
  return [Math.min(values[0], other), Math.max(values[0], other)];
}

/** Refuses the first analysed row whose number fails `accepts`. */
function checkedNumbers(
  column: Column,
  trials: Trials,
  accepts: (value: number) => boolean,
  code: string,
  reason: string,
): Float64Array {
  const { table, kept, grouped } = trials;
  const values = asNumbers(takeRows(column, kept), { rowName: (i) => table.rowName(kept[i]) });
  const bad = kept[values.findIndex((value) => !accepts(value))];
  if (bad !== undefined)
    throw new OckhamError(code, `${column.name} has ${cellText(column, bad)} in ${table.rowName(bad)}, ${reason}`);
  return gathered(column.values as Float64Array, grouped);
}

function numbers(column: Column, trials: Trials): Float64Array {
  const reason = "which is too large to model. Correct the cell, or rescale the column.";
  return checkedNumbers(column, trials, (value) => Math.abs(value) < LARGEST, "not-finite", reason);
}

/** A column of numbers as it is, or one of two labels as 0 and 1. */
export function numbersOrIndicator(column: Column, trials: Trials, notes: Note[]): Float64Array {
  if (column.kind === "number") return numbers(column, trials);
  const { codes, levels } = asFactor(column, trials.grouped);
  if (levels.length > 2) {
    const found = `${column.name} has ${counted(levels.length, "label")} (${listed(levels, 6)}), where numbers or two labels are needed.`;
    throw new OckhamError(
      "too-many-levels",
      `${found} Keep two of them with --where, or pass --numeric ${column.name} if they label numbers.`,
    );
  }
  if (levels.length === 2)
    notes.push({
      code: "coded",
      message: `${column.name} counts ${quoted(levels[0])} as 0 and ${quoted(levels[1])} as 1.`,
    });
  return Float64Array.from(codes);
}

/** `order` is the user's order of an ordinal response's categories, or empty. */
export function responseOf(
  column: Column,
  family: ResponseFamily,
  order: string[],
  trials: Trials,
  notes: Note[],
): Response {
  const { name } = column;
  const { values, levels } =
    family === "ordinal"
      ? categories(column, trials, order, notes)
      : { values: supported(column, family, trials, notes), levels: [] };
  if (values.every((value) => value === values[0])) {
    const message = `${name} is ${quoted(cellText(column, trials.kept[0]))} in every analysed row, so there is nothing to explain. Check the column, and any filter.`;
    throw new OckhamError("no-variation", message);
  }
  if (family === "gaussian" && twoValues(values)) {
    notes.push({
      code: "two-valued",
      message: `${name} has only two values, but its family is gaussian. The bernoulli family may suit it better.`,
    });
  }
  const observed = Array.from(trials.kept, (row) => {
    const value = column.values?.[row] ?? Number.NaN;
    return Number.isNaN(value) ? cellText(column, row) : value;
  });
  return { name, family, values, levels, observed };
}

function supported(column: Column, family: ResponseFamily, trials: Trials, notes: Note[]): Float64Array {
  if (family === "bernoulli" && column.kind === "factor") return numbersOrIndicator(column, trials, notes);
  const { support } = FAMILY_FACTS[family];
  if (support) {
    const reason = `but the ${family} family takes only ${support.words}. Correct the cell, or choose another family.`;
    checkedNumbers(column, trials, support.has, "outside-support", reason);
  }
  return numbers(column, trials);
}

function categories(
  column: Column,
  trials: Trials,
  order: string[],
  notes: Note[],
): Pick<Response, "values" | "levels"> {
  // Numbers are categories by value, however each was written.
  const factor =
    column.kind === "number"
      ? asFactor(numberColumn(column.name, numbers(column, trials)))
      : asFactor(column, trials.grouped);
  if (factor.levels.length > MOST_CATEGORIES) {
    throw tooLarge(`The ordinal ${column.name}`, MOST_CATEGORIES, "distinct value", "Use the gaussian family.");
  }
  const coded = trials.kept.every((row) => !Number.isNaN(column.values?.[row] ?? Number.NaN));
  const levels = coded && order.length === 0 ? factor.levels : orderedLabels(column.name, factor.levels, order);
  if (column.kind === "factor")
    notes.push({
      code: "category-order",
      message: `The categories of ${column.name} rise in the order ${listed(levels)}.`,
    });
  const ranks = factor.levels.map((level) => levels.indexOf(level));
  return { values: Float64Array.from(factor.codes, (code) => ranks[code]), levels };
}

/** A covariate's columns: itself, or an indicator for each level after the first. */
export function covariateColumns(column: Column, trials: Trials): { name: string; values: Float64Array }[] {
  if (column.kind === "number") return [{ name: column.name, values: numbers(column, trials) }];
  const { codes, levels } = asFactor(column, trials.grouped);
  if (levels.length > MOST_COVARIATE_COLUMNS)
    throw tooLarge(`The covariate ${column.name}`, MOST_COVARIATE_COLUMNS, "level", "Merge levels, or leave it out.");
  if (levels.length === 1) return [{ name: column.name, values: new Float64Array(codes.length) }];
  return levels.slice(1).map((level, k) => ({
    name: `${column.name}[${level}]`,
    values: Float64Array.from(codes, (code) => Number(code === k + 1)),
  }));
}
