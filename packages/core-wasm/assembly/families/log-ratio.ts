/** g(x) = log(1 + x)/x and its derivatives, for x ≥ 0. With them a negative binomial is smooth up to its Poisson limit. */
import { Simd } from "../math/simd";

/** Below this the closed forms of the derivatives cancel, and four terms of their series suffice. */
const SMALL: f64 = 1e-3;

export class LogRatio {
  /** With u = 1 + x as rounded, log u/(u − 1) is g at a point within rounding of x, and g is flat enough for that. */
  @inline static value(x: v128): v128 {
    const one = f64x2.splat(1);
    const u = f64x2.pmax(f64x2.add(x, one), f64x2.splat(1 + F64.EPSILON));
    return f64x2.div(Simd.logNormal(u), f64x2.sub(u, one));
  }

  /** g′ = (1/(1 + x) − g)/x, given `q` = 1/(1 + x). */
  @inline static slope(x: v128, q: v128, value: v128): v128 {
    return LogRatio.orSeries(f64x2.div(f64x2.sub(q, value), x), x, -1.0 / 2, 2.0 / 3, -3.0 / 4, 4.0 / 5);
  }

  /** g″ = −(1/(1 + x)² + 2g′)/x. */
  @inline static curvature(x: v128, q: v128, slope: v128): v128 {
    const closed = f64x2.div(Simd.multiplyAdd(q, q, f64x2.add(slope, slope)), f64x2.neg(x));
    return LogRatio.orSeries(closed, x, 2.0 / 3, -3.0 / 2, 12.0 / 5, -10.0 / 3);
  }

  @inline private static orSeries(closed: v128, x: v128, c0: f64, c1: f64, c2: f64, c3: f64): v128 {
    const high = Simd.multiplyAdd(f64x2.splat(c3), x, f64x2.splat(c2));
    const series = Simd.multiplyAdd(Simd.multiplyAdd(high, x, f64x2.splat(c1)), x, f64x2.splat(c0));
    return v128.bitselect(series, closed, f64x2.lt(x, f64x2.splat(SMALL)));
  }
}
