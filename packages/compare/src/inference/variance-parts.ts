/** The variance of one row on the link scale, split into what the fixed effects, each grouping and the residual give. */

import { crossProducts } from "@ockham/core-wasm";
import { hasRepeatedRows, observationCount } from "../fit/criteria.ts";
import { termEffects } from "../fit/effects.ts";
import { linearPredictor } from "../fit/linear-predictor.ts";
import type { Model } from "../fit/model.ts";
import { liesWithin, sameClusters } from "../formula/clusters.ts";
import type { Design, Grouping } from "../formula/design.ts";
import { familyOf, linkOf } from "../formula/family.ts";
import { dot, meanOf, sumOf } from "../sums.ts";

export interface VarianceParts {
  /** The groupings with the fewest clusters first. Terms that group the rows alike count as one. */
  groups: { group: Grouping; variance: number }[];
  /** With any effect for each row, which is overdispersion and not clustering. */
  residual: number;
}

/** How many observations each row stands for, as trials or as repeats; null where each is one. */
export function frequenciesOf(design: Design): Float64Array | null {
  return familyOf(design).weights === "precision" ? null : design.weights;
}

/** The mean and the variance of some values, as they would be if each row were written out that many times. */
export function momentsOf(values: Float64Array, frequencies: Float64Array | null): { mean: number; variance: number } {
  const count = frequencies ? sumOf(frequencies) : values.length;
  const mean = frequencies ? dot(values, frequencies) / count : meanOf(values);
  let squares = 0;
  for (let row = 0; row < values.length; row++) squares += (frequencies?.[row] ?? 1) * (values[row] - mean) ** 2;
  return { mean, variance: squares / (count > 1 ? count - 1 : count) };
}

/** Johnson's mean over the observations of zᵀΣz, for each random term. */
function termVariances({ design, n, random }: Model): number[] {
  const frequencies = frequenciesOf(design);
  const roots = frequencies?.map(Math.sqrt);
  const count = frequencies ? sumOf(frequencies) : n;
  return design.random.map(({ columns }, t) => {
    const { sd, correlation } = random[t];
    const weighted = roots ? columns.map((values) => values?.map((z, row) => z * roots[row]) ?? roots) : columns;
    return crossProducts(weighted, n).reduce((total, product, at) => {
      const [i, j] = [Math.floor(at / sd.length), at % sd.length];
      return total + (sd[i] * sd[j] * correlation[i][j] * product) / count;
    }, 0);
  });
}

/** The family's latent variance at the mean outcome. Beside a zero part, that is the mean without it. */
function residualVariance(model: Model): number {
  const { dispersion, design } = model;
  const { weights } = design;
  const outcome = design.zero ? linearPredictor(model, termEffects(model)).map(linkOf(design).inverse) : design.outcome;
  const family = familyOf(design);
  const { mean } = momentsOf(outcome, frequenciesOf(design));
  const variance = family.latentVariance({
    mean,
    dispersion: dispersion ?? 0,
    ofLink: linkOf(design).latentVariance ?? 0,
  });
  return weights && family.weights === "precision" ? variance * meanOf(weights.map((weight) => 1 / weight)) : variance;
}

export function varianceParts(model: Model): VarianceParts {
  const { design, n } = model;
  // Where a row holds several trials and nothing else groups them, the rows are the clusters.
  const hasTrials = !hasRepeatedRows(design) && frequenciesOf(design)?.some((trials) => trials > 1);
  const rowsAreClusters = hasTrials && design.random.every(({ group }) => group.count === n);
  const isRowEffect = ({ count }: Grouping): boolean =>
    count === n && !rowsAreClusters && Math.round(observationCount(design)) <= n;
  const parts: VarianceParts = { groups: [], residual: residualVariance(model) };
  termVariances(model).forEach((variance, t) => {
    const { group } = design.random[t];
    const same = parts.groups.find((part) => sameClusters(part.group, group));
    if (isRowEffect(group)) parts.residual += variance;
    else if (same) same.variance += variance;
    else parts.groups.push({ group, variance });
  });
  parts.groups.sort((a, b) => a.group.count - b.group.count);
  return parts;
}

/**
 * The SD of one row about the fixed effects, with Satterthwaite's df for it. In a balanced nested design its square is
 * a sum of independent mean squares, one for each level, and other designs are treated as if they were such.
 */
export function rowSpread(model: Model): { sd: number; df: number } {
  const { groups, residual } = varianceParts(model);
  const total = groups.reduce((sum, { variance }) => sum + variance, residual);
  let squares = 0;
  let level = { count: model.n, variance: residual, lost: model.coefficients.length - 1 };
  const close = (outerCount: number): number => {
    const carried = (level.variance * outerCount) / level.count;
    squares += (level.variance - carried) ** 2 / Math.max(1, level.count - outerCount - level.lost);
    return carried;
  };
  for (const { group, variance } of groups.toReversed())
    level = { count: group.count, variance: variance + close(group.count), lost: 0 };
  squares += level.variance ** 2 / Math.max(1, level.count - 1 - level.lost);
  return { sd: Math.sqrt(total), df: total ** 2 / squares };
}

/** The share of the variance that two rows of one cluster have in common: its own, and that of the clusters around it. */
export function sharedVariance({ groups }: VarianceParts, inner: Grouping): number {
  return groups.reduce((sum, { group, variance }) => sum + (liesWithin(inner, group) ? variance : 0), 0);
}
