/** A binomial or count model that is fitted to one outcome after another. */

import { Covariance } from "../covariance/covariance";
import { GeneralizedModel } from "../glm/generalized-model";
import { Vector } from "../linalg/vector";
import { sum } from "../linalg/vector-math";
import { Optimum } from "../optimize/descend";
import { Refit, writeWithErrors } from "./refit";

export class GeneralizedRefit extends Refit {
  constructor(private model: GeneralizedModel) {
    super(model, model.structure);
  }

  setOutcome(outcome: Vector): bool {
    if (!isFinite(sum(outcome))) return false;
    this.model.setOutcome(outcome);
    return true;
  }

  search(): Optimum {
    return this.model.fit(true);
  }

  descendFrom(terms: Covariance[]): Optimum {
    return this.model.fitFrom(terms, false);
  }

  screen(current: Optimum): Optimum {
    return this.model.fitFrom(current.point.terms, true);
  }

  /** A separated fit is sound too: its deviance is the finite limit. */
  isSound(): bool {
    return true;
  }

  /** A coefficient that separation sends to infinity has NaN for its estimate and its error. */
  writeEstimates(out: Vector): void {
    const beta = this.model.coefficients();
    writeWithErrors(out, beta, this.model.covariance(true).elements(), 1);
    const separation = this.model.separation;
    if (!separation) return;
    const directions = separation.directions();
    for (let d = 0; d < directions.columns; d++) {
      for (let j = 0; j < beta.length; j++) {
        if (directions.at(j, d) === 0) continue;
        out[j] = NaN;
        out[beta.length + j] = NaN;
      }
    }
  }
}
