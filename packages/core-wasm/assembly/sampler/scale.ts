/** Positive parameters, as maps from the real line with their priors. */
import { Vector } from "../linalg/vector";
import { ScalePrior } from "./priors";

/** v = eᵗ. */
export class Scale {
  value: f64 = 1;
  /** ρ = d log v/dt, and d log ρ/dt. */
  protected slope: f64 = 1;
  protected slopeGrowth: f64 = 0;
  private priorSlope: f64 = 0;

  constructor(protected prior: ScalePrior) {}

  /** Sets the value, and returns the log prior density of t. */
  set(t: f64): f64 {
    const logValue = this.map(t);
    const prior = this.prior;
    const x = prior.rate * Math.exp(prior.power * logValue);
    const penalty = isFinite(prior.tail) ? prior.tail * Math.log1p(x / prior.tail) : x;
    this.priorSlope = prior.shape - (prior.power * x) / (1 + x / prior.tail);
    return prior.shape * logValue - penalty + Math.log(this.slope);
  }

  /** ∂/∂t of the log posterior, from ∂/∂ log v of the log-likelihood. */
  gradient(byLogValue: f64): f64 {
    return (byLogValue + this.priorSlope) * this.slope + this.slopeGrowth;
  }

  /** Sets the value, `slope` and `slopeGrowth`, and returns log v. */
  protected map(t: f64): f64 {
    this.value = Math.exp(t);
    return t;
  }
}

/**
 * An SD that the data may well put at zero, where log v has a long flat tail beside a steep wall. If each unit is seen
 * with the error variance n, the likelihood is close to normal in u = log(1 + v²/n), cut off at 0. So u = w softplus(t),
 * with w a third of u's standard error, leaves no wall on either side.
 */
export class VanishingScale extends Scale {
  private noise: f64 = 1;
  private width: f64 = 1;

  /** Fits the map to the precisions with which the units are seen, and returns the t that keeps the present value. */
  calibrate(precisions: Vector, factor: f64): f64 {
    let total = 0.0;
    let squares = 0.0;
    for (let j = 0; j < precisions.length; j++) {
      total += factor * precisions[j];
      squares += factor * precisions[j] * factor * precisions[j];
    }
    const priorPrecision = min(1 / (this.prior.reach * this.prior.reach), 1e100);
    const precision = max(max(total / precisions.length, priorPrecision), 1e-8);
    this.noise = 1 / precision;
    this.width = precision / (3 * Math.sqrt(max(squares / 2, precision * precision)));
    const softplus = Math.log1p((this.value * this.value) / this.noise) / this.width;
    return softplus + Math.log(-Math.expm1(-softplus));
  }

  protected map(t: f64): f64 {
    const decay = Math.exp(-abs(t));
    const logistic = (t > 0 ? 1 : decay) / (1 + decay);
    const ratio = Math.expm1(this.width * (max(t, 0) + Math.log1p(decay)));
    this.value = Math.sqrt(this.noise * ratio);
    this.slope = 0.5 * this.width * logistic * (1 + 1 / ratio);
    this.slopeGrowth = 1 - logistic - (this.width * logistic) / ratio;
    return Math.log(this.value);
  }
}
