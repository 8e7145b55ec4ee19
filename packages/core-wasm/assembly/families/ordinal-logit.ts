/**
 * Proportional odds, for one exponential a row. Between the thresholds t₋ and t₊ the probability is
 * F(t₊ − η)(1 − F(t₋ − η))(1 − e^(t₋ − t₊)): two logistic terms, and one that is free of η.
 */
import { Vector } from "../linalg/vector";
import { add, div, mul, neg, once, plus, reciprocal, sub } from "../math/lanes";
import { Simd } from "../math/simd";
import { Expansion, Want } from "./expansion";
import { Logit } from "./links/logit";
import { Ordinal } from "./ordinal";

/** Within these sizes no product overflows, and a row beyond is so far from every threshold that its loss is linear. */
const LARGEST_THRESHOLD: f64 = 60;
const LARGEST_PREDICTOR: f64 = 360;

export class LogitOrdinal extends Ordinal {
  /** For each category: e^t₋, e^−t₊, 1 − e^(t₋ − t₊), and the derivative of the last one's log in t₊. */
  private below: Vector;
  private above: Vector;
  private spans: Vector;
  private spanSlopes: Vector;
  private moderate: bool = true;

  constructor(weights: Vector, categories: i32) {
    super(weights, new Logit(), categories);
    this.selfConcordant = true;
    this.below = Vector.zeros(categories);
    this.above = Vector.zeros(categories);
    this.spans = Vector.zeros(categories);
    this.spanSlopes = Vector.zeros(categories);
  }

  protected refresh(): void {
    super.refresh();
    const bounds = this.bounds;
    this.moderate = max(-bounds[1], bounds[bounds.length - 2]) < LARGEST_THRESHOLD;
    for (let k = 0; k < this.spans.length; k++) {
      this.below[k] = Math.exp(bounds[k]);
      this.above[k] = Math.exp(-bounds[k + 1]);
      this.spans[k] = max(-Math.expm1(bounds[k] - bounds[k + 1]), 1e-100);
      this.spanSlopes[k] = (this.below[k] * this.above[k]) / this.spans[k];
    }
  }

  /** With F and f at each bound: ℓ′ = 1 − F₊ − F₋, ℓ″ = f₊ + f₋, and a bound moves ℓ′ by −f and ℓ″ by f(1 − 2F). */
  protected expand(into: Expansion, predictor: Vector, wanted: i32): void {
    if (!this.moderate) {
      super.expand(into, predictor, wanted);
      return;
    }
    this.clearColumns(into, wanted);
    for (let i = 0, rows = predictor.length; i < rows; i += 2) {
      const weight = this.weights.pair(i);
      const eta = predictor.pair(i);
      const bounded = Simd.clamp(eta, -LARGEST_PREDICTOR, LARGEST_PREDICTOR);
      const odds = Simd.expModerate(bounded);
      const lowOdds = div(this.ofCategories(this.below, i), odds);
      const highOdds = mul(this.ofCategories(this.above, i), odds);
      const p = once(reciprocal(mul(plus(1, lowOdds), plus(1, highOdds))));
      const overLow = mul(p, plus(1, highOdds));
      const underHigh = mul(p, plus(1, lowOdds));
      const underLow = mul(lowOdds, overLow);
      const overHigh = mul(highOdds, underHigh);
      const first = once(mul(weight, sub(overHigh, underLow)));
      if (wanted & Want.Loss) {
        const logarithm = Simd.logNormal(mul(p, this.ofCategories(this.spans, i)));
        into.loss.setPair(i, sub(mul(first, sub(eta, bounded)), mul(weight, logarithm)));
      }
      if (wanted & Want.First) into.first.setPair(i, first);
      if (wanted & Want.Gradient) {
        const slope = this.ofCategories(this.spanSlopes, i);
        this.scatter(into.lossBy, i, mul(weight, add(underLow, slope)), neg(mul(weight, add(overHigh, slope))));
      }
      if (!(wanted & (Want.Higher | Want.Mixed))) continue;
      const low = mul(weight, mul(underLow, overLow));
      const high = mul(weight, mul(underHigh, overHigh));
      const lowBy = mul(low, sub(overLow, underLow));
      const highBy = mul(high, sub(overHigh, underHigh));
      if (wanted & Want.Higher) into.setHigher(i, add(low, high), neg(add(lowBy, highBy)));
      if (wanted & Want.Mixed) {
        const slope = this.ofCategories(this.spanSlopes, i);
        this.scatter(into.firstBy, i, neg(low), neg(high));
        this.scatter(into.secondBy, i, lowBy, highBy);
        into.hessianRows.setPair(i, neg(mul(weight, mul(slope, plus(1, slope)))));
      }
    }
  }
}
