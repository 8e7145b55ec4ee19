/**
 * log Γ and its first three derivatives at two points, 1e-100 < x < 1e30, each to about 1e-14 of its size or of 1. With
 * z = x + 8 and P = x (x + 1) … (x + 7), log Γ(x) = log Γ(z) − log P, by Stirling's series at z.
 */
import { add, div, mul, neg, plus, reciprocal, splat, sub, times } from "./lanes";
import { Simd } from "./simd";

const HALF_LOG_TWO_PI: f64 = 0.9189385332046728;
/** For k from 1 to 7, the Bernoulli number B₂ₖ times 1/(2k(2k − 1)), 1/2k, 1 and 2k + 1. */
const LOG_GAMMA = memory.data<f64>([
  1.0 / 12,
  -1.0 / 360,
  1.0 / 1260,
  -1.0 / 1680,
  1.0 / 1188,
  -691.0 / 360360,
  1.0 / 156,
]);
const DIGAMMA = memory.data<f64>([1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132, -691.0 / 32760, 1.0 / 12]);
const TRIGAMMA = memory.data<f64>([1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66, -691.0 / 2730, 7.0 / 6]);
const TETRAGAMMA = memory.data<f64>([1.0 / 2, -1.0 / 6, 1.0 / 6, -3.0 / 10, 5.0 / 6, -691.0 / 210, 35.0 / 2]);
/** With u = x (x + 7), the factors of P pair off as u plus each of these. */
const PAIRS = memory.data<f64>([0, 6, 10, 12]);

@unmanaged
export class Polygamma {
  logGamma: v128 = f64x2.splat(0);
  digamma: v128 = f64x2.splat(0);
  trigamma: v128 = f64x2.splat(0);
  tetragamma: v128 = f64x2.splat(0);

  /** The last two are set only with `higher`. */
  moveTo(x: v128, higher: bool): void {
    const u = mul(x, plus(7, x));
    const v = plus(7, add(x, x));
    const product = mul(u, plus(720, mul(u, plus(252, mul(u, plus(28, u))))));
    const derivative = mul(v, plus(720, mul(u, plus(504, mul(u, plus(84, times(4, u)))))));
    const z = plus(8, x);
    const logZ = Simd.logNormal(z);
    const r = reciprocal(z);
    const w = mul(r, r);
    const rest = add(mul(r, Polygamma.series(w, LOG_GAMMA)), sub(splat(HALF_LOG_TWO_PI), z));
    this.logGamma = sub(add(mul(plus(-0.5, z), logZ), rest), Simd.logNormal(product));
    this.digamma = sub(logZ, add(mul(r, plus(0.5, mul(r, Polygamma.series(w, DIGAMMA)))), div(derivative, product)));
    if (!higher) return;
    let squares = add(r, mul(w, plus(0.5, mul(r, Polygamma.series(w, TRIGAMMA)))));
    let cubes = mul(w, add(plus(1, r), mul(w, Polygamma.series(w, TETRAGAMMA))));
    for (let k = 0; k < 4; k++) {
      // Two factors' reciprocals have this product and this sum.
      const both = reciprocal(add(u, Simd.constant(PAIRS, k)));
      const either = mul(v, both);
      squares = add(squares, sub(mul(either, either), times(2, both)));
      cubes = add(cubes, mul(times(2, either), sub(mul(either, either), times(3, both))));
    }
    this.trigamma = squares;
    this.tetragamma = neg(cubes);
  }

  @inline private static series(w: v128, table: usize): v128 {
    const square = mul(w, w);
    return add(Simd.cubic(w, square, table, 0), mul(mul(square, square), Simd.quadratic(w, square, table, 4)));
  }
}
