/** A family's parameters as functions of unbounded coordinates, with their priors. */
import { Family, Range } from "../families/family";
import { FamilySpecification } from "../families/specification";
import { Vector } from "../linalg/vector";
import { scale, sum } from "../linalg/vector-math";
import { LocationPrior, ScalePrior } from "./priors";
import { isNormal } from "./regression";
import { Scale, VanishingScale } from "./scale";

/** The range of the gaps between thresholds at the start. */
const LEAST_GAP: f64 = 0.01;
const MOST_GAP: f64 = 20;

/** As it stands, it serves parameters that are their own coordinates, such as a zero part's coefficients, or none. */
export class Auxiliary {
  values: Vector;
  /** The log-likelihood's gradient with respect to `values`, for the likelihood to fill. */
  gradient: Vector;

  /** `priors` are for the last of the values. */
  constructor(
    count: i32,
    public coordinates: i32,
    protected priors: LocationPrior[],
  ) {
    this.values = Vector.zeros(count);
    this.gradient = Vector.zeros(count);
  }

  /** Coordinates from which to seek the mode. */
  start(_coordinates: Vector): void {}

  /** Sets `values`, and returns the coordinates' log prior density. */
  set(coordinates: Vector): f64 {
    let logPrior = 0.0;
    for (let k = 0, at = this.values.length - this.priors.length; k < this.priors.length; k++, at++) {
      this.values[at] = coordinates[at];
      logPrior += this.priors[k].logDensity(coordinates[at]);
    }
    return logPrior;
  }

  /** The log posterior's gradient with respect to the coordinates. */
  pullBack(byCoordinates: Vector): void {
    for (let k = 0, at = this.values.length - this.priors.length; k < this.priors.length; k++, at++) {
      byCoordinates[at] = this.gradient[at] + this.priors[k].slope(this.values[at]);
    }
  }

  /** The family's log-likelihood at `values`. Sets `gradient`, and replaces each η by the derivative in it. */
  logLikelihood(family: Family, predictor: Vector): f64 {
    family.setParameters(this.values);
    const loss = family.lossAndGradient(predictor, predictor, this.gradient);
    scale(predictor, -1);
    scale(this.gradient, -1);
    return -loss;
  }
}

/** The first parameter is a power of v, where v always grows with the spread: σ = v, a shape v⁻², or an excess variance v². */
class Dispersion extends Auxiliary {
  constructor(
    private scale: Scale,
    private power: f64,
    others: LocationPrior[],
  ) {
    super(1 + others.length, 1 + others.length, others);
  }

  set(coordinates: Vector): f64 {
    const logPrior = this.scale.set(coordinates[0]);
    const value = this.scale.value;
    this.values[0] = this.power === 1 ? value : this.power > 0 ? value * value : 1 / (value * value);
    return logPrior + super.set(coordinates);
  }

  pullBack(byCoordinates: Vector): void {
    byCoordinates[0] = this.scale.gradient(this.power * this.values[0] * this.gradient[0]);
    super.pullBack(byCoordinates);
  }
}

/**
 * Ordered thresholds that sum to zero: the likelihood sees their mean only beside the intercept, whose prior takes its
 * variance over. The coordinates are the logs of the gaps.
 */
class Thresholds extends Auxiliary {
  constructor(
    priors: LocationPrior[],
    /** The thresholds that suit the outcome alone. */
    private observed: Vector,
  ) {
    super(priors.length, priors.length - 1, priors);
  }

  start(coordinates: Vector): void {
    const observed = this.observed;
    for (let k = 1; k < observed.length; k++) {
      // A category has no gap once its only row is left out.
      const gap = observed[k] - observed[k - 1];
      coordinates[k - 1] = Math.log(gap > LEAST_GAP && gap < MOST_GAP ? gap : LEAST_GAP);
    }
  }

  set(coordinates: Vector): f64 {
    const values = this.values;
    const last = values.length - 1;
    let logPrior = 0.0;
    values[0] = 0;
    for (let k = 0; k < last; k++) {
      values[k + 1] = values[k] + Math.exp(coordinates[k]);
      logPrior += coordinates[k];
    }
    const mean = sum(values) / values.length;
    for (let k = 0; k <= last; k++) {
      values[k] -= mean;
      logPrior += this.priors[k].logDensity(values[k]);
    }
    return logPrior;
  }

  pullBack(byCoordinates: Vector): void {
    const values = this.values;
    const last = values.length - 1;
    const gradient = this.gradient.clone();
    for (let k = 0; k <= last; k++) gradient[k] += this.priors[k].slope(values[k]);
    const mean = sum(gradient) / values.length;
    let above = 0.0;
    for (let k = last; k > 0; k--) {
      above += gradient[k] - mean;
      byCoordinates[k - 1] = 1 + above * (values[k] - values[k - 1]);
    }
  }
}

/** For a prepared family. `dispersion` is the prior of v, if the family has one. */
export function auxiliaryOf(
  specification: FamilySpecification,
  family: Family,
  locations: LocationPrior[],
  dispersion: ScalePrior | null,
): Auxiliary {
  if (family.absorbsIntercept) return new Thresholds(locations, family.parameters.clone());
  if (!dispersion) return new Auxiliary(locations.length, locations.length, locations);
  if (family.ranges[0] === Range.Positive) {
    return new Dispersion(new Scale(dispersion), isNormal(specification) ? 1 : -2, locations);
  }
  const vanishing = new VanishingScale(dispersion);
  vanishing.calibrate(Vector.zeros(family.outcome.length).fill(1), 1 / family.unit);
  return new Dispersion(vanishing, 2, locations);
}
