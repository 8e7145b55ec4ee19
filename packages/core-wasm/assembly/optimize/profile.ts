/**
 * Profile-likelihood intervals: the values of a quantity g at which the deviance D, minimised over all else, has risen
 * by z². The usual descent minimises D − λ(g − g*) + κ(g − g*)². Wherever it ends is a point of the profile, near g*,
 * and the pull λ − 2κ(g − g*) is the profile's slope there. Newton's method on √(D − D̂) then gives the next g*.
 */
import { Vector } from "../linalg/vector";
import { addScaled, dot } from "../linalg/vector-math";
import { Descent } from "./descend";
import { LocalModel } from "./local-model";
import { Derivatives, Objective } from "./objective";
import { Point } from "./point";
import { addOuter, Quantity } from "./quantity";
import { newtonStep } from "./trust-region";

/** On the scale of z. The last Newton step then gains about as many digits again. */
const ROOT_TOLERANCE = 1e-2;
/** κ, as a multiple of the profile's own curvature. */
const STIFFNESS = 8.0;
const MOST_ROUNDS = 40;
/** A quantity is on a log scale or a bounded one, so an end this far from the estimate is as good as infinite. */
const FARTHEST = 9.0;

/**
 * The deviance with the pull on one quantity. Where the model profiles σ² out, a last free parameter t is the log of σ²
 * over its best value at the point, which costs ν(t + e⁻ᵗ − 1).
 */
class Pulled extends Objective {
  quantity!: Quantity;
  target: f64 = 0;
  pull: f64 = 0;
  stiffness: f64 = 0;
  /** At the current point: the deviance without the pull, and the quantity. */
  plain: f64 = 0;
  value: f64 = 0;
  /** The evaluations that may still be spent. With none left, no point has a value. */
  budget: f64 = 0;
  private logRatio: f64 = 0;
  private optimalVariance: f64;
  /** The model's own point, which is reused so that it outlives an evaluation. */
  inner: Point;

  constructor(private model: Objective) {
    super();
    const optimum = model.current!;
    this.inner = new Point(optimum.terms, optimum.free.clone());
    this.optimalVariance = model.residualVariance;
    this.parameters = model.parameters;
    this.refinable = true;
    this.tolerance = 1e-6;
  }

  protected deviance(point: Point): f64 {
    if (--this.budget < 0) return NaN;
    const model = this.model;
    const inner = this.inner;
    inner.terms = point.terms;
    inner.free.copyFrom(point.free);
    inner.value = NaN;
    this.plain = model.evaluate(inner);
    if (model.degrees > 0) {
      const t = point.free[inner.free.length];
      this.plain += model.degrees * (t + Math.expm1(-t));
      this.logRatio = t + Math.log(model.residualVariance / this.optimalVariance);
    }
    this.value = this.quantity.valueAt(inner, this.logRatio);
    const miss = this.value - this.target;
    return this.plain + miss * (this.stiffness * miss - this.pull);
  }

  /** The profile's slope, if the current point is an optimum. */
  get slope(): f64 {
    return this.pull - 2 * this.stiffness * (this.value - this.target);
  }

  differentiate(): Derivatives {
    return this.withPull(this.model.differentiate());
  }

  differentiateClosely(): Derivatives {
    if (this.model.degrees > 0 || !this.model.refinable) return super.differentiateClosely();
    this.budget -= this.parameters.length + this.inner.free.length;
    return this.withPull(this.model.differentiateClosely());
  }

  noise(): f64 {
    return this.model.noise();
  }

  /** The quantity's derivatives at the current point, given the model's, in which log σ̂² has the slope D′/ν − shrinkage. */
  quantitySlopes(own: Derivatives): Derivatives {
    const size = own.gradient.length;
    const degrees = this.model.degrees;
    const slopes = new Derivatives(size + (degrees > 0 ? 1 : 0));
    const byRatio = this.quantity.differentiate(slopes, this.inner, this.logRatio);
    if (degrees === 0) return slopes;
    addScaled(slopes.gradient.slice(0, size), byRatio / degrees, own.gradient);
    addScaled(slopes.gradient.slice(0, size), -byRatio, own.shrinkage);
    slopes.gradient[size] = byRatio;
    return slopes;
  }

  withPull(own: Derivatives): Derivatives {
    const size = own.gradient.length;
    const slopes = this.quantitySlopes(own);
    const all = new Derivatives(slopes.gradient.length);
    all.gradient.slice(0, size).copyFrom(own.gradient);
    all.hessian.block(0, 0, size, size).copyFrom(own.hessian);
    if (all.gradient.length > size) {
      const shrink = Math.exp(-this.current!.free[this.inner.free.length]);
      all.gradient[size] = this.model.degrees * (1 - shrink);
      all.hessian.set(size, size, this.model.degrees * shrink);
    }
    addScaled(all.gradient, -this.slope, slopes.gradient);
    addScaled(all.hessian.elements(), -this.slope, slopes.hessian.elements());
    addOuter(all.hessian, 2 * this.stiffness, slopes.gradient, slopes.gradient);
    return all;
  }
}

/** Takes a model at its optimum, and leaves it elsewhere. */
export class Profiler {
  private pulled: Pulled;
  private optimum: Point;
  private minimum: f64;
  private derivatives: Derivatives;

