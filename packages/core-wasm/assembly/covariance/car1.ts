/**
 * Autoregression in continuous time: rows d apart have the correlation exp(−d/τ). The parameter is the range τ, and
 * θ = log τ, so that gaps of very different sizes lose no digits.
 */
import { Vector } from "../linalg/vector";
import { Prediction, SerialCorrelation } from "./correlation";

/** A range, in typical gaps, that stands for no correlation. */
const SHORTEST = 1e-12;

export class ContinuousAutoregressive extends SerialCorrelation {
  constructor() {
    super(0);
  }

  at(range: f64, lag: f64): f64 {
    return Math.exp(-lag / range);
  }

  slopeAt(range: f64, lag: f64): f64 {
    return (this.at(range, lag) * lag) / (range * range);
  }

  fromLag(correlation: f64, lag: f64): f64 {
    return -lag / Math.log(max(0.1, correlation));
  }

  predict(out: Prediction, range: f64, lag: f64, _earlier: i32): void {
    const loss = Math.expm1(-lag / range);
    out.gain = 1 + loss;
    out.gainSlope = (out.gain * lag) / (range * range);
    out.variance = -loss * (2 + loss);
    out.varianceSlope = -2 * out.gain * out.gainSlope;
  }

  natural(theta: Vector): Vector {
    return Vector.uninitialized(1).fill(Math.exp(theta[0]));
  }

  naturalSlope(range: f64): f64 {
    return range;
  }

  unbounded(natural: Vector, margin: f64): Vector {
    return Vector.uninitialized(1).fill(Math.log(max(SHORTEST, min(1 / margin, abs(natural[0])))));
  }
}
