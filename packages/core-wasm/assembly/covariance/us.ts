/**
 * Unstructured: a correlation for each pair of times, held row after row of the lower triangle. With C = LLᵀ, each
 * entry of a row of L is the share tanh θ of the length that the row has left, so any θ gives a valid matrix.
 */
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { dot } from "../linalg/vector-math";
import { clipped, MatrixCorrelation } from "./correlation";

export class Unstructured extends MatrixCorrelation {
  /** Lᵀ, for the θ that `natural` was last given. */
  private factor: Matrix;

  constructor(size: i32) {
    super(size, (size * (size - 1)) / 2);
    this.factor = Matrix.zeros(size, size);
  }

  indexOf(earlier: i32, later: i32): i32 {
    return (later * (later - 1)) / 2 + earlier;
  }

  natural(theta: Vector): Vector {
    const natural = Vector.uninitialized(this.count);
    for (let later = 0, a = 0; later < this.size; later++) {
      const row = this.factor.column(later);
      let left = 1.0;
      for (let earlier = 0; earlier < later; earlier++, a++) {
        row[earlier] = Math.tanh(theta[a]) * left;
        left /= Math.cosh(theta[a]);
        natural[a] = dot(row.slice(0, earlier + 1), this.factor.column(earlier));
      }
      row[later] = left;
    }
    return natural;
  }

  /** Only one row of L moves. `natural` must have been called last with this θ. */
  naturalSlope(theta: Vector, by: i32): Vector {
    let time = 1;
    while (this.indexOf(0, time + 1) <= by) time++;
    const first = by - this.indexOf(0, time);
    const rest = this.factor.column(time).slice(first, time - first + 1);
    const partial = Math.tanh(theta[by]);
    const change = Vector.zeros(this.size);
    change[first] = Math.sqrt(dot(rest, rest)) * (1 - partial * partial);
    for (let k = 1; k < rest.length; k++) change[first + k] = -partial * rest[k];
    const slopes = Vector.zeros(this.count);
    for (let other = 0; other < this.size; other++) {
      if (other !== time)
        slopes[this.indexOf(min(other, time), max(other, time))] = dot(change, this.factor.column(other));
    }
    return slopes;
  }

  unbounded(natural: Vector, margin: f64): Vector {
    const theta = Vector.uninitialized(this.count);
    const factor = Matrix.zeros(this.size, this.size);
    for (let later = 0, a = 0; later < this.size; later++) {
      const row = factor.column(later);
      let left = 1.0;
      for (let earlier = 0; earlier < later; earlier++, a++) {
        const unexplained = natural[a] - dot(row.slice(0, earlier), factor.column(earlier));
        const partial = clipped(unexplained / (factor.at(earlier, earlier) * left), margin);
        theta[a] = Math.atanh(partial);
        row[earlier] = partial * left;
        left *= Math.sqrt(1 - partial * partial);
      }
      row[later] = left;
    }
    return theta;
  }
}
