/**
 * Toeplitz: a correlation ρₖ for each lag k. The partial autocorrelations are rₖ = tanh θₖ, and any such give a valid
 * matrix, by the Durbin-Levinson recursion ρₖ = rₖvₖ + Σⱼ aⱼρₖ₋ⱼ, where a predicts a row from the k − 1 before it and
 * errs with the variance vₖ.
 */
import { Vector } from "../linalg/vector";
import { addScaled } from "../linalg/vector-math";
import { clipped, MatrixCorrelation } from "./correlation";

export class Toeplitz extends MatrixCorrelation {
  constructor(size: i32) {
    super(size, size - 1);
  }

  indexOf(earlier: i32, later: i32): i32 {
    return later - earlier - 1;
  }

  natural(theta: Vector): Vector {
    const rho = Vector.uninitialized(this.count);
    const weights = Vector.uninitialized(this.count);
    for (let k = 0, variance = 1.0; k < this.count; k++) {
      const partial = Math.tanh(theta[k]);
      rho[k] = partial * variance + convolved(weights, rho, k);
      extend(weights, k, partial);
      variance *= 1 - partial * partial;
    }
    return rho;
  }

  /** The recursion again, differentiated step by step. */
  naturalSlope(theta: Vector, by: i32): Vector {
    const rho = this.natural(theta);
    const slopes = Vector.uninitialized(this.count);
    const weights = Vector.uninitialized(this.count);
    const weightSlopes = Vector.uninitialized(this.count);
    for (let k = 0, variance = 1.0, varianceSlope = 0.0; k < this.count; k++) {
      const partial = Math.tanh(theta[k]);
      const rest = 1 - partial * partial;
      const slope = k === by ? rest : 0;
      slopes[k] =
        slope * variance + partial * varianceSlope + convolved(weightSlopes, rho, k) + convolved(weights, slopes, k);
      extend(weightSlopes, k, partial);
      if (k === by) addScaled(weightSlopes.slice(0, k), -slope, reversed(weights, k));
      weightSlopes[k] = slope;
      extend(weights, k, partial);
      varianceSlope = varianceSlope * rest - 2 * variance * partial * slope;
      variance *= rest;
    }
    return slopes;
  }

  unbounded(natural: Vector, margin: f64): Vector {
    const theta = Vector.uninitialized(this.count);
    const rho = Vector.uninitialized(this.count);
    const weights = Vector.uninitialized(this.count);
    for (let k = 0, variance = 1.0; k < this.count; k++) {
      const predicted = convolved(weights, rho, k);
      const partial = clipped((natural[k] - predicted) / variance, margin);
      theta[k] = Math.atanh(partial);
      rho[k] = partial * variance + predicted;
      extend(weights, k, partial);
      variance *= 1 - partial * partial;
    }
    return theta;
  }
}

/** Σ a[j]·b[count − 1 − j]. */
function convolved(a: Vector, b: Vector, count: i32): f64 {
  let total = 0.0;
  for (let j = 0; j < count; j++) total += a[j] * b[count - 1 - j];
  return total;
}

function reversed(values: Vector, count: i32): Vector {
  const result = Vector.uninitialized(count);
  for (let j = 0; j < count; j++) result[j] = values[count - 1 - j];
  return result;
}

/** From the weights that predict from `count` rows to those for one more. */
function extend(weights: Vector, count: i32, partial: f64): void {
  const mark = Arena.mark();
  addScaled(weights.slice(0, count), -partial, reversed(weights, count));
  weights[count] = partial;
  Arena.release(mark);
}
