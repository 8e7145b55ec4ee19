/** Fits a binomial or count model, plain or mixed. */

import { OckhamError, type SearchOptions, withGeneralizedModel } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { familyChoice } from "../formula/family.ts";
import { assembleModel } from "./assemble.ts";
import { generalizedNotes } from "./generalized-notes.ts";
import type { Model, Separation } from "./model.ts";

/** What a Gaussian model has no use for. */
export interface GeneralizedOptions {
  /** The nodes of adaptive Gauss-Hermite quadrature. The default, 1, is the Laplace approximation. */
  quadrature?: number;
  /** False leaves a mixed model's standard errors rough, and spares an evaluation for each parameter. Default true. */
  exactErrors?: boolean;
}

export function fitGeneralized(design: Design, reml: boolean, options: SearchOptions & GeneralizedOptions): Model {
  if (reml) {
    const message = `REML is defined for Gaussian models only, not for the ${design.family} family. Leave it out, to use ML.`;
    throw new OckhamError("reml-generalized", message);
  }
  if (design.zero || !["binomial", "poisson", "negative-binomial"].includes(familyChoice(design))) {
    throw new OckhamError("invalid-option", `The fitter does not take ${design.formula} as ${familyChoice(design)}.`);
  }
  const { exactErrors = true } = options;
  return withGeneralizedModel(design, options, (handle) => {
    const stop = handle.search(options);
    const theta = handle.parameters().length ? 1 / handle.parameters()[0] : null;
    const size = handle.columns().length;
    const joint = handle.jointCovariance(exactErrors);
    const stride = Math.sqrt(joint.length);
    const covariance = Float64Array.from(
      { length: size * size },
      (_, at) => joint[Math.floor(at / size) * stride + (at % size)],
    );
    // The search judges the optimum by an approximate Hessian. The whole one can still show that it is none.
    const refuted = stop === "optimal" && exactErrors && covariance.some(Number.isNaN);
    const model = assembleModel(design, handle, {
      stop: refuted ? "stalled" : stop,
      reml,
      sigma: null,
      otherParameters: theta === null ? 0 : 1,
      coefficients: handle.coefficients(),
      covariance,
    });
    model.theta = model.dispersion = theta;
    if (theta !== null) model.auxiliary = Float64Array.of(1 / theta);
    if (design.random.length) model.quadrature = options.quadrature ?? 1;
    else model.residualDeviance = handle.residualDeviance();
    model.separation = handle.separation();
    if (model.separation) markSeparated(model, model.separation);
    model.notes.push(...generalizedNotes(model));
    return model;
  });
}

function markSeparated({ coefficients }: Model, { directions }: Separation): void {
  coefficients.forEach((coefficient, j) => {
    if (directions.every((direction) => direction[j] === 0)) return;
    coefficient.se = Number.POSITIVE_INFINITY;
    coefficient.separated = true;
  });
}
