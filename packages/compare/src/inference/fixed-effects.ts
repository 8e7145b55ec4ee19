/** The sampling distribution of a model's fixed effects, by whichever method suits the model. */

import { matrixProduct, OckhamError } from "@ockham/core-wasm";
import { fitDesign } from "../fit/fit-design.ts";
import type { Model } from "../fit/model.ts";
import { isLinear } from "../formula/family.ts";
import { is, type OptionRules } from "../options.ts";
import { kenwardRoger } from "./kenward-roger.ts";
import { type Likelihood, withLikelihood } from "./likelihood.ts";
import { stack, transpose } from "./matrix.ts";
import { type FTest, jointTest, project, type Sampling } from "./sampling.ts";
import { satterthwaiteSensitivities } from "./satterthwaite.ts";

/** The methods for a Gaussian mixed model's denominator degrees of freedom. */
export const dfMethods = ["satterthwaite", "kenward-roger"] as const;

/** A method for a Gaussian mixed model's denominator degrees of freedom. */
export type DfMethod = (typeof dfMethods)[number];

/** How tests and intervals allow for estimated variance components. */
export interface DfOption {
  /** For Gaussian mixed models. Kenward-Roger refits an ML fit by REML. Default: "satterthwaite". */
  df?: DfMethod;
}

export const dfRules: OptionRules<DfOption> = { df: is.oneOf(dfMethods) };

/** Gives the distribution of linear combinations of a model's coefficients, one a row. */
export type Combinations = (rows: Float64Array) => Sampling;

/** The fit that a reading rests on, and the df method that applies to it. */
export function readable(
  given: Model,
  { df = "satterthwaite" }: DfOption = {},
): { model: Model; dfMethod: DfMethod | null } {
  if (!isLinear(given) && df === "kenward-roger") {
    throw new OckhamError("invalid-option", "Kenward-Roger's method is for Gaussian models. Leave out --df.");
  }
  const dfMethod = isLinear(given) && given.random.length > 0 ? df : null;
  if (dfMethod !== "kenward-roger" || given.reml) return { model: given, dfMethod };
  const model = fitDesign(given.design, { reml: true });
  const note = { code: "refitted", message: "The model was refitted by REML, which Kenward-Roger's method needs." };
  return { model: { ...model, notes: [...model.notes, note] }, dfMethod };
}

/** Refuses a fit that is not at its optimum, where no test means anything. */
export function requireConverged({ notes }: Model): void {
  const failure = notes.find(({ code }) => code === "not-converged");
  if (failure) throw new OckhamError(failure.code, failure.message);
}

/** Works in the kernel's well-conditioned basis, so that a predictor such as a calendar year costs no digits. */
export function gaussianCombinations(model: Model, likelihood: Likelihood, dfMethod: DfMethod | null): Combinations {
  const { handle } = likelihood;
  const size = model.coefficients.length;
  // A plain regression's tests use RSS/(n − p), even where its deviance is by ML.
  const degrees = dfMethod ? likelihood.degrees : model.n - size;
  const variance = handle.parts().penalizedRss / degrees;
  const transform = transpose(handle.basisTransform(), size);
  const sampling: Sampling = {
    estimate: handle.coefficients(true),
    covariance: handle.unscaledCovariance(true).map((entry) => variance * entry),
    degrees,
    sensitivities: [],
  };
  if (dfMethod === "kenward-roger") Object.assign(sampling, kenwardRoger(likelihood));
  if (dfMethod === "satterthwaite") sampling.sensitivities = satterthwaiteSensitivities(likelihood);
  return (rows) => project(sampling, matrixProduct(rows, transform, size));
}

/** The coefficients' own distribution where nothing about their covariance is approximated further. */
export function plainSampling({ coefficients, covariance, design, n }: Model): Sampling {
  const degrees = isLinear(design) ? n - coefficients.length : Number.POSITIVE_INFINITY;
  return {
    estimate: Float64Array.from(coefficients, ({ estimate }) => estimate),
    covariance,
    degrees,
    sensitivities: [],
  };
}

export function combinationsOf(model: Model, dfMethod: DfMethod | null): Combinations {
  if (!isLinear(model)) return (rows) => project(plainSampling(model), rows);
  return withLikelihood(model, (likelihood) => gaussianCombinations(model, likelihood, dfMethod));
}

/** The F test that some independent combinations of a Gaussian model's coefficients are all zero. */
export function satterthwaiteF(model: Model, contrasts: ArrayLike<number>[]): FTest {
  return jointTest(combinationsOf(model, readable(model).dfMethod)(stack(contrasts)));
}
