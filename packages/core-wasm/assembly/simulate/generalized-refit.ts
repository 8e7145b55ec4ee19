/** A generalised model that is fitted to one outcome after another. */
import { GeneralizedModel } from "../glm/generalized-model";
import { Vector } from "../linalg/vector";
import { sum } from "../linalg/vector-math";
import { Optimum } from "../optimize/descend";
import { Point } from "../optimize/point";
import { Estimates, Refit } from "./refit";

export class GeneralizedRefit extends Refit {
  constructor(private model: GeneralizedModel) {
    super(model, model.structure);
  }

  get rank(): i32 {
    return this.model.whole.count;
  }

  setOutcome(outcome: Vector): bool {
    if (!isFinite(sum(outcome))) return false;
    this.model.setOutcome(outcome);
    return true;
  }

  search(): Optimum {
    return this.model.fit(true);
  }

  descendFrom(start: Point): Optimum {
    return this.model.fitFrom(start.terms, false);
  }

  screen(current: Optimum): Optimum {
    return this.model.fitFrom(current.point.terms, true);
  }

  /** A separated fit is sound too: its deviance is the finite limit. */
  isSound(): bool {
    return true;
  }

  /** A coefficient that separation sends to infinity has NaN for its estimate and its variance. */
  estimates(): Estimates {
    const estimates = new Estimates(this.model.estimates(), this.model.jointCovariance(true));
    const separation = this.model.separation;
    if (!separation) return estimates;
    const directions = separation.directions();
    for (let d = 0; d < directions.columns; d++) {
      for (let j = 0; j < directions.rows; j++) {
        if (directions.at(j, d) === 0) continue;
        estimates.coefficients[j] = NaN;
        estimates.covariance.set(j, j, NaN);
      }
    }
    return estimates;
  }
}
