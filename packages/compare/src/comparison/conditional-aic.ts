/**
 * The corrected conditional AIC of Greven and Kneib (2010): −2 log p(y | ŷ, σ) + 2(1 + Σ ∂ŷᵢ/∂yᵢ), where the fitted values
 * ŷ have the clusters' effects in them, and the variances θ are estimated anew as y moves.
 */
import { type LinearHandle, OckhamError, slopesAlongSources, withLinearModel } from "@ockham/core-wasm";
import { termEffects } from "../fit/effects.ts";
import { linearPredictor } from "../fit/linear-predictor.ts";
import type { Model } from "../fit/model.ts";
import type { Design } from "../formula/design.ts";
import { familyFields, isLinear, modelKind } from "../formula/family.ts";
import { jacobianDeviance } from "../formula/outcome.ts";
import { dot, sumOf } from "../sums.ts";

export function requireConditionalAic(design: Design): void {
  if (isLinear(design) && !design.residual) return;
  const kind = isLinear(design) ? "has a residual or sigma part" : `is a ${modelKind(familyFields(design))} model`;
  const found = `The conditional AIC is for Gaussian and lognormal models with independent residuals of one SD, and ${design.formula} ${kind}`;
  throw new OckhamError("invalid-option", `${found}. Use aic, or cv to predict new clusters.`);
}

/** For an ML fit. */
export function conditionalAic(model: Model): number {
  const { design, n, sigma, columns } = model;
  if (design.random.length === 0) return model.aic;
  const variance = (sigma as number) ** 2;
  const residuals = scaledResiduals(model, linearPredictor(model, termEffects(model)));
  const constants = n * Math.log(2 * Math.PI * variance) - sumOf(design.weights?.map(Math.log) ?? []);
  const misfit = constants + dot(residuals, residuals) / variance + jacobianDeviance(design);
  return misfit + 2 * (1 + columns.length + effectsFreedom(model) + variancesFreedom(model, residuals));
}

/** e = √w (y − ŷ). */
function scaledResiduals({ design: { outcome, weights } }: Model, fitted: Float64Array): Float64Array {
  return fitted.map((value, row) => (outcome[row] - value) * (weights ? Math.sqrt(weights[row]) : 1));
}

/**
 * With θ held, y − ŷ = W⁻¹Py for the projection P of REML. As tr(PV) = n − p, the hat matrix has the trace p + tr(PZΣZᵀ),
 * and the second part is the derivative of REML's log-determinants along Σ itself.
 */
function effectsFreedom({ design, whitenedCovariances }: Model): number {
  return withLinearModel(design, true, (handle) => {
    handle.evaluate(whitenedCovariances);
    return dot(handle.gradients().logDet, whitenedCovariances);
  });
}

/**
 * The deviance depends on y through n log r², where the penalised RSS r² has the gradient 2e. So at its optimum
 * ∂θ/∂y = −H⁻¹ ∂(2ne/r²)/∂θ, and the trace gains Σ (e′ᵀe′ − eᵀe′ (log r²)′)/σ², over the columns of the root of 2H⁻¹.
 */
function variancesFreedom(model: Model, residuals: Float64Array): number {
  const { design, n, whitenedCovariances, sigma } = model;
  const read = (handle: LinearHandle) => {
    const estimates = handle.coefficients();
    const coefficients = model.coefficients.map((own, j) => ({ ...own, estimate: estimates[j] }));
    const values = new Float64Array(n + 1).fill(Math.log(handle.parts().penalizedRss), n);
    values.set(scaledResiduals(model, linearPredictor({ ...model, coefficients }, handle.effects())));
    return values;
  };
  const gains = slopesAlongSources(design, whitenedCovariances, read).map((slopes) => {
    const change = slopes.subarray(0, n);
    return dot(change, change) - dot(residuals, change) * slopes[n];
  });
  return sumOf(gains) / (sigma as number) ** 2;
}
