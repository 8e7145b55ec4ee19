/**
 * Tells a variable whose participants' means were equal by design. Where trials are lost the means differ a little,
 * and a between path would rest on nothing but which trials those were.
 */
import { chiSquareUpper } from "../distributions/gamma.ts";
import { dot } from "../sums.ts";
import { type Column, isMissing } from "../table/column.ts";
import { asClusters, asFactor } from "../table/levels.ts";
import type { Trials } from "./trials.ts";
import type { Split } from "./variables.ts";

/**
 * Whether the means are far closer than chance would leave them. Their F ratio is about 1 where values fall at random,
 * and about the share of trials lost where the design was balanced.
 */
export function isBalanced({ means, within }: Split, starts: Int32Array): boolean {
  if (!within) return false;
  const sizes = means.map((_, j) => starts[j + 1] - starts[j]);
  const centre = dot(sizes, means) / within.length;
  const noise = dot(within, within) / (within.length - means.length);
  const chiSquare = sizes.reduce((total, size, j) => total + size * (means[j] - centre) ** 2, 0) / noise;
  const df = means.length - 1;
  return chiSquare < 0.5 * df && chiSquareUpper(chiSquare, df) > 0.999;
}

/** Whether the participants' means were equal before any row was dropped. */
export function wasBalanced(column: Column, { participant, dropped, table }: Trials): boolean {
  if (dropped.length === 0) return false;
  const rows = Int32Array.from({ length: table.rowCount }, (_, row) => row).filter(
    (row) => !isMissing(column, row) && !isMissing(participant, row),
  );
  const { codes, count } = asClusters(participant, rows);
  const { values } = column;
  const numbers =
    column.kind === "number" && values ? Array.from(rows, (row) => values[row]) : asFactor(column, rows).codes;
  const [sums, sizes] = [new Float64Array(count), new Float64Array(count)];
  for (let i = 0; i < rows.length; i++) {
    sums[codes[i]] += numbers[i] - numbers[0];
    sizes[codes[i]]++;
  }
  const spread = Math.abs((numbers.find((value) => value !== numbers[0]) ?? numbers[0]) - numbers[0]);
  return sums.every((sum, j) => Math.abs(sum / sizes[j] - sums[0] / sizes[0]) <= 1e-9 * spread);
}
