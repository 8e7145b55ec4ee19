/** No correlation. */
import { Vector } from "../linalg/vector";
import { SerialCorrelation } from "./correlation";

export class Uncorrelated extends SerialCorrelation {
  constructor() {
    super(-1);
    this.count = 0;
  }

  at(_rho: f64, _lag: f64): f64 {
    return 0;
  }

  slopeAt(_rho: f64, _lag: f64): f64 {
    return 0;
  }

  fromLag(_correlation: f64, _lag: f64): f64 {
    return 0;
  }

  natural(theta: Vector): Vector {
    return theta;
  }

  unbounded(natural: Vector, _margin: f64): Vector {
    return natural;
  }
}
