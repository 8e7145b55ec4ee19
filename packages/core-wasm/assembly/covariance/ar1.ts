/** First-order autoregression in whole steps: rows k steps apart have the correlation ρᵏ. */
import { SerialCorrelation } from "./correlation";

export class Autoregressive extends SerialCorrelation {
  constructor() {
    super(-1);
  }

  at(rho: f64, lag: f64): f64 {
    return lag === 1 ? rho : Math.pow(rho, lag);
  }

  slopeAt(rho: f64, lag: f64): f64 {
    return lag === 1 ? 1 : lag * this.at(rho, lag - 1);
  }

  fromLag(correlation: f64, lag: f64): f64 {
    return copysign(Math.pow(abs(correlation), 1 / lag), correlation);
  }
}
