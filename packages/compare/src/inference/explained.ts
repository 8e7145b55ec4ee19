/** How much of the outcome a model explains: sums of squares, the ICC and R². */
import { crossProducts, standardDeviation } from "@ockham/core-wasm";
import { fixedPart } from "../fit/linear-predictor.ts";
import type { Model } from "../fit/model.ts";
import { dot, meanOf } from "../sums.ts";

/** A linear regression's sums of squares. With no intercept they are taken about zero. */
export interface SumsOfSquares {
  rss: number;
  tss: number;
  ess: number;
  r2: number;
  adjustedR2: number;
}

/** Shares of a mixed model's variance; outside the Gaussian family, on the latent scale. */
export interface VarianceShares {
  /** The random effects' share of what the fixed effects leave (adjusted), and of the whole (unadjusted). */
  icc: { adjusted: number; unadjusted: number };
  /** The fixed effects' share. */
  r2Marginal: number;
  /** The share of the fixed and random effects together. */
  r2Conditional: number;
}

/** The sums are weighted, and are those of the outcome less any offset. */
export function sumsOfSquares({ design, n, sigma, coefficients }: Model): SumsOfSquares {
  const { outcome, offset, weights, intercept } = design;
  const y = offset ? outcome.map((value, row) => value - offset[row]) : outcome;
  let centre = intercept ? meanOf(y) : 0;
  if (intercept && weights)
    centre +=
      dot(
        weights,
        y.map((value) => value - centre),
      ) /
      (n * meanOf(weights));
  let total = 0;
  for (let row = 0; row < n; row++) total += (weights ? weights[row] : 1) * (y[row] - centre) ** 2;
  const df = n - coefficients.length;
  const rss = (sigma as number) ** 2 * df;
  // A model with nothing to explain by has R² = 0, whatever rounding makes of the two sums.
  const tss = coefficients.length > Number(intercept) ? Math.max(total, rss) : rss;
  return { rss, tss, ess: tss - rss, r2: 1 - rss / tss, adjustedR2: 1 - rss / df / (tss / (n - Number(intercept))) };
}

/** Johnson's mean over rows of zᵀΣz, summed over the terms. */
function randomVariance({ design, n, random }: Model): number {
  let total = 0;
  for (const [t, { columns }] of design.random.entries()) {
    const { sd, correlation } = random[t];
    crossProducts(columns, n).forEach((product, at) => {
      const [i, j] = [Math.floor(at / sd.length), at % sd.length];
      total += (sd[i] * sd[j] * correlation[i][j] * product) / n;
    });
  }
  return total;
}

/** The logistic distribution's variance, and for counts the log-normal approximation at the mean count. */
function residualVariance(model: Model): number {
  const { family, sigma } = model;
  const { weights, outcome } = model.design;
  if (family === "gaussian")
    return (sigma as number) ** 2 * (weights ? meanOf(weights.map((weight) => 1 / weight)) : 1);
  if (family === "binomial") return Math.PI ** 2 / 3;
  return Math.log1p(1 / meanOf(outcome) + 1 / (model.theta ?? Number.POSITIVE_INFINITY));
}

export function varianceShares(model: Model): VarianceShares {
  const fixed = standardDeviation(fixedPart(model)) ** 2;
  const random = randomVariance(model);
  const unexplained = random + residualVariance(model);
  const total = fixed + unexplained;
  return {
    icc: { adjusted: random / unexplained, unadjusted: random / total },
    r2Marginal: fixed / total,
    r2Conditional: (fixed + random) / total,
  };
}
