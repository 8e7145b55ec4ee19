/** The fixed effects in the optimiser's coordinates, where a step of 1 moves the predictor by 1 in root mean square. */
import { Basis } from "../linalg/basis";
import { backSubstitute, invertFactor, solveTransposed } from "../linalg/cholesky";
import { Matrix } from "../linalg/matrix";
import { addCrossProduct, LOWER_RIGHT } from "../linalg/products";
import { Vector } from "../linalg/vector";
import { dot, scale } from "../linalg/vector-math";

const STRIP = 32;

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
    if (coordinates.columns <= STRIP) {
      for (let j = 0; j < coordinates.columns; j++) backSubstitute(this.factor, coordinates.column(j));
      return coordinates;
    }
    const rows = Matrix.zeros(coordinates.columns, this.count);
    addCrossProduct(rows, coordinates, invertFactor(this.factor), 1, LOWER_RIGHT);
    return coordinates.copyFrom(rows.transposed());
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
    const half = this.toGradients(hessian).transposed();
    // Of a symmetric result, a strip of columns needs only its rows down to the diagonal.
    for (let j = 0; j < this.count; j += STRIP) {
      const end = min(j + STRIP, this.count);
      solveTransposed(this.factor, half.block(0, j, end, end - j));
    }
    return hessian.copyFrom(half).mirrorUpper();
  }

  /** Sets `out` to the gradient of a sum whose derivative with respect to each row's predictor is `slopes`. */
  gradient(out: Vector, slopes: Vector): void {
    this.toGradients(Matrix.over(this.basis.matrix.transposeTimes(out, slopes), this.count, 1));
  }
}
