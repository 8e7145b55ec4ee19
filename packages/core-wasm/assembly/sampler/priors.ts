/** A regression's priors, in the user's units. */
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";

/** Student's t, or with infinite degrees of freedom the normal. */
export class LocationPrior {
  mean: f64;
  scale: f64;
  degrees: f64;

  constructor(numbers: Vector) {
    this.mean = numbers[0];
    this.scale = numbers[1];
    this.degrees = numbers[2];
  }

  /** Up to a constant. */
  logDensity(x: f64): f64 {
    const z = (x - this.mean) / this.scale;
    return isFinite(this.degrees) ? -0.5 * (this.degrees + 1) * Math.log1p((z * z) / this.degrees) : -0.5 * z * z;
  }

  slope(x: f64): f64 {
    const z = (x - this.mean) / this.scale;
    return (-z * (1 + 1 / this.degrees)) / (this.scale * (1 + (z * z) / this.degrees));
  }
}

/**
 * The density of log v, ∝ v^shape (1 + x/tail)^−tail with x = rate · v^power, and so v^shape e⁻ˣ for an infinite tail.
 * It covers the half-normal, half-t, exponential and gamma priors, for v or for any power of it.
 */
export class ScalePrior {
  constructor(
    public shape: f64,
    public rate: f64,
    public power: f64,
    public tail: f64 = Infinity,
  ) {}

  /** The size of v past which the prior falls away; infinite if it only keeps v from zero. */
  get reach(): f64 {
    return this.power > 0 ? Math.pow(this.rate, -1 / this.power) : Infinity;
  }
}

export class Priors {
  /** For each coefficient, then for each threshold or each coefficient of a zero part. */
  locations: LocationPrior[] = [];

  /** `locations` has a `LocationPrior`'s three numbers in each column. */
  constructor(
    locations: Matrix,
    /** Whether the intercept's prior is for η at the columns' means, rather than at zero. */
    public interceptAtMeans: bool,
    /** A `ScalePrior`'s four numbers in each column: for each effect's SD, and then for the dispersion. */
    private scales: Matrix,
  ) {
    for (let k = 0; k < locations.columns; k++) this.locations.push(new LocationPrior(locations.column(k)));
  }

  /** The prior of v, where parameter k equals unit · v. */
  scale(k: i32, unit: f64): ScalePrior {
    const numbers = this.scales.column(k);
    return new ScalePrior(numbers[0], numbers[1] * Math.pow(unit, numbers[2]), numbers[2], numbers[3]);
  }
}
