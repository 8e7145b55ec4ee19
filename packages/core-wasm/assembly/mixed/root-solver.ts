/**
 * What the fitter asks of the root's Cholesky factor. A holds the cross-products of the root's columns, less what the
 * batches take off, and RᵀR = ΛᵀAΛ + I, where Λ and I cover the random columns. A solver may eliminate the random
 * columns in any order, so R is triangular only in that order; every vector here is in the order of `RootColumns`.
 */
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { Batch } from "./batch";

export abstract class RootSolver {
  /** The data's cross-products of every column with the outcome, for the caller to fill. */
  outcome: Vector = Vector.uninitialized(0);
  /** The data's cross-products among the fixed effects. */
  fixedProducts: Matrix = Matrix.uninitialized(0, 0);
  /** The upper triangle of A for the fixed effects and the outcome; after `factorize`, that of R. */
  corner: Matrix = Matrix.uninitialized(0, 0);
  /** R's column for the outcome, above the diagonal. */
  reducedOutcome: Vector = Vector.uninitialized(0);

  /** Gathers the data's cross-products among all columns but the outcome. */
  abstract gather(leaves: Batch[], weights: Vector | null): void;

  /** Starts A again from the data's cross-products. */
  abstract reset(): void;

  /** A −= UᵀU, for a batch's U. */
  abstract subtract(batch: Batch): void;

  /** False if the matrix is not positive definite. */
  abstract factorize(): bool;

  /** log|RᵀR| for the random columns. */
  abstract logDeterminant(): f64;

  /** Overwrites B, which has a row for every column but the outcome, with R⁻ᵀB. */
  abstract solveTransposed(b: Matrix): void;

  /** Overwrites b with R⁻¹b, for the random columns or for all but the outcome, as b's length says. */
  abstract solve(b: Vector): void;

  /** Adds (R − I)ᵀB to `out`, for the random columns. It keeps its digits where a variance is tiny. */
  abstract addExcessProduct(out: Matrix, b: Matrix): void;

  /** The inverse of RᵀR for its first `size` columns: the random ones, or all but the outcome. */
  abstract invert(size: i32): SelectedInverse;
}

/** The elements of C = (RᵀR)⁻¹ for any two columns that one cluster's rows touch. */
export abstract class SelectedInverse {
  constructor(
    public size: i32,
    /** 1 − Cᵢᵢ for the random columns, with all its digits. `unscale` leaves it as it is. */
    public complement: Vector,
  ) {}

  abstract at(row: i32, column: i32): f64;

  /** The whole square for a batch's first `count` links, not to be written to. Elements that no node needs may be 0. */
  abstract linked(batch: Batch, count: i32): Matrix;

  /** Overwrites C with ΛCΛᵀ, the inverse for the columns as they are. */
  abstract unscale(): void;
}
