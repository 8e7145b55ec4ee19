/**
 * Ordered categories, from 0, with P(y ≤ k) = F(tₖ − η). The parameters are the thresholds t. A row's probability is
 * p = F(t₊ − η) − F(t₋ − η), between the thresholds on either side of its category.
 */

import { Matrix } from "../linalg/matrix";
import { Indices, Vector } from "../linalg/vector";
import { scatterAdd, sum } from "../linalg/vector-math";
import { add, firstLane, mul, neg, once, plus, reciprocal, splat, sub, times } from "../math/lanes";
import { Simd } from "../math/simd";
import { Random } from "../random/random";
import { Expansion, Want } from "./expansion";
import { Family, Range } from "./family";
import { ProbabilityLink } from "./links/link";

/** Beyond this size, η would round away the gaps between thresholds. */
const FARTHEST: f64 = 1e6;

export class Ordinal extends Family {
  /** The outcome, padded to a whole pair. */
  protected categories: Indices;
  /** The thresholds, between −∞ and ∞. */
  protected bounds: Vector;

  constructor(
    weights: Vector,
    private inverse: ProbabilityLink,
    categories: i32,
  ) {
    super(weights, inverse, new Array<Range>(categories - 1).fill(Range.Increasing, 1));
    this.absorbsIntercept = true;
    this.categories = Indices.zeros(weights.length + 1);
    this.bounds = Vector.zeros(categories + 1);
    this.bounds[0] = -Infinity;
    this.bounds[categories] = Infinity;
  }

  /** Halfway from 0 to the middle of the row's category. */
  guess(out: Vector): void {
    for (let i = 0; i < out.length; i++) {
      const lower = this.bounds[this.categories[i]];
      const upper = this.bounds[this.categories[i] + 1];
      out[i] = 0.25 * (isFinite(lower) ? lower : upper - 2) + 0.25 * (isFinite(upper) ? upper : lower + 2);
    }
  }

  openSide(row: i32): f64 {
    return <f64>(<i32>(this.categories[row] === this.parameters.length) - <i32>(this.categories[row] === 0));
  }

  locate(predictor: Vector): Vector {
    return predictor;
  }

  /** The expected category, Σ P(y > k). */
  mean(_row: i32, eta: f64): f64 {
    let mean = 0.0;
    for (let k = 0; k < this.parameters.length; k++) mean += firstLane(this.at(k, eta).upper);
    return mean;
  }

  /** E y² is Σ (2k + 1) P(y > k). */
  variance(row: i32, eta: f64): f64 {
    const mean = this.mean(row, eta);
    let squares = 0.0;
    for (let k = 0; k < this.parameters.length; k++) squares += (2 * k + 1) * firstLane(this.at(k, eta).upper);
    return max(squares - mean * mean, 0);
  }

  cdf(_row: i32, eta: f64, value: f64): f64 {
    if (!(value >= 0 && value < this.parameters.length)) return <f64>(value >= 0);
    return firstLane(this.at(<i32>value, eta).lower);
  }

  draw(_row: i32, eta: f64, random: Random): f64 {
    const u = random.uniform();
    let category = 0;
    while (category < this.parameters.length && u > firstLane(this.at(category, eta).lower)) category++;
    return category;
  }

  before(_row: i32, value: f64): f64 {
    return ceil(value) - 1;
  }

  /** The thresholds give each category its share of the rows, and a little more, so that they differ. */
  protected readOutcome(): void {
    const count = this.parameters.length;
    const frequencies = Vector.zeros(count + 1).fill(0.01);
    for (let i = 0; i < this.outcome.length; i++) {
      this.categories[i] = min(max(<i32>this.outcome[i], 0), count);
      frequencies[this.categories[i]] += this.weights[i];
    }
    for (let k = 0; k < count; k++) frequencies[k + 1] += frequencies[k];
    for (let k = 0; k < count; k++) this.parameters[k] = frequencies[k] / frequencies[count];
    this.link.apply(this.parameters);
  }

  protected refresh(): void {
    for (let k = 0; k < this.parameters.length; k++) this.bounds[k + 1] = this.parameters[k];
  }

