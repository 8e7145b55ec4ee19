/** The logit link: F(x) = 1/(1 + e⁻ˣ), with f = F(1 − F). */
import { Vector } from "../../linalg/vector";
import { div, mul, neg, plus, reciprocal, splat, sub, times } from "../../math/lanes";
import { Simd } from "../../math/simd";
import { LARGEST_PREDICTOR, ProbabilityLink } from "./link";

export class Logit extends ProbabilityLink {
  constructor() {
    super(-LARGEST_PREDICTOR, LARGEST_PREDICTOR);
  }

  /** e^−|x|, the odds of the lesser tail, which cannot overflow. */
  @inline static lesserOdds(x: v128): v128 {
    return Simd.expModerate(neg(f64x2.pmin(f64x2.abs(x), splat(LARGEST_PREDICTOR))));
  }

  moveTo(x: v128): void {
    const odds = Logit.lesserOdds(x);
    const greater = reciprocal(plus(1, odds));
    const lesser = mul(odds, greater);
    this.setTails(x, lesser, greater);
    this.density = mul(lesser, greater);
    this.slope = sub(this.upper, this.lower);
    this.curvature = plus(1, times(-6, this.density));
  }

  apply(means: Vector): Vector {
    for (let i = 0; i < means.length; i += 2) {
      const mean = means.pair(i);
      means.setPair(i, Simd.log(div(plus(1e-100, mean), plus(1e-100, sub(splat(1), mean)))));
    }
    return means;
  }
}
