/** What a correlation structure provides, for random effects and residuals alike. Each structure has a file of its own. */
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";

/** A structure has natural parameters, which users read, and as many unbounded ones θ, on which the optimiser works. */
export abstract class Correlation {
  constructor(public count: i32) {}

  abstract natural(theta: Vector): Vector;

  /** The reverse. What would be invalid, or nearer to a boundary than the share `margin`, is moved inside. */
  abstract unbounded(natural: Vector, margin: f64): Vector;
}

/** A matrix over all the times, of which a block takes the rows and columns that it has. */
export abstract class MatrixCorrelation extends Correlation {
  constructor(
    public size: i32,
    count: i32,
  ) {
    super(count);
  }

  /** Which natural parameter is the correlation of two times. */
  abstract indexOf(earlier: i32, later: i32): i32;

  /** The derivative of `natural` with respect to one θ. */
  abstract naturalSlope(theta: Vector, by: i32): Vector;

  /** The matrix of some times, which rise, with the given value on its diagonal. */
  matrixOf(natural: Vector, times: Vector, diagonal: f64): Matrix {
    const matrix = Matrix.uninitialized(times.length, times.length);
    for (let j = 0; j < times.length; j++) {
      for (let i = 0; i < j; i++) matrix.set(i, j, natural[this.indexOf(<i32>times[i], <i32>times[j])]);
      matrix.set(j, j, diagonal);
    }
    return matrix.mirrorUpper();
  }
}

/** A row's best prediction is `gain` times what came before it, and errs with `variance`. Slopes are in the parameter. */
@unmanaged
export class Prediction {
  gain: f64 = 0;
  variance: f64 = 1;
  gainSlope: f64 = 0;
  varianceSlope: f64 = 0;
}

/** One parameter ρ between `lower` and 1, with a recursion that predicts each row from those before it. */
export abstract class SerialCorrelation extends Correlation {
  /** Whether a prediction rests on the sum of all earlier rows, and not on the last one alone. */
  cumulative: bool = false;

  constructor(public lower: f64) {
    super(1);
  }

  /** The correlation of two rows that are `lag` apart, and its derivative. */
  abstract at(rho: f64, lag: f64): f64;
  abstract slopeAt(rho: f64, lag: f64): f64;

  /** The parameter that gives a correlation at a lag. */
  abstract fromLag(correlation: f64, lag: f64): f64;

  /** For a row that comes `lag` after the last, with `earlier` rows before it. This is a Markov process's. */
  predict(out: Prediction, rho: f64, lag: f64, _earlier: i32): void {
    out.gain = this.at(rho, lag);
    out.gainSlope = this.slopeAt(rho, lag);
    out.variance = (1 - out.gain) * (1 + out.gain);
    out.varianceSlope = -2 * out.gain * out.gainSlope;
  }

  natural(theta: Vector): Vector {
    return Vector.uninitialized(this.count).fill(1 - ((1 - this.lower) * (1 - Math.tanh(theta[0]))) / 2);
  }

  /** dρ/dθ. */
  naturalSlope(rho: f64): f64 {
    return (2 * (1 - rho) * (rho - this.lower)) / (1 - this.lower);
  }

  unbounded(natural: Vector, margin: f64): Vector {
    const inside = max((1 - margin) * this.lower, min(1 - margin, natural[0]));
    return Vector.uninitialized(this.count).fill(0.5 * Math.log((inside - this.lower) / (1 - inside)));
  }
}

/** A partial correlation, moved to within 1 − margin of 0. */
export function clipped(partial: f64, margin: f64): f64 {
  return isNaN(partial) ? 0 : max(margin - 1, min(1 - margin, partial));
}