  /**
   * Let a = ±f/p at each bound, and let p₁, p₂ and p₃ be the sums of a, af′/f and af″/f over both. Then ℓ′ = p₁,
   * ℓ″ = p₁² − p₂ and ℓ‴ = p₃ − 3p₁p₂ + 2p₁³. Where both bounds are past the link's, the loss goes on in a straight line.
   */
  protected expand(into: Expansion, predictor: Vector, wanted: i32): void {
    const link = this.inverse;
    const bounds = this.bounds;
    this.clearColumns(into, wanted);
    for (let i = 0, rows = predictor.length; i < rows; i += 2) {
      const weight = this.weights.pair(i);
      const eta = Simd.clamp(predictor.pair(i), -FARTHEST, FARTHEST);
      const low = sub(this.ofCategories(bounds, i), eta);
      const high = sub(this.ofCategories(bounds, i, 1), eta);
      const above = f64x2.pmax(plus(0.5 - link.most, low), splat(0));
      const beyond = add(above, f64x2.pmin(plus(-0.5 - link.least, high), splat(0)));
      link.moveTo(link.bounded(sub(low, beyond)));
      const under = link.lower;
      const over = link.upper;
      const lowDensity = link.density;
      const lowSlope = link.slope;
      const lowCurvature = link.curvature;
      link.moveTo(link.bounded(sub(high, beyond)));
      const between = v128.bitselect(sub(link.lower, under), sub(over, link.upper), f64x2.lt(under, splat(0.5)));
      const p = f64x2.pmax(between, splat(1e-300));
      const scale = reciprocal(p);
      const a = neg(mul(lowDensity, scale));
      const b = mul(link.density, scale);
      const p1 = once(add(a, b));
      if (wanted & Want.Loss) into.loss.setPair(i, neg(mul(weight, add(Simd.logNormal(p), mul(p1, beyond)))));
      if (wanted & Want.First) into.first.setPair(i, mul(weight, p1));
      const p2 = add(mul(a, lowSlope), mul(b, link.slope));
      if (wanted & Want.Higher) {
        const second = sub(mul(p1, p1), p2);
        const p3 = add(mul(a, lowCurvature), mul(b, link.curvature));
        into.setHigher(i, mul(weight, second), mul(weight, add(p3, mul(p1, sub(times(2, second), p2)))));
      }
      const heavyLow = mul(weight, a);
      const heavyHigh = mul(weight, b);
      if (wanted & Want.Gradient) this.scatter(into.lossBy, i, neg(heavyLow), neg(heavyHigh));
      if (!(wanted & Want.Mixed)) continue;
      // A bound moves p₁ by a(f′/f − p₁), and p₂ by a(f″/f − p₂).
      const lowFirst = mul(heavyLow, sub(lowSlope, p1));
      const highFirst = mul(heavyHigh, sub(link.slope, p1));
      const lowSecond = sub(mul(times(2, p1), lowFirst), mul(heavyLow, sub(lowCurvature, p2)));
      const highSecond = sub(mul(times(2, p1), highFirst), mul(heavyHigh, sub(link.curvature, p2)));
      this.scatter(into.firstBy, i, lowFirst, highFirst);
      this.scatter(into.secondBy, i, lowSecond, highSecond);
      into.hessianRows.setPair(i, mul(heavyLow, b));
    }
  }

  /** A row has derivatives in two thresholds only. */
  protected clearColumns(into: Expansion, wanted: i32): void {
    if (wanted & Want.Gradient) into.lossBy.clear();
    if (!(wanted & Want.Mixed)) return;
    into.firstBy.clear();
    into.secondBy.clear();
  }

  /** Two rows' entries of a vector that has one for each category. */
  @inline protected ofCategories(values: Vector, i: i32, after: i32 = 0): v128 {
    return f64x2(values[this.categories[i] + after], values[this.categories[i + 1] + after]);
  }

  /**
   * `hessianRows` has each row's ∂²ℓ/∂t₋∂t₊. Moving η and all thresholds alike changes nothing, so each column of the
   * Hessian sums to −Σ ∂ℓ′/∂t, and that gives the diagonal.
   */
  protected sumHessian(into: Expansion): void {
    const hessian = into.hessian.clear();
    const count = this.parameters.length;
    const mark = Arena.mark();
    const sums = Vector.zeros(count + 1);
    scatterAdd(into.hessianRows, this.categories.slice(0, into.hessianRows.length), sums);
    for (let k = 1; k < count; k++) hessian.set(k - 1, k, sums[k]);
    Arena.release(mark);
    hessian.mirrorUpper();
    for (let k = 0; k < count; k++) hessian.set(k, k, -sum(into.firstBy.column(k)) - sum(hessian.column(k)));
  }

  /**
   * Puts two rows' values for their lower and upper bounds in the columns of those thresholds. A category at either end
   * writes its one value twice, as a branch on the category would often be mispredicted.
   */
  @inline protected scatter(columns: Matrix, i: i32, low: v128, high: v128): void {
    const count = columns.columns;
    const outcome = this.outcome.pair(i);
    const lower = v128.bitselect(high, low, f64x2.eq(outcome, splat(0)));
    const upper = v128.bitselect(low, high, f64x2.eq(outcome, splat(count)));
    const first = this.categories[i];
    const second = this.categories[i + 1];
    columns.set(i, first - <i32>(first > 0), firstLane(lower));
    columns.set(i, first - <i32>(first === count), firstLane(upper));
    if (i + 1 === columns.rows) return;
    columns.set(i + 1, second - <i32>(second > 0), f64x2.extract_lane(lower, 1));
    columns.set(i + 1, second - <i32>(second === count), f64x2.extract_lane(upper, 1));
  }

  private at(threshold: i32, eta: f64): ProbabilityLink {
    this.inverse.moveTo(this.inverse.bounded(splat(this.parameters[threshold] - eta)));
    return this.inverse;
  }
}
