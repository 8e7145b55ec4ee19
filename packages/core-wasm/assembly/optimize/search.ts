/**
 * The search for the best of a likelihood's peaks. Where clusters differ much in size, the large ones can favour one
 * covariance and the small ones another. So other starts are screened by the deviance alone, and a descent follows only
 * from one that shows promise.
 */

import { Covariance, ZERO_SD } from "../covariance/covariance";
import { Descent, Optimum, Stop } from "./descend";
import { flatTerm } from "./flatness";
import { Objective, Parameter } from "./objective";
import { Point } from "./point";
import { foretoldRise } from "./rise";

/** A start shows promise if its deviance is within a margin of the best. The margin grows with the term's imbalance. */
const LEAST_MARGIN = 0.3;
const MARGIN_PER_IMBALANCE = 10.0;
const MOST_MARGIN = 20.0;
/** Below this imbalance, one start for each variance is enough. */
const UNEVEN = 0.5;
/** A variance with more information than this, about its effective number of clusters, has no rival at zero. */
const DECISIVE_INFORMATION = 40.0;
/**
 * In a balanced design, setting a variance to zero raises the deviance by over half its information. So it is not tried
 * where the information is this many times the margin.
 */
const INFORMATION_PER_MARGIN = 8.0;
/** Nor is a start in a nearly balanced Gaussian model, where the derivatives foretell a rise of this many margins. */
const FORETOLD_MARGINS = 2.0;
/** In units, the variance to which a zero one is lifted. */
const LIFTED = 4.0;
const IMPROVEMENT = 1e-7;
/** The screening starts over from each better optimum, at most this often. */
const MAX_ROUNDS = 8;

/** The optimum nearest to `start`. It is left as the objective's current point. */
export function descend(objective: Objective, start: Point): Optimum {
  return settle(objective, new Descent(objective, start).finish());
}

/** The best optimum, found from `start` and from other places that show promise. It is left as the current point. */
export function search(objective: Objective, start: Point): Optimum {
  const search = new Search(objective);
  search.best = new Descent(objective, start).finish();
  if (search.best.stop === Stop.NotFinite) return search.best;
  search.screenAll();
  return search.settled();
}

export class Search {
  best!: Optimum;

  constructor(private objective: Objective) {}

  /** Tries every other start, from the best optimum so far. */
  screenAll(): void {
    const parameters = this.objective.parameters;
    this.tryOthers();
    for (let a = 0, rounds = 1; a < parameters.length; a++) {
      const before = this.best;
      const term = parameters[a].term;
      const covariance = before.point.terms[term];
      const information = before.derivatives!.information.at(a, a);
      const decisive = information > min(DECISIVE_INFORMATION, INFORMATION_PER_MARGIN * this.margin(covariance));
      const others = acrossBoundary(covariance, parameters[a], decisive || this.isForetold(a));
      for (let i = 0; i < others.length; i++)
        this.challenge(
          this.completed(before.point.withTerm(term, others[i])),
          covariance.structured ? Infinity : this.margin(covariance),
        );
      if (this.best !== before && rounds++ < MAX_ROUNDS) a = -1;
    }
  }

  /** The best optimum, left as the current point. */
  settled(): Optimum {
    return settle(this.objective, this.best);
  }

  /** Tries the starts that are not one parameter away. */
  protected tryOthers(): void {
    const distant = this.objective.distantStarts(this.best.point);
    for (let i = 0; i < distant.length; i++) this.challenge(this.completed(distant[i]), MOST_MARGIN / 2);
  }

  protected margin(covariance: Covariance): f64 {
    return min(MOST_MARGIN, LEAST_MARGIN + MARGIN_PER_IMBALANCE * covariance.imbalance);
  }

  /** A start with new covariances, and with free parameters that suit them. */
  protected completed(start: Point): Point {
    return start;
  }

  /** Called between a scouting descent and the free one that follows it. */
  protected scouted(): void {}

  /** Takes the optimum that `start` leads to, if it shows promise and that is lower than the best by `improvement`. */
  protected challenge(start: Point, margin: f64, improvement: f64 = IMPROVEMENT): void {
    const objective = this.objective;
    if (objective.evaluate(start) >= this.best.point.value + margin) return;
    const toBeat = this.best.point.value - improvement - copysign(objective.noise(), improvement);
    const scouted = new Descent(objective, start, toBeat).finish().point;
    this.scouted();
    if (scouted.value < toBeat) this.best = new Descent(objective, scouted).finish();
  }

  /** Whether the start across parameter a's boundary can be seen to show no promise, without evaluating it. */
  private isForetold(a: i32): bool {
    const objective = this.objective;
    const parameter = objective.parameters[a];
    const covariance = this.best.point.terms[parameter.term];
    const derivatives = this.best.derivatives!;
    if (objective.degrees === 0 || derivatives.averaged) return false;
    if (parameter.row !== parameter.column || covariance.imbalance > UNEVEN) return false;
    const variance = covariance.isZero(parameter.row) ? LIFTED * covariance.unit : 0;
    const rise = foretoldRise(derivatives, objective.degrees, a, covariance, parameter.row, variance);
    return rise > FORETOLD_MARGINS * this.margin(covariance);
  }
}

function settle(objective: Objective, optimum: Optimum): Optimum {
  const derivatives = optimum.derivatives;
  objective.evaluate(optimum.point);
  objective.flatTerm = derivatives ? flatTerm(optimum.point, objective.parameters, derivatives) : -1;
  return optimum;
}

/** Covariances that one parameter can take to the boundary, or away from it. */
function acrossBoundary(covariance: Covariance, parameter: Parameter, decisive: bool): Covariance[] {
  const others: Covariance[] = [];
  const uneven = covariance.imbalance > UNEVEN;
  const axis = parameter.row;
  if (covariance.structured) return axis === 0 ? covariance.rivals() : others;
  if (decisive) return others;
  if (axis !== parameter.column) {
    if (!uneven || covariance.isZero(parameter.column)) return others;
    others.push(covariance.withPerfectCorrelation(axis, parameter.column, 1));
    others.push(covariance.withPerfectCorrelation(axis, parameter.column, -1));
  } else if (covariance.isZero(axis)) {
    others.push(covariance.withSd(axis, Math.sqrt(LIFTED * covariance.unit)));
    if (uneven) others.push(covariance.withSd(axis, 1 + Math.sqrt(covariance.unit)));
  } else {
    others.push(covariance.withSd(axis, ZERO_SD));
  }
  return others;
}
