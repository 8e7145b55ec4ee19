/**
 * A positive amount with mean e^η and shape κ, so that its SD is the mean over √κ. The parameter is κ. With
 * d = log y − η, ℓ = κ(eᵈ − 1 − d) + log y + c(κ), where c = log Γ(κ) + κ − κ log κ.
 */
import { Vector } from "../linalg/vector";
import { logInto } from "../math/elementwise";
import { stirlingRemainder } from "../math/gamma";
import { incompleteGamma } from "../math/incomplete";
import { add, firstLane, mul, neg, once, plus, splat, sub, times } from "../math/lanes";
import { Polygamma } from "../math/polygamma";
import { Simd } from "../math/simd";
import { drawGamma } from "../random/continuous";
import { Random } from "../random/random";
import { Expansion, Want } from "./expansion";
import { Family, Range } from "./family";
import { LARGEST_PREDICTOR, Log } from "./links/link";

/** From here on the terms of c would cancel, and Stirling's series takes over. */
const LARGE_SHAPE: f64 = 1000;

export class Gamma extends Family {
  private logOutcome: Vector;
  /** c, c′ and c″. */
  private constant: f64 = 0;
  private constantBy: f64 = 0;
  private constantTwiceBy: f64 = 0;
  private ofShape: Polygamma = new Polygamma();

  constructor(weights: Vector) {
    super(weights, new Log(), [Range.Positive]);
    this.selfConcordant = true;
    this.logOutcome = Vector.zeros(weights.length);
  }

  guess(out: Vector): void {
    out.copyFrom(this.logOutcome);
  }

  /** The shape's estimate has log κ − ψ(κ) = s, the mean of eᵈ − 1 − d. This approximates it within 1.5%. */
  start(predictor: Vector, share: f64): void {
    const mark = Arena.mark();
    const gaps = Vector.uninitialized(predictor.length);
    for (let i = 0; i < gaps.length; i += 2) {
      const d = sub(this.logOutcome.pair(i), predictor.pair(i));
      gaps.setPair(i, sub(Simd.expm1(d), d));
    }
    const s = max(share * this.average(gaps), 1e-20);
    Arena.release(mark);
    this.setDispersion((3 - s + Math.sqrt((s - 3) * (s - 3) + 24 * s)) / (12 * s));
  }

  variance(_row: i32, mean: f64): f64 {
    return (mean * mean) / this.parameters[0];
  }

  cdf(_row: i32, mean: f64, value: f64): f64 {
    return incompleteGamma((this.parameters[0] * value) / mean, this.parameters[0]);
  }

  /** A draw that rounds to 0 is moved just above. */
  draw(_row: i32, mean: f64, random: Random): f64 {
    return max((mean * drawGamma(random, this.parameters[0])) / this.parameters[0], 1e-300);
  }

  protected readOutcome(): void {
    const mark = Arena.mark();
    logInto(this.logOutcome, this.outcome);
    this.start(Vector.zeros(this.outcome.length).fill(Math.log(this.average(this.outcome))), 1);
    Arena.release(mark);
  }

  protected refresh(): void {
    const shape = this.parameters[0];
    const r = 1 / shape;
    if (shape < LARGE_SHAPE) {
      this.ofShape.moveTo(splat(shape), true);
      this.constant = firstLane(this.ofShape.logGamma) + shape - shape * Math.log(shape);
      this.constantBy = firstLane(this.ofShape.digamma) - Math.log(shape);
      this.constantTwiceBy = firstLane(this.ofShape.trigamma) - r;
    } else {
      this.constant = 0.5 * Math.log(2 * Math.PI * r) + stirlingRemainder(shape);
      this.constantBy = -r * (0.5 + r * (1.0 / 12 - (r * r) / 120));
      this.constantTwiceBy = r * r * (0.5 + r * (1.0 / 6 - (r * r) / 30));
    }
    this.cancellation = shape * Math.sqrt(<f64>this.outcome.length);
  }

  protected expand(into: Expansion, predictor: Vector, wanted: i32): void {
    const shape = this.parameters[0];
    const weights = this.weights;
    const logOutcome = this.logOutcome;
    for (let i = 0, rows = predictor.length; i < rows; i += 2) {
      const weight = weights.pair(i);
      const d = f64x2.pmin(sub(logOutcome.pair(i), predictor.pair(i)), splat(LARGEST_PREDICTOR));
      const ratio = once(Simd.expModerate(f64x2.pmax(d, splat(-LARGEST_PREDICTOR))));
      const gap = sub(plus(-1, ratio), d);
      const firstBy = mul(weight, sub(splat(1), ratio));
      const secondBy = mul(weight, ratio);
      if (wanted & Want.Loss) {
        into.loss.setPair(i, mul(weight, add(times(shape, gap), plus(this.constant, logOutcome.pair(i)))));
      }
      if (wanted & Want.First) into.first.setPair(i, times(shape, firstBy));
      if (wanted & Want.Higher) into.setHigher(i, times(shape, secondBy), neg(times(shape, secondBy)));
      if (wanted & Want.Gradient) into.setGradient(i, mul(weight, plus(this.constantBy, gap)));
      if (wanted & Want.Mixed) into.setMixed(i, firstBy, secondBy, times(this.constantTwiceBy, weight));
    }
  }
}
