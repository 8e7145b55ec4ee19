/** The fixed effects in the optimiser's coordinates, where a step of 1 moves the predictor by 1 in root mean square. */
import { Basis } from "../linalg/basis";
import { backSubstitute, solveTransposed } from "../linalg/cholesky";
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { dot, scale } from "../linalg/vector-math";

export class FixedEffects {
  count: i32;
  /** The coordinates are Fγ for the basis's coefficients γ, where FᵀF = XᵀX/n. */
  private factor: Matrix;

  constructor(
    public basis: Basis,
    public offset: Vector,
  ) {
    this.count = basis.matrix.columns;
    this.factor = basis.factor.clone();
    scale(this.factor.elements(), 1 / Math.sqrt(offset.length));
  }

  /** Sets `out` to the offset plus Xγ. */
  predict(out: Vector, coordinates: Vector): void {
    const coefficients = this.toCoefficients(Matrix.over(coordinates, this.count, 1).clone());
    this.basis.matrix.addTimes(out.copyFrom(this.offset), 1, coefficients.elements());
  }

  /** Overwrites each column of coordinates with γ. */
  toCoefficients(coordinates: Matrix): Matrix {
    for (let j = 0; j < coordinates.columns; j++) backSubstitute(this.factor, coordinates.column(j));
    return coordinates;
  }

  /** Sets the first elements of `out` to Fγ. */
  toCoordinates(out: Vector, coefficients: Vector): void {
    const rows = this.factor.transposed();
    for (let i = 0; i < this.count; i++) {
      out[i] = dot(rows.column(i).slice(i, this.count - i), coefficients.slice(i, this.count - i));
    }
  }

  /** A new vector of column j of the basis. */
  column(j: i32): Vector {
    const unit = Vector.zeros(this.count);
    const column = Vector.zeros(this.offset.length);
    unit[j] = 1;
    this.basis.matrix.addTimes(column, 1, unit);
    return column;
  }

  /** Overwrites each column, a gradient in γ, with the gradient in the coordinates. */
  toGradients(gradients: Matrix): Matrix {
    solveTransposed(this.factor, gradients);
    return gradients;
  }

  /** Overwrites a Hessian in γ with that in the coordinates. */
  toHessian(hessian: Matrix): Matrix {
    return hessian.copyFrom(this.toGradients(this.toGradients(hessian).transposed()));
  }

  /** Sets `out` to the gradient of a sum whose derivative with respect to each row's predictor is `load`. */
  gradient(out: Vector, load: Vector): void {
    this.toGradients(Matrix.over(this.basis.matrix.transposeTimes(out, load), this.count, 1));
  }
}
