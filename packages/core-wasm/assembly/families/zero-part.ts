/**
 * A family with its own model for zeros, whose log odds are ζ = Zγ. The parameters are the base family's, and then γ.
 * Extra zeros come on top of the base's own; behind a hurdle, the base is taken without zero. With ℓ₀ the base's loss
 * of a zero, a row's loss is the sum of:
 *
 * - the logistic loss, at ζ, of whether it is zero;
 * - if it is positive, the base's loss;
 * - G(u) = −log(1 + e⁻ᵘ) at u = ℓ₀ + ζ, if it is zero and zeros are extra;
 * - G(u) = log(1 − e⁻ᵘ) at u = ℓ₀, if it is a positive count behind a hurdle.
 */
import { Matrix } from "../linalg/matrix";
import { addCrossProduct } from "../linalg/products";
import { Indices, Vector } from "../linalg/vector";
import { addScaled, dot, multiplyElements, pick, scale, scatterAdd, sum } from "../linalg/vector-math";
import { Random } from "../random/random";
import { LogitBinomial } from "./binomial";
import { Expansion, paddedMatrix, Want } from "./expansion";
import { Family, Range } from "./family";
import { Subset, ZeroTerms } from "./zero-terms";

/** Where a smaller share of the base's draws is positive, a positive one is found from the CDF. */
const RARELY_POSITIVE: f64 = 0.05;

export abstract class FamilyMaker {
  /** A new base family, for rows of these weights. */
  abstract make(weights: Vector): Family;
}

export class ZeroPart extends Family {
  /** The base's number of parameters, which is 0 or 1. */
  private shared: i32;
  /** Each row's ζ. */
  private logOdds: Vector;
  /** Whether each row is zero, and the logistic loss of that, at weight 1. */
  private binary: LogitBinomial;
  private ofBinary: Expansion;
  private positive!: Subset;
  /** The rows that have a term G, each with an outcome of 0 and a weight of 1. */
  private atZero!: Subset;

  /** `base` is over the same rows. The matrix is Z, and must be padded. */
  constructor(
    private base: Family,
    private maker: FamilyMaker,
    private matrix: Matrix,
    private hurdle: bool,
  ) {
    super(base.weights, base.link, base.ranges.concat(new Array<Range>(matrix.columns)));
    const rows = matrix.rows;
    this.shared = base.ranges.length;
    this.logOdds = Vector.zeros(rows);
    this.binary = new LogitBinomial(Vector.zeros(rows).fill(1));
    this.ofBinary = new Expansion(rows, 0, Want.Loss | Want.First | Want.Higher);
    this.logConcave = this.selfConcordant = base.before(0, 1) === 1;
  }

  setParameters(values: Vector): void {
    this.parameters.copyFrom(values);
    this.spread();
    if (this.prepared) this.refresh();
  }

  /** A zero says little of η, so it takes the mean of the others' guesses. */
  guess(out: Vector): void {
    const mark = Arena.mark();
    const positive = this.positive;
    const guesses = Vector.zeros(positive.rows.length);
    positive.family.guess(guesses);
    out.fill(sum(guesses) / max(guesses.length, 1));
    for (let i = 0; i < guesses.length; i++) out[positive.rows[i]] = guesses[i];
    Arena.release(mark);
  }

  start(predictor: Vector, share: f64): void {
    const mark = Arena.mark();
    const family = this.positive.family;
    if (family.outcome.length) family.start(this.positive.predictor(predictor), share);
    this.parameters.slice(0, this.shared).copyFrom(family.parameters);
    Arena.release(mark);
    this.setParameters(this.parameters);
  }

  /** Behind a hurdle the least count is 1, and a zero lets η go anywhere. */
  openSide(row: i32): f64 {
    return this.counted && this.outcome[row] <= <f64>this.hurdle ? -1 : 0;
  }

  withoutExtraZeros(): Family | null {
    if (this.hurdle) return null;
    const family = this.maker.make(this.weights);
    family.outcome.copyFrom(this.outcome);
    return family;
  }

  /** Makes the columns of Z orthogonal, with a mean square of 1, by Gram and Schmidt's method. */
  standardize(): Matrix {
    const change = Matrix.identity(this.parameters.length);
    const matrix = this.matrix;
    const rows = <f64>matrix.rows;
    for (let j = 0; j < matrix.columns; j++) {
      const column = matrix.column(j);
      const combination = change.column(this.shared + j);
      for (let k = 0; k < j; k++) {
        const overlap = dot(column, matrix.column(k)) / rows;
        addScaled(column, -overlap, matrix.column(k));
        addScaled(combination, -overlap, change.column(this.shared + k));
      }
      const factor = Math.sqrt(rows / dot(column, column));
      scale(column, factor);
      scale(combination, factor);
    }
    return change;
  }

