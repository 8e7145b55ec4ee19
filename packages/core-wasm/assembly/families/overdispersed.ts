/** What the two negative binomials share: a Poisson count whose mean is gamma, with the variance μ(1 + x). */
import { Vector } from "../linalg/vector";
import { incompleteBeta } from "../math/incomplete";
import { drawNegativeBinomial } from "../random/counts";
import { Random } from "../random/random";
import { Range } from "./family";
import { Poisson } from "./poisson";

/** Below this x, the Poisson's CDF is nearer than the incomplete beta can be computed. */
const NEGLIGIBLE_EXCESS: f64 = 1e-7;

export abstract class Overdispersed extends Poisson {
  /** The one parameter is 0 at the Poisson limit. */
  constructor(weights: Vector) {
    super(weights, [Range.Vanishing]);
  }

  /** x */
  protected abstract excess(mean: f64): f64;

  variance(_row: i32, mean: f64): f64 {
    return mean * (1 + this.excess(mean));
  }

  cdf(row: i32, mean: f64, value: f64): f64 {
    const x = this.excess(mean);
    if (value < 0 || x < NEGLIGIBLE_EXCESS) return super.cdf(row, mean, value);
    return incompleteBeta(1 / (1 + x), mean / x, floor(value) + 1);
  }

  draw(_row: i32, mean: f64, random: Random): f64 {
    return drawNegativeBinomial(random, mean, mean / this.excess(mean));
  }

  positiveShare(mean: f64): f64 {
    const x = this.excess(mean);
    return super.positiveShare(x > 0 ? (mean * Math.log1p(x)) / x : mean);
  }
}
