/** A model that is built once, and fitted to one outcome after another. */

import { Covariance } from "../covariance/covariance";
import { originalCovariance } from "../linalg/exports";
import { Vector } from "../linalg/vector";
import { addScaled } from "../linalg/vector-math";
import { LinearModel } from "../mixed/linear-model";
import { Structure } from "../mixed/structure";
import { Optimum } from "../optimize/descend";
import { Objective } from "../optimize/objective";
import { Point } from "../optimize/point";
import { descend, search } from "../optimize/search";

export abstract class Refit {
  constructor(
    public objective: Objective,
    public structure: Structure,
  ) {}

  /** False if the model has no maximum for this outcome. */
  abstract setOutcome(outcome: Vector): bool;

  /** The best optimum from the usual start. Like the two below, it leaves the model there. */
  abstract search(): Optimum;

  /** The optimum nearest to some covariances. */
  abstract descendFrom(terms: Covariance[]): Optimum;

  /** The current optimum, or a better one elsewhere. */
  abstract screen(current: Optimum): Optimum;

  /** Whether the current point, an optimum, is a fit that can be reported. */
  abstract isSound(): bool;

  /** Writes the fixed effects at the current point, and then their standard errors. */
  abstract writeEstimates(out: Vector): void;
}

/** Writes β, and then √(variance · diag C). */
export function writeWithErrors(out: Vector, beta: Vector, covariance: Vector, variance: f64): void {
  const size = beta.length;
  for (let j = 0; j < size; j++) {
    out[j] = beta[j];
    out[size + j] = Math.sqrt(variance * covariance[j * (size + 1)]);
  }
}

export class LinearRefit extends Refit {
  constructor(
    private model: LinearModel,
    private offset: Vector | null,
  ) {
    super(model, model.structure);
  }

  setOutcome(outcome: Vector): bool {
    const offset = this.offset;
    if (!offset) return this.model.setOutcome(outcome);
    const shifted = outcome.clone();
    addScaled(shifted, -1, offset);
    return this.model.setOutcome(shifted);
  }

  search(): Optimum {
    return search(this.model, this.model.start());
  }

  descendFrom(terms: Covariance[]): Optimum {
    return descend(this.model, new Point(terms, this.model.start().free));
  }

  screen(current: Optimum): Optimum {
    return search(this.model, current.point);
  }

  isSound(): bool {
    return !this.model.exact;
  }

  /** A regression's standard errors use RSS/(n − p) under either estimator. */
  writeEstimates(out: Vector): void {
    const model = this.model;
    const beta = model.coefficients();
    const plain = this.structure.placements.length === 0 && !this.structure.residual;
    const variance = plain
      ? model.system.penalizedRss / <f64>(this.structure.rows - beta.rows)
      : model.residualVariance;
    const covariance = originalCovariance(model.basis, model.unscaledCovariance().elements());
    writeWithErrors(out, model.basis.toOriginal(beta).elements(), covariance, variance);
  }
}