  locate(predictor: Vector): Vector {
    return this.base.locate(predictor);
  }

  mean(row: i32, location: f64): f64 {
    return this.baseShare(row, location) * this.base.mean(row, location);
  }

  variance(row: i32, location: f64): f64 {
    const share = this.baseShare(row, location);
    const mean = this.base.mean(row, location);
    return max(share * (this.base.variance(row, location) + (1 - share) * mean * mean), 0);
  }

  cdf(row: i32, location: f64, value: f64): f64 {
    if (value < 0) return 0;
    const tail = value === 0 ? this.base.positiveShare(location) : 1 - this.base.cdf(row, location, value);
    return max(1 - this.baseShare(row, location) * tail, this.chance(row));
  }

  draw(row: i32, location: f64, random: Random): f64 {
    if (random.uniform() < this.chance(row)) return 0;
    const positive = this.hurdle ? this.base.positiveShare(location) : 1;
    if (positive < RARELY_POSITIVE) return this.countWithTail(row, location, positive * random.uniform());
    let value = this.base.draw(row, location, random);
    while (this.hurdle && value === 0) value = this.base.draw(row, location, random);
    return value;
  }

  before(row: i32, value: f64): f64 {
    return value === 0 ? -1 : this.base.before(row, value);
  }

  /** γ starts where every row has the observed share of zeros, or half of that if they are extra. */
  protected readOutcome(): void {
    const outcome = this.outcome;
    for (let i = 0; i < outcome.length; i++) this.binary.outcome[i] = <f64>(outcome[i] === 0);
    this.binary.prepare();
    const positive = this.rowsWith(false);
    const family = this.maker.make(pick(Vector.zeros(positive.length), this.weights, positive));
    pick(family.outcome, outcome, positive);
    family.prepare();
    this.positive = new Subset(positive, family);
    const corrected = !this.counted ? Indices.zeros(0) : this.hurdle ? positive : this.rowsWith(true);
    this.atZero = new Subset(corrected, this.maker.make(Vector.zeros(corrected.length).fill(1)));
    if (corrected.length) this.atZero.family.prepare();
    this.unit = positive.length ? family.unit : 1;
    const share = min(max(this.average(this.binary.outcome), 0.01), 0.99) * (this.hurdle ? 1 : 0.5);
    this.parameters.slice(0, this.shared).copyFrom(family.parameters);
    for (let j = 0; j < this.matrix.columns; j++) {
      const column = this.matrix.column(j);
      this.parameters[this.shared + j] = (Math.log(share / (1 - share)) * sum(column)) / dot(column, column);
    }
    this.spread();
  }

  protected refresh(): void {
    this.positive.family.setParameters(this.base.parameters);
    this.atZero.family.setParameters(this.base.parameters);
    this.cancellation = this.positive.family.cancellation;
    this.binary.evaluate(this.ofBinary, this.logOdds);
  }

  protected expand(into: Expansion, predictor: Vector, wanted: i32): void {
    const mark = Arena.mark();
    const ofPositive = new Expansion(this.positive.rows.length, this.shared, wanted);
    this.positive.family.evaluate(ofPositive, this.positive.predictor(predictor));
    const terms = new ZeroTerms(this.atZero, predictor, this.hurdle ? null : this.logOdds, this.weights, wanted);
    if (wanted & Want.Loss) multiplyElements(into.loss, this.ofBinary.loss, this.weights);
    if (wanted & Want.Loss) this.gather(into.loss, ofPositive.loss, terms.loss);
    if (wanted & Want.First) this.gather(into.first.clear(), ofPositive.first, terms.first);
    if (wanted & Want.Higher) {
      this.gather(into.second.clear(), ofPositive.second, terms.second);
      this.gather(into.third.clear(), ofPositive.third, terms.third);
    }
    if (wanted & Want.Gradient) {
      if (this.shared) this.gather(into.lossBy.column(0).clear(), ofPositive.lossBy.column(0), terms.lossBy.column(0));
      this.throughMatrix(into.lossBy, this.byLogOdds(this.ofBinary.first, terms.outer.first));
    }
    if (wanted & Want.Mixed) this.setMixed(into, ofPositive, terms);
    Arena.release(mark);
  }

