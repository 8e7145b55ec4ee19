/**
 * Variances to start from, for a model whose factorisation costs far more than a pass over its rows. Each round solves
 * for one factor's effects b at a time with all else held, and then takes MacKay's step θ = Σ b²/(σ² Σ d). A level's
 * degrees of freedom are d = mθ/(1 + mθ), where m is its Σ wz² with each row discounted by its leverage under the other
 * factors. That is nearly exact where two levels seldom meet twice, and those are the designs whose factor fills in.
 */
import { Basis, Projection } from "../linalg/basis";
import { sortedCodes } from "../linalg/row-order";
import { Indices, Vector } from "../linalg/vector";
import { dot, multiplyElements, scatterAdd, sum, weighted } from "../linalg/vector-math";
import { Factor } from "./factor";
import { Structure } from "./structure";

const ROUNDS = 10;
/** The multiplications that all rounds take for one row and one factor. */
const ROW_COST = 600.0;

/** Whether every factor has one effect, and the rounds cost less than a factorisation. */
export function backfittingPays(structure: Structure): bool {
  const factors = structure.factors;
  for (let f = 0; f < factors.length; f++) if (factors[f].size > 1) return false;
  return structure.crossing.work > (ROW_COST / 2) * structure.rows * factors.length;
}

/** Each term's relative variance, in the formula's order. `outcome` is in the sorted order of rows. */
export function backfitVariances(structure: Structure, basis: Basis, outcome: Vector): Vector {
  const variances = Vector.uninitialized(structure.factors.length);
  const mark = Arena.mark();
  const residual = outcome.clone();
  const fixed = new Projection(basis.matrix.columns);
  const terms: ScalarTerm[] = [];
  for (let f = 0; f < structure.factors.length; f++) terms.push(new ScalarTerm(structure.factors[f], structure));
  const unexplained = Vector.uninitialized(structure.rows);
  for (let round = 0; round < ROUNDS; round++) {
    unexplained.fill(1);
    for (let t = 0; t < terms.length; t++) terms[t].refit(residual, unexplained);
    basis.project(residual, basis.matrix.columns, fixed);
    let left = <f64>structure.rows;
    for (let t = 0; t < terms.length; t++) left -= terms[t].countDegrees(unexplained);
    for (let t = 0; t < terms.length; t++) terms[t].updateVariance(fixed.residualSquares / max(left, 1));
  }
  for (let t = 0; t < terms.length; t++) variances[structure.factors[t].placements[0].index] = terms[t].variance;
  Arena.release(mark);
  return variances;
}

class ScalarTerm {
  variance: f64;
  /** The variance at which a level's effect is as large as its sampling error. */
  private unit: f64;
  private degrees: f64 = 0;
  private codes: Indices;
  /** z, wz and wz² for each row. */
  private column: Vector;
  private weightedColumn: Vector;
  private squares: Vector;
  /** For each level: Σ wz², 1/(Σ wz² + 1/θ), b, and room for a sum. */
  private sizes: Vector;
  private gains: Vector;
  private effects: Vector;
  private sums: Vector;

  constructor(factor: Factor, structure: Structure) {
    const unit = <f64>factor.levels / structure.rows;
    const column = factor.columns[0];
    const weightedColumn = weighted(column, structure.weights);
    this.unit = unit;
    this.variance = 0.1 + unit;
    this.codes = sortedCodes(factor.codes, structure.order);
    this.column = column;
    this.weightedColumn = weightedColumn;
    this.squares = multiplyElements(Vector.uninitialized(column.length), weightedColumn, column);
    this.sizes = Vector.zeros(factor.levels);
    this.gains = Vector.uninitialized(factor.levels);
    this.effects = Vector.zeros(factor.levels);
    this.sums = Vector.uninitialized(factor.levels);
    scatterAdd(this.squares, this.codes, this.sizes);
  }

  /** Moves b to its best value, and multiplies `unexplained` by 1 less each row's leverage. */
  refit(residual: Vector, unexplained: Vector): void {
    const codes = this.codes;
    const gains = this.gains;
    const changes = this.sums.clear();
    for (let row = 0; row < codes.length; row++) changes[codes[row]] += this.weightedColumn[row] * residual[row];
    for (let level = 0; level < gains.length; level++) {
      gains[level] = 1 / (this.sizes[level] + 1 / this.variance);
      changes[level] = gains[level] * (changes[level] - this.effects[level] / this.variance);
      this.effects[level] += changes[level];
    }
    for (let row = 0; row < codes.length; row++) {
      residual[row] -= this.column[row] * changes[codes[row]];
      unexplained[row] *= 1 - this.squares[row] * gains[codes[row]];
    }
  }

  /** Σ d, from the product over all terms of 1 less the leverage. */
  countDegrees(unexplained: Vector): f64 {
    const codes = this.codes;
    const sums = this.sums.clear();
    for (let row = 0; row < codes.length; row++) {
      const square = this.squares[row];
      sums[codes[row]] += (square * unexplained[row]) / (1 - square * this.gains[codes[row]]);
    }
    for (let level = 0; level < sums.length; level++) sums[level] /= sums[level] + 1 / this.variance;
    this.degrees = sum(sums);
    return this.degrees;
  }

  /** A variance stays well off zero, so that the search starts inside its space. */
  updateVariance(residualVariance: f64): void {
    const variance = dot(this.effects, this.effects) / (residualVariance * this.degrees);
    if (isFinite(variance)) this.variance = min(max(variance, 0.01 * this.unit), 1e4);
  }
}
