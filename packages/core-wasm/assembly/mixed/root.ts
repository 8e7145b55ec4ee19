/**
 * The dense block that remains when the nested factors are gone: the crossed factors' columns, the fixed effects, and
 * the outcome. A crossed factor's columns come effect by effect, each with an even number of lanes for its levels.
 */
import { BlockMatrix, CodedBlock } from "../linalg/block-matrix";
import { backSubstitute, cholesky, inverseFromFactor, invertFactor } from "../linalg/cholesky";
import { Matrix } from "../linalg/matrix";
import { Stack } from "../linalg/stack";
import { mix } from "../linalg/stack-math";
import { Indices, Vector } from "../linalg/vector";
import { dot, scale } from "../linalg/vector-math";
import { Factor } from "./factor";

export class Root {
  /** The number of random columns, of fixed ones, and of all with the outcome. */
  random: i32 = 0;
  fixed: i32;
  size: i32;
  /** The first column of each crossed factor. */
  offsets: Indices;
  /** Every column but the outcome, in the sorted order of rows. */
  matrix: BlockMatrix;
  /** The data's cross-products; the upper triangle counts. */
  crossProducts: Matrix;
  /** What the batches leave of them and then, after `factorize`, the Cholesky factor R in the coordinates Λ. */
  factor: Matrix;
  /** Whether `solve` leaves the fixed effects at 0, for an outcome from which they have been taken already. */
  holdsFixed: bool = false;
  /** The diagonal of ΛᵀAΛ, before the identity is added. */
  private diagonal: Vector;

  constructor(
    public crossed: Factor[],
    fixed: BlockMatrix,
    order: Indices | null,
  ) {
    const offsets = Indices.uninitialized(crossed.length);
    let random = 0;
    for (let f = 0; f < crossed.length; f++) {
      offsets[f] = random;
      random += crossed[f].size * lanesOf(crossed[f]);
    }
    const size = random + fixed.columns + 1;
    this.offsets = offsets;
    this.random = random;
    this.fixed = fixed.columns;
    this.size = size;
    this.matrix = random ? joinColumns(crossed, offsets, random, fixed, order) : fixed;
    this.crossProducts = evenSquare(size);
    this.factor = evenSquare(size);
    this.diagonal = Vector.uninitialized(random);
  }

  /** Starts `factor` again from the cross-products. */
  reset(): Matrix {
    padded(this.factor).copyFrom(padded(this.crossProducts));
    return this.factor;
  }

  /** RᵀR = ΛᵀAΛ + I, where Λ and I cover the random columns. False if rounding has made that indefinite. */
  factorize(): bool {
    const factor = this.factor;
    if (this.random) this.transformBothSides(factor.mirrorUpper(), true);
    for (let i = 0; i < this.random; i++) {
      this.diagonal[i] = factor.at(i, i);
      factor.add(i, i, 1);
    }
    return cholesky(factor);
  }

  /** The spherical random effects, then the fixed ones, that minimise the penalised sum of squares. */
  solve(): Vector {
    const solution = Vector.zeros(this.size - 1);
    const solved = solution.slice(0, this.holdsFixed ? this.random : solution.length);
    backSubstitute(this.factor, solved.copyFrom(this.reducedOutcome));
    return solution;
  }

  /** The factor's last column, above the diagonal. */
  get reducedOutcome(): Vector {
    return this.factor.column(this.size - 1).slice(0, this.size - 1);
  }

  /** (−Λu, −β, 1) for a solution (u, β): the combination of the root's columns that gives the residual. */
  residualWeights(solution: Vector): Vector {
    const weights = Vector.uninitialized(this.size);
    scale(weights.slice(0, solution.length).copyFrom(solution), -1);
    weights[solution.length] = 1;
    this.transformRows(Matrix.over(weights, this.size, 1), false);
    return weights;
  }

