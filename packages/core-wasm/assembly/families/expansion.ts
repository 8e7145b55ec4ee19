/** What a family computes for each row: its loss ℓ = −log p(y | η, a), and the derivatives in η and in the parameters a. */
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { mul } from "../math/lanes";

/** Flags for the parts of an `Expansion`. Each may be asked for alone, and a family spends nothing on the others. */
export namespace Want {
  /** `loss` */
  export const Loss = 1;
  /** `first` */
  export const First = 2;
  /** `second` and `third` */
  export const Higher = 4;
  /** `lossBy` */
  export const Gradient = 8;
  /** `firstBy`, `secondBy` and `hessian` */
  export const Mixed = 16;
}

export class Expansion {
  loss: Vector;
  /** ℓ′, ℓ″ and ℓ‴ in η. ℓ″ is the observed one, and can be negative unless the family is log-concave. */
  first: Vector;
  second: Vector;
  third: Vector;
  /** ∂ℓ/∂a, ∂ℓ′/∂a and ∂ℓ″/∂a, with a column for each parameter. Each column is padded to whole pairs. */
  lossBy: Matrix;
  firstBy: Matrix;
  secondBy: Matrix;
  /** Σ ∂²ℓ/∂a∂aᵀ over the rows; and each row's term of it, in a family with one parameter. */
  hessian: Matrix;
  hessianRows: Vector;

  /** Only the `wanted` parts get memory. Fewer may be wanted later, but no more. */
  constructor(
    rows: i32,
    parameters: i32,
    public wanted: i32,
  ) {
    const mixed = wanted & Want.Mixed ? parameters : 0;
    this.loss = Vector.uninitialized(wanted & Want.Loss ? rows : 0);
    this.first = Vector.uninitialized(wanted & Want.First ? rows : 0);
    this.second = Vector.uninitialized(wanted & Want.Higher ? rows : 0);
    this.third = Vector.uninitialized(wanted & Want.Higher ? rows : 0);
    this.lossBy = paddedMatrix(rows, wanted & Want.Gradient ? parameters : 0);
    this.firstBy = paddedMatrix(rows, mixed);
    this.secondBy = paddedMatrix(rows, mixed);
    this.hessian = Matrix.zeros(mixed, mixed);
    this.hessianRows = Vector.uninitialized(mixed ? rows : 0);
  }

  /** ℓ″ and ℓ‴ of rows i and i + 1. */
  @inline setHigher(i: i32, second: v128, third: v128): void {
    this.second.setPair(i, second);
    this.third.setPair(i, third);
  }

  /** Their ∂ℓ/∂a, in a family with one parameter. */
  @inline setGradient(i: i32, loss: v128): void {
    v128.store(this.lossBy.address(i, 0), loss);
  }

  /** Their ∂ℓ′/∂a, ∂ℓ″/∂a and ∂²ℓ/∂a², in such a family. */
  @inline setMixed(i: i32, first: v128, second: v128, twice: v128): void {
    v128.store(this.firstBy.address(i, 0), first);
    v128.store(this.secondBy.address(i, 0), second);
    this.hessianRows.setPair(i, twice);
  }
}

/** The same for one pair of rows, in a family with one parameter or none. `twiceBy` is ∂²ℓ/∂a². */
@unmanaged
export class PairExpansion {
  loss: v128 = f64x2.splat(0);
  first: v128 = f64x2.splat(0);
  second: v128 = f64x2.splat(0);
  third: v128 = f64x2.splat(0);
  lossBy: v128 = f64x2.splat(0);
  firstBy: v128 = f64x2.splat(0);
  secondBy: v128 = f64x2.splat(0);
  twiceBy: v128 = f64x2.splat(0);

  /** Writes the wanted parts, times a weight, to rows i and i + 1. */
  @inline store(into: Expansion, i: i32, weight: v128, wanted: i32): void {
    if (wanted & Want.Loss) into.loss.setPair(i, mul(weight, this.loss));
    if (wanted & Want.First) into.first.setPair(i, mul(weight, this.first));
    if (wanted & Want.Higher) into.setHigher(i, mul(weight, this.second), mul(weight, this.third));
    if (wanted & Want.Gradient) into.setGradient(i, mul(weight, this.lossBy));
    if (wanted & Want.Mixed) {
      into.setMixed(i, mul(weight, this.firstBy), mul(weight, this.secondBy), mul(weight, this.twiceBy));
    }
  }
}

/** A matrix in whose columns a loop over pairs may touch one element past an odd length. */
export function paddedMatrix(rows: i32, columns: i32): Matrix {
  const matrix = Matrix.uninitialized(rows + (rows & 1), columns);
  matrix.rows = rows;
  return matrix;
}
