/** The complementary log-log link: F(x) = 1 − exp(−eˣ), with f = eˣ(1 − F). */
import { Vector } from "../../linalg/vector";
import { mul, neg, splat, sub } from "../../math/lanes";
import { Simd } from "../../math/simd";
import { LARGEST_PREDICTOR, ProbabilityLink } from "./link";

export class Cloglog extends ProbabilityLink {
  constructor() {
    super(-LARGEST_PREDICTOR, 6);
  }

  moveTo(x: v128): void {
    const hazard = Simd.expModerate(x);
    const slope = sub(splat(1), hazard);
    this.lower = neg(Simd.expm1(neg(hazard)));
    this.upper = Simd.expModerate(neg(hazard));
    this.density = mul(hazard, this.upper);
    this.slope = slope;
    this.curvature = sub(mul(slope, slope), hazard);
  }

  apply(means: Vector): Vector {
    for (let i = 0; i < means.length; i += 2) {
      const hazard = neg(Simd.log1p(neg(means.pair(i))));
      means.setPair(i, Simd.log(Simd.clamp(hazard, 1e-100, 230)));
    }
    return means;
  }
}