  constructor(
    model: Objective,
    private z: f64,
    budget: f64,
    /** Whether to look for a second valley before an end is accepted, as small samples often have one. */
    private wary: bool,
  ) {
    const optimum = model.current!;
    const free = Vector.zeros(optimum.free.length + (model.degrees > 0 ? 1 : 0));
    free.slice(0, optimum.free.length).copyFrom(optimum.free);
    this.optimum = new Point(optimum.terms, free);
    this.minimum = optimum.value;
    this.derivatives = model.differentiate();
    this.pulled = new Pulled(model);
    this.pulled.budget = budget;
  }

  get budget(): f64 {
    return this.pulled.budget;
  }

  /** The two ends, as reported. One that was not found, or not within the budget, is NaN. */
  interval(quantity: Quantity): Vector {
    const ends = Vector.uninitialized(2);
    const mark = Arena.mark();
    const pulled = this.pulled;
    if (pulled.budget < 1) {
      pulled.budget = -1;
      return ends.fill(NaN);
    }
    pulled.quantity = quantity;
    pulled.pull = pulled.stiffness = 0;
    pulled.current = null;
    pulled.evaluate(this.optimum);
    const estimate = pulled.value;
    const reach = this.waldReach();
    for (let side = 0; side < 2; side++) {
      ends[side] = quantity.reported(this.findEnd(estimate, side ? quantity.highest : quantity.lowest, reach));
      if (pulled.budget < 0) ends[side] = NaN;
      Arena.release(mark);
    }
    // The model's point must not refer to what was just freed.
    pulled.inner.terms = this.optimum.terms;
    return ends;
  }

  /** z standard errors of the quantity, or a plain guess on a boundary. */
  private waldReach(): f64 {
    const pulled = this.pulled;
    const slopes = new LocalModel(this.optimum, pulled.parameters, pulled.quantitySlopes(this.derivatives)).gradient;
    const step = newtonStep(
      slopes,
      new LocalModel(this.optimum, pulled.parameters, pulled.withPull(this.derivatives)).hessian,
    );
    const reach = step ? this.z * Math.sqrt(-2 * dot(slopes, step.x)) : NaN;
    return reach > 1e-4 ? min(reach, 1) : 0.3;
  }

  /** Distances run from the estimate towards the quantity's limit. `inside` and `outside` bracket the end. */
  private findEnd(estimate: f64, limit: f64, reach: f64): f64 {
    const pulled = this.pulled;
    const z = this.z;
    const sign = limit > estimate ? 1.0 : -1.0;
    const room = min(FARTHEST, abs(limit - estimate));
    let inside = 0.0;
    let outside = Infinity;
    let wary = this.wary;
    let start = this.optimum;
    let distance = min(reach, room);
    let slope = (2 * z * z) / reach;
    for (let round = 0; round < MOST_ROUNDS && pulled.budget >= 0; round++) {
      if (room - inside < 1e-6) return limit;
      pulled.target = estimate + sign * distance;
      pulled.pull = sign * slope;
      pulled.stiffness = STIFFNESS * max((z * z) / (distance * distance), (slope * slope) / (4 * z * z));
      let point = this.descendFrom(lifted(start, false));
      if (wary && abs(this.rise - z) < ROOT_TOLERANCE) {
        wary = false;
        const other = this.descendFrom(lifted(this.optimum, true));
        if (other.value < point.value - 1e-4) {
          point = other;
          outside = Infinity;
        } else pulled.evaluate(point);
      }
      const rise = point.value < Infinity ? this.rise : Infinity;
      const reached = rise < Infinity ? sign * (pulled.value - estimate) : distance;
      const gain = rise < Infinity ? (sign * pulled.slope) / (2 * rise) : NaN;
      const next = reached + (z - rise) / gain;
      if (abs(rise - z) < ROOT_TOLERANCE && gain > 0) return next < room ? estimate + sign * next : limit;
      if (rise < z) inside = max(inside, reached);
      else outside = min(outside, reached);
      if (outside - inside < 1e-6 * outside) return estimate + sign * inside;
      // A point far outside is a poor start for the next: beyond a correlation's interval, an SD may have collapsed.
      if (rise < 1.1 * z) start = point;
      if (reached < 1e-3 * distance) {
        // The pull was too weak to leave a boundary.
        distance /= 8;
        slope *= 8;
        continue;
      }
      const bracketed = gain > 0 && next > inside && next < outside;
      distance = bracketed ? next : outside < Infinity ? (inside + outside) / 2 : 3 * reached;
      distance = min(distance, min(room, 3 * max(reached, distance / 8)));
      // To arrive at the limit, the pull must outdo the profile's slope there.
      const full = max((2 * z * z) / room, rise < z ? 4 * sign * pulled.slope : 0);
      slope = distance === room ? full : bracketed ? 2 * z * gain : (z * z) / distance;
    }
    return NaN;
  }

  /** √(D − D̂) at the current point. */
  private get rise(): f64 {
    return Math.sqrt(max(0, this.pulled.plain - this.minimum));
  }

  private descendFrom(start: Point): Point {
    const point = new Descent(this.pulled, start).finish().point;
    this.pulled.evaluate(point);
    return point;
  }
}

/** A start with no SD at zero; or, with `far`, one at which every covariance is round and of full rank. */
function lifted(point: Point, far: bool): Point {
  const terms = point.terms.slice();
  for (let t = 0; t < terms.length; t++) {
    const term = terms[t];
    if (far) terms[t] = term.spherical(Math.sqrt(dot(term.sds, term.sds) / term.size + term.unit));
    else if (term.isSingular()) terms[t] = term.lifted();
  }
  return new Point(terms, point.free);
}
