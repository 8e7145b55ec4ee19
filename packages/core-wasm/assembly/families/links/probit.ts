/** The probit link: F is the standard normal's CDF. */
import { Vector } from "../../linalg/vector";
import { add, div, mul, neg, plus, reciprocal, splat, sub, times } from "../../math/lanes";
import { Simd } from "../../math/simd";
import { ProbabilityLink } from "./link";

/** Mills's ratio Φ(−x)/φ(x) times x + 4, in powers of (x − 4)/(x + 4): a Chebyshev fit on 0 ≤ x ≤ 37, exact to rounding. */
const MILLS = memory.data<f64>([
  1.8932190633084856, -1.5237709108199808, 0.9704095548675629, -0.4675409629986108, 0.1513917623135965,
  -0.018900450852773087, -0.008722295293648858, 0.004087855548474122, 0.00033424476919589885, -0.0005792682141669986,
  -4.7838398786672755e-6, 8.809031968687386e-5, 1.7969590136484835e-6, -1.4826394502737906e-5, -1.5753042430451426e-6,
  2.5354638561020123e-6, 6.681181705615174e-7, -3.6033914050277357e-7, -1.9151996839192342e-7, 1.790891152658097e-8,
  3.032635187711353e-8, 5.8208832182580504e-9,
]);
const MILLS_TERMS = 22;
const PEAK_DENSITY: f64 = 0.3989422804014327;
const NEWTON_STEPS = 4;

export class Probit extends ProbabilityLink {
  constructor() {
    super(-30, 30);
  }

  moveTo(x: v128): void {
    const size = f64x2.abs(x);
    const scale = reciprocal(plus(4, size));
    const t = mul(plus(-4, size), scale);
    const square = mul(t, t);
    let even = splat(0);
    let odd = splat(0);
    for (let k = MILLS_TERMS - 2; k >= 0; k -= 2) {
      even = Simd.multiplyAdd(even, square, Simd.constant(MILLS, k));
      odd = Simd.multiplyAdd(odd, square, Simd.constant(MILLS, k + 1));
    }
    const density = times(PEAK_DENSITY, Simd.expModerate(times(-0.5, mul(x, x))));
    const lesser = mul(mul(density, scale), Simd.multiplyAdd(odd, t, even));
    this.setTails(x, lesser, sub(splat(1), lesser));
    this.density = density;
    this.slope = neg(x);
    this.curvature = plus(-1, mul(x, x));
  }

  /** Newton's method on the log of the lesser tail p, from Pólya's approximation −√(−π/2 · log 4p(1 − p)). */
  apply(means: Vector): Vector {
    for (let i = 0; i < means.length; i += 2) {
      const mean = means.pair(i);
      const tail = f64x2.pmax(f64x2.pmin(mean, sub(splat(1), mean)), splat(1e-100));
      const spread = Simd.log(times(4, mul(tail, sub(splat(1), tail))));
      let x = neg(f64x2.sqrt(f64x2.abs(times(Math.PI / 2, spread))));
      for (let step = 0; step < NEWTON_STEPS; step++) {
        this.moveTo(x);
        x = add(x, mul(Simd.log(div(tail, this.lower)), div(this.lower, this.density)));
      }
      means.setPair(i, v128.bitselect(neg(x), x, f64x2.gt(mean, splat(0.5))));
    }
    return means;
  }
}
