/** Fits a Gaussian model, plain or mixed. */

import { OckhamError, type SearchOptions, withLinearEstimates } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { hasVarianceParameters } from "../formula/residual.ts";
import { assembleModel } from "./assemble.ts";
import { requireOrdinarySize } from "./extreme-values.ts";
import type { Model } from "./model.ts";
import { noResidualNote, settleAtNoResidual } from "./no-residual.ts";
import { unboundedResidual } from "./residual.ts";

export function fitLinear(design: Design, reml: boolean, options: SearchOptions): Model {
  return withLinearEstimates(design, reml, (handle, exact) => {
    if (exact) {
      requireOrdinarySize(design.outcomeName, design.outcome, "invalid-outcome");
      throw exactFit(design, handle.columns().length);
    }
    let stop = handle.search(options);
    if (stop !== "optimal" || handle.isExact()) stop = settleAtNoResidual(design, handle) ?? stop;
    if (handle.isExact()) throw design.residual ? unboundedResidual(design) : noResidual(design);
    const coefficients = handle.coefficients();
    // A regression's standard errors use RSS/(n − p) under either estimator, as its t and F tests need.
    const variance = hasVarianceParameters(design)
      ? handle.residualVariance()
      : handle.parts().penalizedRss / (design.n - coefficients.length);
    const covariance = handle.unscaledCovariance();
    for (let i = 0; i < covariance.length; i++) covariance[i] *= variance;
    const model = assembleModel(design, handle, {
      stop,
      reml,
      sigma: Math.sqrt(variance),
      otherParameters: 1,
      coefficients,
      covariance,
    });
    const boundary = noResidualNote(model);
    if (boundary) {
      model.singular = true;
      model.notes.push(boundary);
    }
    return model;
  });
}

function exactFit({ formula, n, outcomeName, fixed }: Design, rank: number): OckhamError {
  if (rank >= n) {
    return new OckhamError(
      "too-many-parameters",
      `${formula} has ${fixed.names.length + 1} parameters, and there are only ${n} rows. ` +
        "Remove predictors, or check that no identifier is being used as a factor.",
    );
  }
  return new OckhamError(
    "invalid-outcome",
    `The fixed effects of ${formula} fit ${outcomeName} exactly, so the likelihood has no maximum. ` +
      `Check whether ${outcomeName} was computed from the predictors, and remove those.`,
  );
}

function noResidual({ formula, outcomeName }: Design): OckhamError {
  return new OckhamError(
    "invalid-outcome",
    `The fixed and random effects of ${formula} leave next to nothing of ${outcomeName} (under a 300,000th of its SD), ` +
      `so the residual variance cannot be estimated. If ${outcomeName} is constant within clusters, keep one row a cluster and fit a plain regression.`,
  );
}
