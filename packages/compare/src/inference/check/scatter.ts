/** Reduces a value for every row to what a plot can show, in linear time. */
import { extremes } from "@ockham/core-wasm";

/** Some rows' points, and the mean of y in bins of x that hold about as many rows each. The means use every row. */
export interface Scatter {
  x: number[];
  y: number[];
  trend: { x: number[]; y: number[] };
}

const SAMPLED_POINTS = 1200;
const EXTREME_POINTS = 25;
const MOST_BINS = 20;

/** Whether some values differ by more than rounding. */
export function varies(values: Float64Array): boolean {
  const [least, most] = extremes(values);
  return most - least > 1e-10 * Math.max(-least, most);
}

/** At most `most` evenly spaced indices below `count`, the first and the last among them. */
export function spreadIndices(count: number, most: number): number[] {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, i) => (i === 0 ? 0 : Math.round((i * (count - 1)) / (length - 1))));
}

/** The indices of the `most` values that are largest in size, the largest first. NaN is passed over. */
export function largestIndices(values: ArrayLike<number>, most: number): number[] {
  const largest: number[] = [];
  let least = -1;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i]);
    if (!(size > least)) continue;
    let place = Math.min(largest.length, most - 1);
    for (; place > 0 && Math.abs(values[largest[place - 1]]) < size; place--) largest[place] = largest[place - 1];
    largest[place] = i;
    if (largest.length === most) least = Math.abs(values[largest[most - 1]]);
  }
  return largest;
}

/** Steps of the golden ratio never fall in with a design's period, as even steps would with its repeated measures. */
export function sampleRows(count: number, most = SAMPLED_POINTS): number[] {
  if (count <= most) return spreadIndices(count, count);
  return Array.from({ length: most }, (_, i) => Math.floor(count * ((i * 0.6180339887498949) % 1)));
}

function binnedMeans(x: Float64Array, y: Float64Array, sample: number[]): Scatter["trend"] {
  const sorted = Float64Array.from(sample, (row) => x[row]).sort();
  const bins = Math.min(MOST_BINS, Math.ceil(Math.cbrt(x.length)));
  const edges = Float64Array.from({ length: bins - 1 }, (_, k) => sorted[Math.floor(((k + 1) * sorted.length) / bins)]);
  const [counts, xSums, ySums] = [new Float64Array(bins), new Float64Array(bins), new Float64Array(bins)];
  for (let row = 0; row < x.length; row++) {
    if (Number.isNaN(y[row])) continue;
    let bin = 0;
    while (bin < edges.length && x[row] >= edges[bin]) bin++;
    counts[bin]++;
    xSums[bin] += x[row];
    ySums[bin] += y[row];
  }
  const means = (sums: Float64Array): number[] =>
    [...counts].flatMap((count, bin) => (count > 0 ? sums[bin] / count : []));
  return { x: means(xSums), y: means(ySums) };
}

/** A sample of the rows, with those that are most extreme on either axis. A row whose y is NaN is left out. */
export function scatter(x: Float64Array, y: Float64Array): Scatter {
  const sample = sampleRows(x.length);
  const farthest = [x, y].flatMap((values) => largestIndices(values, EXTREME_POINTS));
  const rows = [...new Set([...sample, ...farthest])].filter((row) => !Number.isNaN(y[row]));
  return { x: rows.map((row) => x[row]), y: rows.map((row) => y[row]), trend: binnedMeans(x, y, sample) };
}