  protected sumHessian(_into: Expansion): void {}

  private setMixed(into: Expansion, ofPositive: Expansion, terms: ZeroTerms): void {
    const hessian = into.hessian.clear();
    const count = this.matrix.columns;
    this.throughMatrix(into.firstBy, this.byLogOdds(null, terms.firstByOdds));
    this.throughMatrix(into.secondBy, this.byLogOdds(null, terms.secondByOdds));
    const weighted = paddedMatrix(this.matrix.rows, hessian.columns);
    this.throughMatrix(weighted, this.byLogOdds(this.ofBinary.second, terms.outer.second));
    const amongOdds = hessian.block(this.shared, this.shared, count, count);
    addCrossProduct(amongOdds, this.matrix, weighted.block(0, this.shared, weighted.rows, count));
    if (!this.shared) return;
    this.gather(into.firstBy.column(0).clear(), ofPositive.firstBy.column(0), terms.firstBy.column(0));
    this.gather(into.secondBy.column(0).clear(), ofPositive.secondBy.column(0), terms.secondBy.column(0));
    const both = this.byLogOdds(null, terms.lossByBoth);
    hessian.set(0, 0, ofPositive.hessian.at(0, 0) + sum(terms.hessianRows));
    for (let j = 0; j < count; j++) hessian.set(0, j + 1, dot(both, this.matrix.column(j)));
    hessian.mirrorUpper();
  }

  private gather(out: Vector, ofPositive: Vector, ofTerms: Vector): void {
    scatterAdd(ofPositive, this.positive.rows, out);
    scatterAdd(ofTerms, this.atZero.rows, out);
  }

  /** A new vector of each row's derivative in ζ: that of the logistic loss, if any, and that of G if zeros are extra. */
  private byLogOdds(ofBinary: Vector | null, ofTerms: Vector): Vector {
    const rows = Vector.zeros(this.matrix.rows);
    if (ofBinary) multiplyElements(rows, ofBinary, this.weights);
    if (!this.hurdle) scatterAdd(ofTerms, this.atZero.rows, rows);
    return rows;
  }

  /** Sets the columns for γ from a derivative in ζ. */
  private throughMatrix(columns: Matrix, byLogOdds: Vector): void {
    for (let j = 0; j < this.matrix.columns; j++) {
      multiplyElements(columns.column(this.shared + j), byLogOdds, this.matrix.column(j));
    }
  }

  /** Hands the base its parameters, and each row its ζ. */
  private spread(): void {
    const mark = Arena.mark();
    this.base.setParameters(this.parameters.slice(0, this.shared));
    this.logOdds.clear();
    for (let j = 0; j < this.matrix.columns; j++) {
      addScaled(this.logOdds, this.parameters[this.shared + j], this.matrix.column(j));
    }
    Arena.release(mark);
  }

  /** Whether the base has zeros of its own. */
  private get counted(): bool {
    return this.base.before(0, 1) === 0;
  }

  private rowsWith(zero: bool): Indices {
    const rows = Indices.uninitialized(this.outcome.length);
    let count = 0;
    for (let i = 0; i < rows.length; i++) if ((this.outcome[i] === 0) === zero) rows[count++] = i;
    return rows.slice(0, count);
  }

  /** The probability that ζ gives. */
  private chance(row: i32): f64 {
    return 1 / (1 + Math.exp(-this.logOdds[row]));
  }

  /** The factor on the base's probabilities of positive outcomes. */
  private baseShare(row: i32, location: f64): f64 {
    const positive = this.hurdle ? max(this.base.positiveShare(location), 1e-300) : 1;
    return 1 / ((1 + Math.exp(this.logOdds[row])) * positive);
  }

  /** The least positive count that the base exceeds with no more than this probability, by doubling and bisection. */
  private countWithTail(row: i32, location: f64, tail: f64): f64 {
    const level = 1 - max(tail, 1e-14);
    let low = 0.0;
    let high = 1.0;
    for (; high < 1e15 && this.base.cdf(row, location, high) < level; high *= 2) low = high;
    while (high - low > 1) {
      const middle = floor(0.5 * (low + high));
      if (this.base.cdf(row, location, middle) < level) low = middle;
      else high = middle;
    }
    return high;
  }
}
