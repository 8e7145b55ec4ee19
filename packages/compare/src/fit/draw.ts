/** The one way to draw an outcome, from a fitted model or from stated values. */

import { addColumns, drawOutcome, type Noise, OckhamError, type TruthInput } from "@ockham/core-wasm";
import type { Design, Family } from "../formula/design.ts";
import { familyOf, isLinear } from "../formula/family.ts";
import { withOnlyRows } from "../formula/rows.ts";
import { tooLarge } from "../table/limits.ts";
import { hasRepeatedRows } from "./criteria.ts";
import { allCoefficients } from "./linear-predictor.ts";
import type { Model } from "./model.ts";

/** A pivot this near zero is one, as when a correlation is ±1; and what it leaves unexplained is rounding error. */
const ZERO_PIVOT = 1e-14;
const ROUNDING = 1e-6;
const MOST_SINGLE_ROWS = 10_000_000;

/** Plain data, which suits any rows of the truth's formula. */
export interface Truth {
  /** One for each fixed column. */
  coefficients: Float64Array;
  factors: Float64Array[];
  noise: Noise;
  /** Null outside the Gaussian family. */
  sigma: number | null;
}

/** The lower triangular L, row after row, with LLᵀ = diag(sd)·R·diag(sd). Null if no variables can be correlated so. */
export function covarianceFactor(sd: number[], correlation: number[][]): Float64Array | null {
  const size = sd.length;
  const factor = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = correlation[i][j];
      for (let k = 0; k < j; k++) rest -= factor[i * size + k] * factor[j * size + k];
      const pivot = factor[j * (size + 1)];
      if (i === j && rest > ZERO_PIVOT) factor[i * size + j] = Math.sqrt(rest);
      else if (pivot > 0) factor[i * size + j] = rest / pivot;
      else if (Math.abs(rest) > ROUNDING) return null;
    }
  }
  return factor.map((entry, at) => entry * sd[Math.floor(at / size)]);
}

export function isCount(family: Family): boolean {
  return familyOf({ family }).support === "counts";
}

/** The noise of a family. `theta` is the negative binomial's. */
export function noiseOf(family: Family, theta: number | null): Noise {
  return { kind: isLinear({ family }) ? "normal" : (family as Noise["kind"]), parameter: theta ?? 0 };
}

export function truthInput({ n, fixed, offset, random, weights }: Design, truth: Truth): TruthInput {
  const { coefficients, factors, noise, sigma } = truth;
  const mean = addColumns(offset?.slice() ?? new Float64Array(n), fixed.blocks, coefficients);
  const scales = weights?.map((weight) => (sigma === null ? weight : sigma / Math.sqrt(weight)));
  return { mean, random, factors, noise, scales: scales ?? new Float64Array(n).fill(sigma ?? 1) };
}

/** A fit's estimates, as values to draw from. */
export function truthOf(model: Model): Truth {
  return {
    coefficients: allCoefficients(model),
    factors: model.random.map(({ sd, correlation }) => covarianceFactor(sd, correlation) as Float64Array),
    noise: noiseOf(model.family, model.theta),
    sigma: model.sigma,
  };
}

/** Where weights stand for repeated rows, each of those needs a draw of its own. Any other design is left as it is. */
export function withSingleRows(design: Design): Design {
  const { weights } = design;
  if (!weights || !hasRepeatedRows(design)) return design;
  const broken = weights.find((weight) => !Number.isInteger(weight));
  if (broken !== undefined) {
    const message = `These weights stand for repeated rows, and outcomes cannot be drawn for ${broken} of a row. Give whole numbers.`;
    throw new OckhamError("invalid-weights", message);
  }
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (total > MOST_SINGLE_ROWS) {
    throw tooLarge(
      "With its repeated rows, the model",
      MOST_SINGLE_ROWS,
      "row",
      "Outcomes cannot be drawn for so many.",
    );
  }
  const rows = new Int32Array(total);
  for (let row = 0, at = 0; row < weights.length; at += weights[row++]) rows.fill(row, at, at + weights[row]);
  return { ...withOnlyRows(design, rows), weights: null };
}

/** Gives the model's design with an outcome drawn from the fit, under new random effects. Repeated rows are spelt out. */
export function drawsFrom(model: Model, seed: number, stream = 0): (replicate: number) => Design {
  const design = withSingleRows(model.design);
  const truth = truthInput(design, truthOf(model));
  return (replicate) => ({ ...design, outcome: drawOutcome(truth, seed, stream, replicate) });
}
