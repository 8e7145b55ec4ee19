/** A regression with its draws, from which come pointwise likelihoods and replicated data. */
import { Family } from "../families/family";
import { Matrix } from "../linalg/matrix";
import { addProduct } from "../linalg/products";
import { Indices, Vector } from "../linalg/vector";
import { addScaled, multiplyElements, pick } from "../linalg/vector-math";
import { Regression } from "./regression";

export class Fitted {
  constructor(
    public regression: Regression,
    /** A column of draws for each coefficient, and then for each of the family's parameters. More may follow. */
    public parameters: Matrix,
    /** A column of draws for each effect of each level of each term. */
    public effects: Matrix,
  ) {}

  get draws(): i32 {
    return this.parameters.rows;
  }

  /** Gives a family the parameters of one draw. */
  moveTo(family: Family, draw: i32): Family {
    const first = this.regression.fixed.columns;
    for (let k = 0; k < family.parameters.length; k++) family.parameters[k] = this.parameters.at(draw, first + k);
    family.setParameters(family.parameters);
    return family;
  }

  /** η for `count` rows from `first`, as a new matrix with a row for each draw. It is without the terms that `omitted` marks. */
  predictors(first: i32, count: i32, omitted: Indices | null = null): Matrix {
    const regression = this.regression;
    const fixed = regression.fixed;
    const offset = regression.offset;
    const draws = this.draws;
    // Columns of an odd number of cache lines do not evict each other while a row is read.
    const result = Matrix.zeros(((draws + 7) & ~7) | 8, count + (count & 1)).block(0, 0, draws, count);
    for (let i = 0; offset && i < count; i++) result.column(i).fill(offset[first + i]);
    const coefficients = this.parameters.block(0, 0, draws, fixed.columns);
    addProduct(result, coefficients, fixed.block(first, 0, count, fixed.columns).transposed());
    for (let t = 0, start = 0; t < regression.terms.length; t++) {
      const term = regression.terms[t];
      const size = term.columns.length;
      for (let j = 0; j < size && !(omitted && omitted[t]); j++) {
        const values = term.columns[j];
        for (let i = 0; i < count; i++) {
          const effect = this.effects.column(start + term.codes[first + i] * size + j);
          addScaled(result.column(i), values ? values[first + i] : 1, effect);
        }
      }
      start += term.levels * size;
    }
    return result;
  }

  /** log p(yᵢ), laid out as `predictors`. */
  logDensities(first: i32, count: i32): Matrix {
    const result = this.predictors(first, count);
    const mark = Arena.mark();
    const rows = Indices.uninitialized(count);
    for (let i = 0; i < count; i++) rows[i] = first + i;
    const family = this.regression.familyOf(rows);
    const even = Vector.zeros(count);
    const odd = Vector.zeros(count);
    for (let draw = 0; draw < result.rows; draw += 2) {
      exchange(result, draw, even, odd, 1);
      this.moveTo(family, draw).losses(even, even);
      if (draw + 1 < result.rows) this.moveTo(family, draw + 1).losses(odd, odd);
      exchange(result, draw, even, odd, -1);
    }
    Arena.release(mark);
    return result;
  }

  /** Sets `out` to η for every row at one draw. */
  predict(out: Vector, draw: i32): Vector {
    const mark = Arena.mark();
    const regression = this.regression;
    const offset = regression.offset;
    if (offset) out.copyFrom(offset);
    else out.clear();
    for (let c = 0; c < regression.fixed.columns; c++)
      addScaled(out, this.parameters.at(draw, c), regression.fixed.column(c));
    const byRow = Vector.uninitialized(out.length);
    for (let t = 0, start = 0; t < regression.terms.length; t++) {
      const term = regression.terms[t];
      const size = term.columns.length;
      const byLevel = Vector.uninitialized(term.levels);
      for (let j = 0; j < size; j++) {
        const values = term.columns[j];
        for (let level = 0; level < term.levels; level++)
          byLevel[level] = this.effects.at(draw, start + level * size + j);
        pick(byRow, byLevel, term.codes);
        addScaled(out, 1, values ? multiplyElements(byRow, byRow, values) : byRow);
      }
      start += term.levels * size;
    }
    Arena.release(mark);
    return out;
  }
}

/**
 * Swaps two rows of a matrix with two vectors, two columns at a time. What enters the matrix is multiplied by `sign`.
 * The matrix must have room for whole pairs of rows and of columns.
 */
function exchange(matrix: Matrix, row: i32, upper: Vector, lower: Vector, sign: f64): void {
  const step = (<usize>matrix.stride) << 3;
  const factor = f64x2.splat(sign);
  for (let j = 0, columns = matrix.columns, at = matrix.address(row, 0); j < columns; j += 2, at += 2 * step) {
    const left = v128.load(at);
    const right = v128.load(at + step);
    const above = f64x2.mul(factor, upper.pair(j));
    const below = f64x2.mul(factor, lower.pair(j));
    upper.setPair(j, f64x2.shuffle(left, right, 0, 2));
    lower.setPair(j, f64x2.shuffle(left, right, 1, 3));
    v128.store(at, f64x2.shuffle(above, below, 0, 2));
    v128.store(at + step, f64x2.shuffle(above, below, 1, 3));
  }
}
