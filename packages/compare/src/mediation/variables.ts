/** A variable's parts within and between participants, in the order of the grouped trials. */
import { OckhamError } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { meanOf, sdOf } from "../sums.ts";
import { gathered } from "../table/arrays.ts";
import { asNumbers, type Column, cellText, takeRows } from "../table/column.ts";
import { asFactor } from "../table/levels.ts";
import { counted, listed, quoted } from "../wording.ts";
import type { Trials } from "./trials.ts";

/** A part of a variable counts as constant when its SD is below this share of the variable's: it is rounding error. */
const NEGLIGIBLE = 1e-9;
/** Past this, sums of squares and single-precision effects would overflow. */
const LARGEST = 1e30;

/** A variable as its participants' means, and the departures from them. A part that does not vary is null. */
export interface Split {
  means: Float64Array;
  between: Float64Array | null;
  within: Float64Array | null;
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

/** A column's numbers. The first analysed row that has none, or one too large, is refused. */
export function numbers(column: Column, { table, kept, grouped }: Trials): Float64Array {
  const values = asNumbers(takeRows(column, kept), { rowName: (i) => table.rowName(kept[i]) });
  const bad = kept[values.findIndex((value) => !(Math.abs(value) < LARGEST))];
  if (bad === undefined) return gathered(column.values as Float64Array, grouped);
  const found = `${column.name} has ${cellText(column, bad)} in ${table.rowName(bad)}, which is too large to model`;
  throw new OckhamError("not-finite", `${found}. Correct the cell, or rescale the column.`);
}

export function codedNote(name: string, [zero, one]: string[]): Note {
  return { code: "coded", message: `${name} counts ${quoted(zero)} as 0 and ${quoted(one)} as 1.` };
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
  if (levels.length === 2) notes.push(codedNote(column.name, levels));
  return Float64Array.from(codes);
}
