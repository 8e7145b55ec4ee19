/** Whether a random term's structure can take a matrix, and on how many boundaries it then lies. */
import { type RandomColumns, symmetricEigen, type TermStructure } from "@ockham/core-wasm";
import { PROBES, probeOf } from "./covariance-probes.ts";
import type { Nesting } from "./covariance-span.ts";

const EQUAL = 1e-7;

/** The larger model's terms' matrices at which it equals the smaller one. */
export function mapped(map: Nesting["map"], larger: readonly RandomColumns[], covariances: Float64Array): Float64Array {
  const image = new Float64Array(larger.reduce((sum, { columns }) => sum + columns.length ** 2, 0));
  for (const { from, to, weight } of map) image[to] += weight * covariances[from];
  return image;
}

/** `matrix` is scaled so that its largest variance is 1. */
function hasStructure(matrix: Float64Array, { kind, homogeneous, order }: TermStructure): boolean {
  const size = order.length;
  const at = (i: number, j: number) => matrix[order[i] * size + order[j]];
  const varying = [...order.keys()].filter((time) => at(time, time) > EQUAL);
  if (homogeneous && order.some((_, time) => Math.abs(at(time, time) - 1) > EQUAL)) return false;
  const pairs = varying.flatMap((j) =>
    varying
      .filter((i) => i < j)
      .map((i) => ({ lag: kind === "ar1" ? j - i : 1, r: at(i, j) / Math.sqrt(at(i, i) * at(j, j)) })),
  );
  const [nearest] = pairs.sort((a, b) => a.lag - b.lag);
  const magnitude = nearest && kind !== "diag" ? Math.abs(nearest.r) ** (1 / nearest.lag) : 0;
  const least = kind === "cs" ? -1 / (size - 1) : -1;
  return [magnitude, -magnitude].some(
    (rho) => rho >= least - EQUAL && pairs.every(({ lag, r }) => Math.abs(r - rho ** lag) < 10 * EQUAL),
  );
}

/**
 * Narrows a nesting that took the larger model's terms as free matrices. Null if a structure forbids what is asked of
 * it. A structure has fewer boundaries than its matrix has ranks to lose: a correlation of 1 is a single one.
 */
export function withinStructures(
  free: Nesting,
  smaller: readonly RandomColumns[],
  larger: readonly RandomColumns[],
): Nesting | null {
  if (larger.every(({ structure }) => !structure)) return free;
  const images = PROBES.map((probe) => mapped(free.map, larger, probeOf(smaller, null, probe)));
  let { rankLost } = free;
  let end = 0;
  for (const { columns, structure, correlated } of larger) {
    const size = columns.length;
    end += size * size;
    if (!structure) continue;
    const matrices = images.map((image) => {
      const own = image.subarray(end - size * size, end);
      const largest = Math.max(...own);
      return own.map((entry) => (largest > 1e-12 * Math.max(...image) ? entry / largest : 0));
    });
    const rank = symmetricEigen(matrices[0]).values.filter((value) => value > EQUAL).length;
    if (rank > 0 && !matrices.every((matrix) => hasStructure(matrix, structure))) return null;
    const zeros = columns.filter((_, i) => matrices[0][i * (size + 1)] <= EQUAL).length;
    // Where every SD is 0 the correlation means nothing, and no mixture of two χ² holds.
    const boundaries =
      rank === 0 && structure.homogeneous ? 1 + Number(correlated) : zeros + Number(rank < size - zeros);
    rankLost += boundaries - (size - rank);
  }
  return { map: free.map, rankLost };
}
