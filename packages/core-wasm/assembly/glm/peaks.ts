/**
 * The search for other peaks in a generalised model. Nothing is profiled out here, so a start's own deviance says less
 * than in a Gaussian model, and its margin is wider. Each limit of the family is a further start.
 */

import { Covariance } from "../covariance/covariance";
import { Vector } from "../linalg/vector";
import { Optimum } from "../optimize/descend";
import { Point } from "../optimize/point";
import { descend, Search } from "../optimize/search";
import { AT_LIMIT } from "./auxiliary";
import { acceptLimit } from "./cluster-separation";
import { GeneralizedModel } from "./generalized-model";

const MARGIN = 30.0;
/** A limit is the fit unless the model beyond it is better by more than this. */
const TIE = 1e-6;

export class GeneralizedSearch extends Search {
  /** Without `screen`, it looks only at the nearest optimum and at the limit with no extra zeros. */
  constructor(
    private model: GeneralizedModel,
    private screen: bool,
  ) {
    super(model);
  }

  run(start: Point): Optimum {
    return this.improve(descend(this.model, start));
  }

  /** The given optimum or a better one. It is left as the current point. */
  improve(optimum: Optimum): Optimum {
    this.best = optimum;
    if (!isFinite(optimum.point.value)) return optimum;
    if (this.screen) this.screenAll();
    this.tryWithoutExtraZeros();
    return acceptLimit(this.model, this.settled());
  }

  protected margin(_covariance: Covariance): f64 {
    return MARGIN;
  }

  /** The other parameters may have to move far with a variance, so the regression's are tried too. */
  protected completed(start: Point): Point {
    const model = this.model;
    const plain = new Point(start.terms, model.plainStart.slice(0, start.free.length));
    return model.evaluate(plain) < model.evaluate(start) ? plain : start;
  }

  /** Random effects can do the work of a dispersion, and the likelihood may then have a peak for each. */
  protected tryOthers(): void {
    super.tryOthers();
    const model = this.model;
    const point = this.best.point;
    const auxiliary = model.auxiliaryAt(point);
    for (let k = 0, b = model.fixed.count; model.modes.mixed && k < auxiliary.count; k++, b++) {
      if (!auxiliary.vanishes(k)) continue;
      const free: Vector = point.free.clone();
      const away = abs(free[b]) < 1e-3;
      free[b] = away ? model.plainStart[b] : AT_LIMIT;
      model.holdsLimits = !away;
      this.challenge(new Point(point.terms, free), Infinity);
      model.holdsLimits = false;
    }
  }

  protected scouted(): void {
    this.model.holdsLimits = false;
  }

  /** That limit lies at infinity, which a descent only approaches. */
  private tryWithoutExtraZeros(): void {
    const model = this.model;
    const limit = model.limit;
    const before = this.best;
    if (!limit || model.auxiliaryAt(before.point) === limit) return;
    const size = model.fixed.count + limit.count;
    const start = this.completed(new Point(before.point.terms, before.point.free.slice(0, size)));
    this.challenge(start, Infinity, -TIE);
  }
}
