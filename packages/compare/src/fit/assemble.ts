/** Turns a kernel's model, at its optimum, into a `Model`. Every family ends here. */

import type { MixedHandle, Stop } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { jacobianDeviance } from "../formula/outcome.ts";
import { covarianceParameters, varianceComponents } from "./components.ts";
import { criteria, observationCount } from "./criteria.ts";
import { requireOrdinarySizes } from "./extreme-values.ts";
import { aliasedNote, flatNote, singularNote, stopNote } from "./fit-notes.ts";
import type { Model } from "./model.ts";

/** What differs between families. */
export interface Estimates {
  stop: Stop;
  reml: boolean;
  /** The residual SD, by which the random effects' covariances are scaled; null where there is none. */
  sigma: number | null;
  /** The number of parameters beside the fixed and random ones. */
  otherParameters: number;
  coefficients: Float64Array;
  covariance: Float64Array;
}

export function assembleModel(design: Design, handle: MixedHandle, estimates: Estimates): Model {
  const { stop, reml, sigma, covariance } = estimates;
  const independent = handle.columns();
  const columns = design.categories ? independent.slice(1) : independent;
  const relativeCovariances = handle.covariances(false);
  const random = varianceComponents(design.random, relativeCovariances, (sigma ?? 1) ** 2);
  const notes = [...design.notes];
  if (independent.length < design.fixed.names.length) {
    requireOrdinarySizes(design.fixed);
    notes.push(aliasedNote(design.fixed.names, independent));
  }
  if (stop !== "optimal") notes.push(stopNote(design, stop));
  if (handle.flatTerm() >= 0) notes.push(flatNote(design.random[handle.flatTerm()]));
  let singular = false;
  design.random.forEach((term, t) => {
    if (!handle.isSingular(t)) return;
    singular = true;
    notes.push(singularNote(term, random[t], handle.singularValues(t)));
  });
  const parameters = columns.length + covarianceParameters(design.random) + estimates.otherParameters;
  return Object.assign(
    criteria(handle.deviance() + jacobianDeviance(design), parameters, design.n, observationCount(design)),
    {
      formula: design.formula,
      family: design.family,
      link: design.link,
      reml,
      converged: stop === "optimal",
      singular,
      evaluations: handle.evaluations(),
      sigma,
      theta: null,
      dispersion: sigma,
      thresholds: null,
      zero: null,
      auxiliary: new Float64Array(sigma === null ? [] : [sigma]),
      jointCovariance: null,
      residualDeviance: null,
      quadrature: 1,
      separation: null,
      coefficients: columns.map((column, j) => ({
        name: design.fixed.names[column],
        estimate: estimates.coefficients[j],
        se: Math.sqrt(covariance[j * columns.length + j]),
      })),
      covariance,
      columns,
      random,
      relativeCovariances,
      whitenedCovariances: handle.covariances(true),
      notes,
      design,
    },
  );
}
