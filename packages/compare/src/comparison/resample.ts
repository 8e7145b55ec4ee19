/** New samples from the data at hand: top-level clusters, or rows, drawn with replacement. */
import { type Draw, withRandom } from "@ockham/core-wasm";
import { hasRepeatedRows } from "../fit/criteria.ts";
import { liesWithin, rowsByCluster } from "../formula/clusters.ts";
import type { Design, Grouping } from "../formula/design.ts";
import { withOnlyRows } from "../formula/rows.ts";
import { sumOf } from "../sums.ts";
import { topGroupings } from "./clustering.ts";

/** The generator's stream for resamples. Parametric bootstraps use those from 0 up. */
const STREAM = 2 ** 30;

/**
 * The same resample of every design. A cluster that is drawn twice becomes two, and so do those within it. Crossed
 * groupings are each drawn in turn, and a row appears as often as the product of its clusters' draws.
 */
export function resampled(designs: readonly Design[], seed: number, index: number): Design[] {
  return withRandom(seed, STREAM, index, (draw) => {
    const names = topGroupings(designs).map(({ name }) => name);
    if (names.length === 0) return hasRepeatedRows(designs[0]) ? drawRepeats(designs, draw) : drawRows(designs, draw);
    return names.reduce((drawn, name) => {
      const top = topGroupings(drawn).find((group) => group.name === name);
      return top ? drawClusters(drawn, top, draw) : drawn;
    }, designs.slice());
  });
}

const drawPlaces = (count: number, draw: Draw) => Int32Array.from(draw("uniform", count), (u) => u * count);

function drawRows(designs: readonly Design[], draw: Draw): Design[] {
  const rows = drawPlaces(designs[0].n, draw);
  return designs.map((design) => withOnlyRows(design, rows));
}

/** Weights that repeat rows are drawn anew from the multinomial, as one binomial after another. */
function drawRepeats(designs: readonly Design[], draw: Draw): Design[] {
  const given = designs[0].weights as Float64Array;
  let mass = sumOf(given);
  let left = Math.max(1, Math.round(mass));
  const counts = given.map((weight) => {
    const [count] = draw("binomial", 1, left, Math.min(1, weight / mass));
    left -= count;
    mass -= weight;
    return count;
  });
  const rows = Int32Array.from(counts.keys()).filter((row) => counts[row] > 0);
  const weights = counts.filter((count) => count > 0);
  return designs.map((design) => ({ ...withOnlyRows(design, rows), weights }));
}

function drawClusters(designs: Design[], top: Grouping, draw: Draw): Design[] {
  const { order, starts } = rowsByCluster(top);
  const drawn = drawPlaces(top.count, draw);
  const n = drawn.reduce((sum, cluster) => sum + starts[cluster + 1] - starts[cluster], 0);
  const [rows, copies] = [new Int32Array(n), new Int32Array(n)];
  let at = 0;
  for (const [copy, cluster] of drawn.entries()) {
    const own = order.subarray(starts[cluster], starts[cluster + 1]);
    rows.set(own, at);
    copies.fill(copy, at, at + own.length);
    at += own.length;
  }
  return designs.map((design) => withOnlyRows(design, rows, { copies, isParted: (group) => liesWithin(group, top) }));
}
