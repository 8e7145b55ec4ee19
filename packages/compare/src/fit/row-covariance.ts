/** The covariance of two rows' outcomes, entry by entry. */
import type { Clusters } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { positionOf } from "../formula/times.ts";
import { residualPartOf } from "./components.ts";
import { correlationAt, relativeSds } from "./residual.ts";

/** Some random effects of one grouping. */
export interface EffectColumns {
  group: Clusters;
  columns: (Float64Array | null)[];
  /** Where the covariance of two of its columns lies in a model's `relativeCovariances`. */
  entry(a: number, b: number): number;
}

/** Each of a design's random terms, whole. */
export function allEffects({ random }: Design): EffectColumns[] {
  let end = 0;
  return random.map(({ group, columns }) => {
    const start = end;
    end += columns.length ** 2;
    return { group, columns, entry: (a, b) => start + a * columns.length + b };
  });
}

/** What the residuals and the given effects contribute, over σ², at some relative covariances. */
export function rowCovariance(
  design: Design,
  covariances: Float64Array,
  effects: EffectColumns[],
): (a: number, b: number) => number {
  const { residual, weights } = design;
  const parameters = residualPartOf(design.random, covariances);
  const sds = relativeSds(design, parameters).map((sd, row) => sd / Math.sqrt(weights?.[row] ?? 1));
  const correlation = (a: number, b: number) =>
    residual?.block && residual.block.codes[a] === residual.block.codes[b]
      ? correlationAt(residual, parameters, positionOf(residual, a), positionOf(residual, b))
      : 0;
  return (a, b) => {
    let total = sds[a] * sds[b] * (a === b ? 1 : correlation(a, b));
    for (const { group, columns, entry } of effects) {
      for (let i = 0; group.codes[a] === group.codes[b] && i < columns.length; i++) {
        const left = columns[i]?.[a] ?? 1;
        for (let j = 0; left !== 0 && j < columns.length; j++)
          total += left * covariances[entry(i, j)] * (columns[j]?.[b] ?? 1);
      }
    }
    return total;
  };
}
