/** Counts with the mean and the variance μ = e^η: ℓ = μ − yη + log y!. The negative binomials extend it. */
import { Vector } from "../linalg/vector";
import { dot } from "../linalg/vector-math";
import { logGamma } from "../math/gamma";
import { incompleteGamma } from "../math/incomplete";
import { add, mul, once, splat, sub } from "../math/lanes";
import { Simd } from "../math/simd";
import { drawPoisson } from "../random/counts";
import { Random } from "../random/random";
import { Expansion, Want } from "./expansion";
import { Family, Range } from "./family";
import { LARGEST_PREDICTOR, Log } from "./links/link";

/** log y! is computed once for each count below this. */
const SHARED_COUNTS = 256;

export class Poisson extends Family {
  protected logFactorials: Vector;

  constructor(weights: Vector, ranges: Range[] = []) {
    super(weights, new Log(), ranges);
    this.selfConcordant = true;
    this.logFactorials = Vector.zeros(weights.length);
  }

  @inline protected static meanAt(eta: v128): v128 {
    return once(Simd.expModerate(Simd.clamp(eta, -LARGEST_PREDICTOR, LARGEST_PREDICTOR)));
  }

  guess(out: Vector): void {
    const mean = this.average(this.outcome);
    for (let i = 0; i < out.length; i++) out[i] = 0.5 * (this.outcome[i] + mean) + 1e-10;
    this.link.apply(out);
  }

  openSide(row: i32): f64 {
    return this.outcome[row] === 0 ? -1 : 0;
  }

  variance(_row: i32, mean: f64): f64 {
    return mean;
  }

  cdf(_row: i32, mean: f64, value: f64): f64 {
    return value < 0 ? 0 : 1 - incompleteGamma(mean, floor(value) + 1);
  }

  draw(_row: i32, mean: f64, random: Random): f64 {
    return drawPoisson(random, mean);
  }

  before(_row: i32, value: f64): f64 {
    return ceil(value) - 1;
  }

  positiveShare(mean: f64): f64 {
    return -Math.expm1(-mean);
  }

  protected readOutcome(): void {
    const mark = Arena.mark();
    const known = Vector.zeros(SHARED_COUNTS);
    for (let i = 0; i < this.outcome.length; i++) {
      const count = this.outcome[i];
      const shared = count >= 0 && count < SHARED_COUNTS;
      if (shared && count > 1 && known[<i32>count] === 0) known[<i32>count] = logGamma(count + 1);
      this.logFactorials[i] = shared ? known[<i32>count] : logGamma(count + 1);
    }
    Arena.release(mark);
    this.cancellation = this.average(this.weights) * Math.sqrt(dot(this.logFactorials, this.logFactorials));
  }

  protected expand(into: Expansion, predictor: Vector, wanted: i32): void {
    const outcome = this.outcome;
    const weights = this.weights;
    const logFactorials = this.logFactorials;
    for (let i = 0, rows = predictor.length; i < rows; i += 2) {
      const y = outcome.pair(i);
      const weight = weights.pair(i);
      const eta = f64x2.pmin(predictor.pair(i), splat(LARGEST_PREDICTOR));
      const mean = Poisson.meanAt(eta);
      if (wanted & Want.Loss) into.loss.setPair(i, mul(weight, add(sub(mean, mul(y, eta)), logFactorials.pair(i))));
      if (wanted & Want.First) into.first.setPair(i, mul(weight, sub(mean, y)));
      if (wanted & Want.Higher) into.setHigher(i, mul(weight, mean), mul(weight, mean));
    }
  }
}
