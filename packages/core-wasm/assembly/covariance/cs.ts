/** Compound symmetry: every pair has the correlation ρ, which among m rows can be as low as −1/(m − 1). */
import { Prediction, SerialCorrelation } from "./correlation";

export class CompoundSymmetry extends SerialCorrelation {
  constructor(size: i32) {
    super(-1 / <f64>max(1, size - 1));
    this.cumulative = true;
  }

  at(rho: f64, _lag: f64): f64 {
    return rho;
  }

  slopeAt(_rho: f64, _lag: f64): f64 {
    return 1;
  }

  fromLag(correlation: f64, _lag: f64): f64 {
    return correlation;
  }

  /** After j rows the gain is g = ρ/(1 + (j − 1)ρ), and the variance 1 − jρg. */
  predict(out: Prediction, rho: f64, _lag: f64, earlier: i32): void {
    const j = <f64>earlier;
    const share = 1 / (1 + (j - 1) * rho);
    out.gain = rho * share;
    out.gainSlope = share * share;
    out.variance = (1 - rho) * (1 + j * rho) * share;
    out.varianceSlope = -j * (out.gain + rho * out.gainSlope);
  }
}