  /**
   * C = (RᵀR)⁻¹ for the first `count` columns, as a new matrix in the coordinates Λ, but with the identity taken off
   * its random part. For a tiny variance that subtraction would cancel, so the diagonal is built without the 1:
   * Cᵢᵢ − 1 = Σ_{k>i} (R⁻ᵀ)ₖᵢ² − (Rᵢᵢ² − 1)/Rᵢᵢ².
   */
  inverseLessIdentity(count: i32): Matrix {
    const inverse = evenSquare(count);
    const mark = Arena.mark();
    const inverted = invertFactor(this.factor.block(0, 0, count, count));
    inverseFromFactor(inverse, inverted);
    for (let i = 0; i < this.random; i++) {
      const above = this.factor.column(i).slice(0, i);
      const below = inverted.column(i).slice(i + 1, count - i - 1);
      const excess = this.diagonal[i] - dot(above, above);
      inverse.set(i, i, dot(below, below) - excess / (1 + excess));
    }
    Arena.release(mark);
    return inverse;
  }

  /** Overwrites the result of `inverseLessIdentity` with ΛCΛᵀ, the inverse for the columns as they are. */
  unscaleInverse(inverse: Matrix): Matrix {
    for (let i = 0; i < this.random; i++) inverse.add(i, i, 1);
    return this.transformBothSides(inverse, false);
  }

  /** Multiplies the random rows of a matrix by Λ, or by Λᵀ. */
  transformRows(matrix: Matrix, transposed: bool): void {
    for (let f = 0; f < this.crossed.length; f++) {
      const rows = this.rowsOf(f, matrix);
      mix(rows, transposed ? this.crossed[f].lambdaTransposed : this.crossed[f].lambda, rows);
    }
  }

  /** Overwrites a whole square matrix with padded columns by ΛAΛᵀ, or by ΛᵀAΛ. */
  private transformBothSides(matrix: Matrix, transposed: bool): Matrix {
    this.transformRows(matrix, transposed);
    const step = (<usize>matrix.stride) << 3;
    for (let f = 0; f < this.crossed.length; f++) {
      const factor = this.crossed[f];
      const lanes = lanesOf(factor);
      const columns = new Stack(
        matrix.address(0, this.offsets[f]),
        factor.size,
        lanes,
        matrix.stride,
        step * <usize>lanes,
        step,
      );
      mix(columns, transposed ? factor.lambdaTransposed : factor.lambda, columns);
    }
    return matrix;
  }

  /** A view of crossed factor f's rows of a matrix, a level to a lane. */
  rowsOf(f: i32, matrix: Matrix): Stack {
    const size = this.crossed[f].size;
    const lanes = lanesOf(this.crossed[f]);
    return Stack.over(matrix.block(this.offsets[f], 0, size * lanes, matrix.columns), size, lanes);
  }

  /** A copy of each level's own block of a square matrix, for crossed factor f. */
  diagonalBlocks(f: i32, matrix: Matrix): Stack {
    const size = this.crossed[f].size;
    const lanes = lanesOf(this.crossed[f]);
    const blocks = Stack.uninitialized(size, size, lanes);
    for (let j = 0; j < size; j++) {
      for (let i = 0; i < size; i++) {
        const element = blocks.element(i, j);
        const row = this.offsets[f] + i * lanes;
        const column = this.offsets[f] + j * lanes;
        for (let lane = 0; lane < lanes; lane++) element[lane] = matrix.at(row + lane, column + lane);
      }
    }
    return blocks;
  }
}

function lanesOf(factor: Factor): i32 {
  return factor.levels + (factor.levels & 1);
}

/** A square of zeros whose columns are padded to whole pairs. */
function evenSquare(size: i32): Matrix {
  return Matrix.zeros(size + (size & 1), size).block(0, 0, size, size);
}

function padded(square: Matrix): Matrix {
  return new Matrix(square.data, square.stride, square.columns, square.stride);
}

function joinColumns(
  crossed: Factor[],
  offsets: Indices,
  random: i32,
  fixed: BlockMatrix,
  order: Indices | null,
): BlockMatrix {
  const places = Indices.uninitialized(fixed.columns);
  for (let j = 0; j < places.length; j++) places[j] = random + j;
  const matrix = fixed.rearranged(places, random + fixed.columns);
  for (let f = 0; f < crossed.length; f++) {
    const factor = crossed[f];
    const levels = order ? factor.codes.picked(order) : factor.codes;
    for (let j = 0; j < factor.size; j++) {
      const first = offsets[f] + j * lanesOf(factor);
      const codes = Indices.uninitialized(levels.length);
      for (let row = 0; row < codes.length; row++) codes[row] = first + levels[row];
      matrix.coded.push(new CodedBlock(factor.columns[j], codes));
    }
  }
  return matrix;
}
