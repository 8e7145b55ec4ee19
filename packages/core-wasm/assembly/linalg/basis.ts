/**
 * A rank-revealing, selective orthogonalisation. Cross-products lose twice the digits that a column shares with those
 * before it, so a column that is nearly in their span is replaced by its residual, computed from the rows. It is
 * aliased if next to nothing is left. All other columns stay as they are, and so stay sparse.
 */
import { BlockMatrix } from "./block-matrix";
import { backSubstitute, forwardSubstitute } from "./cholesky";
import { Matrix } from "./matrix";
import { Indices, Vector } from "./vector";
import { addScaled, dot, pick, sum } from "./vector-math";

/** A column is replaced when less than this share of its sum of squares is new. A coded one would lose its sparsity. */
const WEAK_FULL = 1e-3;
const WEAK_CODED = 1e-8;
/** It is aliased when the residual is below 10⁻⁷ of its spread about its mean, or is rounding error. Both are squared. */
const ALIASED = 1e-14;
const ROUNDING = 1e-26;
const MAX_PROJECTIONS = 4;
/** A residual is projected again while the basis explains more than this share of its sum of squares. */
export const NEGLIGIBLE_SHARE = 1e-6;

/** A vector split into a combination of the basis and a residual. */
export class Projection {
  coefficients: Vector;
  /** The residual's cross-products with the basis, and with itself. */
  crossProducts: Vector;
  residualSquares: f64 = 0;
  /** The size that `residualSquares` would have from rounding alone. */
  rounding: f64 = 0;

  constructor(columns: i32) {
    this.coefficients = Vector.zeros(columns);
    this.crossProducts = Vector.zeros(columns);
  }
}

class Replacement {
  constructor(
    public column: i32,
    public coefficients: Vector,
  ) {}
}

export class Basis {
  /** For each of the given columns, its place in the basis, or −1 if it is aliased. */
  places: Indices;
  /** XᵀWX for the basis, and its Cholesky factor. */
  gram: Matrix;
  factor: Matrix;
  /** Each column's sum of squares as it was given. */
  private sizes: Vector;
  private replacements: Replacement[] = [];

  /** Takes over `matrix`, which becomes the basis. */
  constructor(
    public matrix: BlockMatrix,
    private weights: Vector | null,
  ) {
    const columns = matrix.columns;
    this.places = Indices.uninitialized(columns);
    this.gram = matrix.gram(Matrix.uninitialized(columns, columns), weights);
    this.factor = Matrix.zeros(columns, columns);
    this.sizes = Vector.uninitialized(columns);
    let rank = 0;
    for (let j = 0; j < columns; j++) this.places[j] = this.admit(j) ? rank++ : -1;
    if (rank < columns) this.dropAliased(rank);
  }

  /** Overwrites y with its least-squares residual on the first `count` columns, or with what has only `share` left to explain. */
  project(y: Vector, count: i32, into: Projection, share: f64 = NEGLIGIBLE_SHARE): void {
    const mark = Arena.mark();
    const step = Vector.zeros(this.matrix.columns);
    const leading = step.slice(0, count);
    into.coefficients.clear();
    for (let round = 0; ; round++) {
      into.residualSquares = this.matrix.subtractAndCorrelate(into.crossProducts, y, step, this.weights);
      if (round === 0) into.rounding = ROUNDING * into.residualSquares;
      forwardSubstitute(this.factor, leading.copyFrom(into.crossProducts));
      if (round === MAX_PROJECTIONS || dot(leading, leading) <= share * into.residualSquares) break;
      backSubstitute(this.factor, leading);
      addScaled(into.coefficients, 1, step);
    }
    for (let k = 0; k < count; k++)
      into.rounding += ROUNDING * this.sizes[k] * into.coefficients[k] * into.coefficients[k];
    Arena.release(mark);
  }

  /** Turns coefficients of the basis, one set a column, into those of the given columns that are not aliased. */
  toOriginal(coefficients: Matrix): Matrix {
    for (let r = this.replacements.length - 1; r >= 0; r--) {
      const replacement = this.replacements[r];
      for (let j = 0; j < coefficients.columns; j++) {
        addScaled(coefficients.column(j), -coefficients.at(replacement.column, j), replacement.coefficients);
      }
    }
    return coefficients;
  }

  /** Extends the factor by column j, and says whether that column is independent. */
  private admit(j: i32): bool {
    const size = this.gram.at(j, j);
    this.sizes[j] = size;
    const threshold = this.matrix.findFull(j) < 0 ? WEAK_CODED : WEAK_FULL;
    if (this.extendFactor(j) > threshold * size) return true;
    if (size > 0 && this.replace(j) && this.extendFactor(j) > 0) return true;
    // An infinite pivot gives the column a coefficient of 0 in every later solve.
    this.factor.column(j).clear();
    this.factor.set(j, j, Infinity);
    return false;
  }

  /** Returns the squared pivot. */
  private extendFactor(j: i32): f64 {
    const above = this.factor.column(j).slice(0, j).copyFrom(this.gram.column(j));
    forwardSubstitute(this.factor, above);
    const pivot = this.gram.at(j, j) - dot(above, above);
    this.factor.set(j, j, Math.sqrt(pivot));
    return pivot;
  }

  /** Replaces column j by its residual, unless it is aliased. */
  private replace(j: i32): bool {
    const mark = Arena.mark();
    const projection = new Projection(this.matrix.columns);
    const values = Vector.zeros(this.matrix.rows);
    projection.coefficients[j] = 1;
    this.matrix.addTimes(values, 1, projection.coefficients);
    const spread = this.squaresAboutMean(values);
    this.project(values, j, projection);
    if (projection.residualSquares <= max(ALIASED * spread, projection.rounding)) {
      Arena.release(mark);
      return false;
    }
    projection.crossProducts[j] = projection.residualSquares;
    for (let k = 0; k < this.matrix.columns; k++) {
      this.gram.set(k, j, projection.crossProducts[k]);
      this.gram.set(j, k, projection.crossProducts[k]);
    }
    this.matrix.replaceColumn(j, values);
    this.replacements.push(new Replacement(j, projection.coefficients));
    return true;
  }

  /** Zeros are left out, so that a timestamp's product with a factor is judged by the timestamp's spread too. */
  private squaresAboutMean(values: Vector): f64 {
    const weights = this.weights;
    let count = 0.0;
    for (let i = 0; i < values.length; i++) if (values[i] !== 0) count += weights ? weights[i] : 1;
    const mean = (weights ? dot(weights, values) : sum(values)) / count;
    let total = 0.0;
    for (let i = 0; i < values.length; i++) {
      if (values[i] !== 0) total += (weights ? weights[i] : 1) * (values[i] - mean) * (values[i] - mean);
    }
    return total;
  }

  private dropAliased(rank: i32): void {
    const kept = Indices.uninitialized(rank);
    for (let j = 0; j < this.places.length; j++) if (this.places[j] >= 0) kept[this.places[j]] = j;
    this.matrix = this.matrix.rearranged(this.places, rank);
    this.gram = this.gram.picked(kept);
    this.factor = this.factor.picked(kept);
    this.sizes = pick(Vector.uninitialized(rank), this.sizes, kept);
    for (let r = 0; r < this.replacements.length; r++) {
      const replacement = this.replacements[r];
      replacement.column = this.places[replacement.column];
      replacement.coefficients = pick(Vector.uninitialized(rank), replacement.coefficients, kept);
    }
  }
}
