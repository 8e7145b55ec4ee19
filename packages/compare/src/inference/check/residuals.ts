/** The values for every row that the checks rest on. */

import { type TermEffects, withRandom } from "@ockham/core-wasm";
import { betaCdf } from "../../distributions/beta.ts";
import { gammaUpper } from "../../distributions/gamma.ts";
import { normalQuantile } from "../../distributions/normal.ts";
import { termEffects } from "../../fit/effects.ts";
import { linearPredictor } from "../../fit/linear-predictor.ts";
import type { Model } from "../../fit/model.ts";
import { linkOf } from "../../formula/family.ts";

/** All are conditional on the estimated random effects. */
export interface RowValues {
  effects: TermEffects[];
  /** The fitted means; for the binomial family, probabilities. */
  means: Float64Array;
  /** (y − μ)/√Var(y), where a Gaussian variance leaves out σ². */
  pearson: Float64Array;
  /** Each row's weight in the last least-squares step; null where all are 1. */
  weights: Float64Array | null;
  /** What is normal if the model is right: Pearson residuals, or for a discrete outcome its quantile residuals. */
  normal: Float64Array;
}

/** Keeps a separated row's variance and its quantile residual finite. */
const TINY = 1e-15;

/** A discrete family. The negative binomial θ is infinite for Poisson counts. */
interface Distribution {
  family: Model["family"];
  theta: number;
}

export function distributionOf(model: Model): Distribution {
  return { family: model.family, theta: model.theta ?? Number.POSITIVE_INFINITY };
}

/** P(Y ≤ y) for a count, or for the successes in some trials. */
export function discreteCdf({ family, theta }: Distribution, y: number, mean: number, trials: number): number {
  if (y < 0) return 0;
  if (family === "binomial") {
    if (y >= trials) return 1;
    return y === 0 ? (1 - mean) ** trials : betaCdf(1 - mean, trials - y, y + 1);
  }
  // Past this θ the negative binomial is Poisson, to the digits that a check needs.
  if (theta > 1e7) return gammaUpper(mean, y + 1);
  return y === 0 ? Math.exp(-theta * Math.log1p(mean / theta)) : betaCdf(theta / (theta + mean), theta, y + 1);
}

/**
 * Dunn and Smyth's randomised quantile residuals: Φ⁻¹ of a uniform draw between P(Y < y) and P(Y ≤ y). They are what
 * residuals from simulated outcomes tend to as the simulations grow in number.
 */
function quantileResiduals(model: Model, means: Float64Array, seed: number): Float64Array {
  const { outcome, weights } = model.design;
  const distribution = distributionOf(model);
  return withRandom(seed, 0, 0, (draw) => draw("uniform", model.n)).map((share, row) => {
    const trials = model.family === "binomial" && weights ? weights[row] : 1;
    const y = Math.round(outcome[row] * trials);
    const below = discreteCdf(distribution, y - 1, means[row], trials);
    const quantile = below + share * (discreteCdf(distribution, y, means[row], trials) - below);
    return normalQuantile(Math.min(1 - TINY, Math.max(TINY, quantile)));
  });
}

export function rowValues(model: Model, seed: number): RowValues {
  const { outcome, weights } = model.design;
  const { family, theta } = distributionOf(model);
  const effects = termEffects(model);
  const means = linearPredictor(model, effects).map(linkOf(model).inverse);
  if (family === "gaussian") {
    const pearson = outcome.map((y, row) => (y - means[row]) * (weights ? Math.sqrt(weights[row]) : 1));
    return { effects, means, pearson, weights, normal: pearson };
  }
  const slopes = means.map((mean) => Math.max(TINY, family === "binomial" ? mean * (1 - mean) : mean));
  const variances = slopes.map((slope, row) => (slope * (1 + slope / theta)) / (weights ? weights[row] : 1));
  return {
    effects,
    means,
    pearson: outcome.map((y, row) => (y - means[row]) / Math.sqrt(variances[row])),
    weights: slopes.map((slope, row) => slope ** 2 / variances[row]),
    normal: quantileResiduals(model, means, seed),
  };
}
