/**
 * What the fitter asks of the root's Cholesky factor. A holds the cross-products of the root's columns, less what the
 * batches take off, and RᵀR = ΛᵀAΛ + I, where Λ and I cover the random columns. A solver may eliminate the random
 * columns in any order, so R is triangular only in that order; every vector here is in the order of `RootColumns`.
 */
import { cholesky } from "../linalg/cholesky";
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { dot } from "../linalg/vector-math";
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

/**
 * Adds 1 to the first diagonal elements of some rows of a matrix, and overwrites the rows with those of R. For each
 * such element it sets the `excess` Rᵢᵢ² − 1, from the diagonal before the 1 was added, as a tiny one would be lost in it.
 */
export function factorizeShifted(rows: Matrix, excess: Vector): bool {
  for (let i = 0; i < excess.length; i++) {
    excess[i] = rows.at(i, i);
    rows.add(i, i, 1);
  }
  if (!cholesky(rows)) return false;
  for (let i = 0; i < excess.length; i++) {
    const above = rows.column(i).slice(0, i);
    excess[i] -= dot(above, above);
  }
  return true;
}

/** out += (R − I)ᵀB for a triangle R, with Rᵢᵢ − 1 = (Rᵢᵢ² − 1)/(Rᵢᵢ + 1). */
export function addTriangleExcess(out: Matrix, r: Matrix, excess: Vector, b: Matrix): void {
  const mark = Arena.mark();
  for (let i = 0; i < excess.length; i++) {
    const above = r.column(i).slice(0, i);
    const diagonal = excess[i] / (r.at(i, i) + 1);
    for (let j = 0; j < b.columns; j++) out.add(i, j, diagonal * b.at(i, j) + dot(above, b.column(j)));
    Arena.release(mark);
  }
}

/** Sets each 1 − (RᵀR)⁻¹ᵢᵢ = (Rᵢᵢ² − 1)/Rᵢᵢ² − Σ_{k>i} (R⁻ᵀ)ₖᵢ², given R⁻ᵀ. */
export function setComplement(complement: Vector, excess: Vector, inverted: Matrix): void {
  for (let i = 0; i < excess.length; i++) {
    const below = inverted.column(i).slice(i + 1, inverted.rows - i - 1);
    complement[i] = excess[i] / (1 + excess[i]) - dot(below, below);
  }
}
