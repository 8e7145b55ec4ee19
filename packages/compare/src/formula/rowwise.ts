/** The functions that work across each row's values, where NaN is a missing one. */
import type { Settings } from "./expression.ts";

/** Those that are about missing values, which a model's rows never have. */
export const gapFunctions = ["mean", "sum", "missing", "is.na"];

/** The sum of the values that are present, and their number. */
function present(values: Float64Array): { sum: number; count: number } {
  let [sum, count] = [0, 0];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    sum += value;
    count++;
  }
  return { sum, count };
}

function mean(values: Float64Array, { least = 1 }: Settings): number {
  const { sum, count } = present(values);
  return count >= least ? sum / count : Number.NaN;
}

/** A sum of fewer items is on another scale, so by default it needs them all. */
function sum(values: Float64Array, { least = values.length }: Settings): number {
  const found = present(values);
  return found.count >= least ? found.sum : Number.NaN;
}

/** A half goes to the even neighbour, as in R. */
function round([value]: Float64Array, { digits = 0 }: Settings): number {
  const scaled = value * 10 ** digits;
  const nearest = Math.round(scaled);
  return (Math.abs(scaled % 1) === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest) / 10 ** digits;
}

const isGap = ([value]: Float64Array) => Number(Number.isNaN(value));

export const rowwise = new Map<string, (values: Float64Array, settings: Settings) => number>([
  ["pmin", (values) => values.reduce((least, value) => Math.min(least, value))],
  ["pmax", (values) => values.reduce((most, value) => Math.max(most, value))],
  ["ifelse", (values) => (Number.isNaN(values[0]) ? Number.NaN : values[values[0] ? 1 : 2])],
  ["mean", mean],
  ["sum", sum],
  ["round", round],
  ["missing", isGap],
  ["is.na", isGap],
]);

export function acrossColumns(columns: Float64Array[], combine: (values: Float64Array) => number): Float64Array {
  const values = new Float64Array(columns.length);
  return columns[0].map((_, row) => {
    for (let place = 0; place < columns.length; place++) values[place] = columns[place][row];
    return combine(values);
  });
}
