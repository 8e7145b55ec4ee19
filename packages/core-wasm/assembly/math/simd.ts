/** Arithmetic on two doubles at once. In the elementary functions, a lane's result never depends on the other lane. */
import * as C from "./constants";

export class Simd {
  /** eˣ for any x, within 1 ulp. With x = k log 2/512 + r, it is 2^(k/512) eʳ. */
  @inline static exp(x: v128): v128 {
    const clamped = Simd.clampTo(x, C.EXP_RANGE);
    const rounder = Simd.constant(C.TWICE_BIASED_ROUNDER);
    const k = Simd.multiplyAdd(clamped, Simd.constant(C.SMALL_STEP, 2), rounder);
    // Half of the power of two is applied last, so that the result overflows and underflows as it should.
    const half = i64x2.shl(i64x2.shr_u(k, C.STEP_BITS + 1), 52);
    const power = i64x2.sub(Simd.powerBits(k), half);
    return f64x2.mul(Simd.scaledExp(clamped, f64x2.sub(k, rounder), power), half);
  }

  /** eˣ in three quarters of the work, for |x| ≤ 660 only. */
  @inline static expModerate(x: v128): v128 {
    const rounder = Simd.constant(C.BIASED_ROUNDER);
    const k = Simd.multiplyAdd(x, Simd.constant(C.SMALL_STEP, 2), rounder);
    return Simd.scaledExp(x, f64x2.sub(k, rounder), Simd.powerBits(k));
  }

  /** eˣ − 1 for any x, within 2 ulps. With x = k log 2 + r, it is 2ᵏ (eʳ − 1 + 1 − 2⁻ᵏ). */
  @inline static expm1(x: v128): v128 {
    const clamped = Simd.clampTo(x, C.EXPM1_RANGE);
    const rounder = Simd.constant(C.ROUNDER);
    const rounded = Simd.multiplyAdd(clamped, Simd.constant(C.WHOLE_STEP, 2), rounder);
    const r = Simd.reduce(clamped, f64x2.sub(rounded, rounder), C.WHOLE_STEP);
    const r2 = f64x2.mul(r, r);
    const r4 = f64x2.mul(r2, r2);
    const high = Simd.multiplyAdd(Simd.cubic(r, r2, C.EXP_SERIES, 8), r4, Simd.cubic(r, r2, C.EXP_SERIES, 4));
    const series = Simd.multiplyAdd(Simd.multiplyAdd(high, r4, Simd.cubic(r, r2, C.EXP_SERIES, 0)), r2, r);
    const k = i64x2.shl(rounded, 52);
    const one = Simd.constant(C.ONE);
    // 2¹⁰²⁴ is no double, and the bits of 2⁻¹⁰²⁴ read as −∞: hence the doubling and the floor.
    const inverse = f64x2.pmax(i64x2.sub(one, k), f64x2.splat(0));
    const sum = f64x2.add(series, f64x2.sub(one, inverse));
    return f64x2.mul(f64x2.add(sum, sum), i64x2.add(Simd.constant(C.HALF), k));
  }

  /** log x for any x, within 1 ulp. */
  @inline static log(x: v128): v128 {
    if (Simd.allNormal(x)) return Simd.logNormal(x);
    const subnormal = f64x2.lt(x, Simd.constant(C.NORMAL_RANGE));
    const scaled = v128.bitselect(f64x2.mul(x, Simd.constant(C.EXPONENT_BASE)), x, subnormal);
    const origin = v128.bitselect(Simd.constant(C.EXPONENT_BASE, 2), Simd.constant(C.EXPONENT_BASE, 1), subnormal);
    return Simd.withLogLimits(x, Simd.shiftedLog(scaled, origin));
  }

  /** log x without the checks, for finite x ≥ 2⁻¹⁰²² only. */
  @inline static logNormal(x: v128): v128 {
    return Simd.shiftedLog(x, Simd.constant(C.EXPONENT_BASE, 1));
  }

  /** log(1 + x) for any x, within 2 ulps. With u = 1 + x as rounded, it is log u + (x − (u − 1))/u. */
  @inline static log1p(x: v128): v128 {
    const one = Simd.constant(C.ONE);
    const u = f64x2.add(x, one);
    const lost = f64x2.sub(x, f64x2.sub(u, one));
    const value = f64x2.add(Simd.logNormal(u), f64x2.div(lost, u));
    return Simd.allNormal(u) ? value : Simd.withLogLimits(u, value);
  }

  /** The m in [1, 2) of x = m 2ᵉ, for finite x ≥ 2⁻¹⁰²². */
  @inline static mantissa(x: v128): v128 {
    return v128.or(v128.and(x, Simd.constant(C.FRACTION_MASK)), Simd.constant(C.ONE));
  }

  /** e + 1023 for the same e, as two integers. */
  @inline static biasedExponent(x: v128): v128 {
    return i64x2.shr_u(x, 52);
  }

  /** a b + c, rounded twice. */
  @inline static multiplyAdd(a: v128, b: v128, c: v128): v128 {
    return f64x2.add(f64x2.mul(a, b), c);
  }

  /** The sum of the two lanes. */
  @inline static sum(x: v128): f64 {
    return f64x2.extract_lane(x, 0) + f64x2.extract_lane(x, 1);
  }

  /** The dot product of two runs of doubles, each `bytes` long. */
  @inline static dot(x: usize, y: usize, bytes: usize): f64 {
    let even = f64x2.splat(0);
    let odd = even;
    let at: usize = 0;
    for (const end = bytes & ~31; at < end; at += 32) {
      even = Simd.multiplyAdd(v128.load(x + at), v128.load(y + at), even);
      odd = Simd.multiplyAdd(v128.load(x + at, 16), v128.load(y + at, 16), odd);
    }
    if (bytes & 16) {
      even = Simd.multiplyAdd(v128.load(x + at), v128.load(y + at), even);
      at += 16;
    }
    if (bytes & 8) odd = Simd.multiplyAdd(v128.load64_zero(x + at), v128.load64_zero(y + at), odd);
    return Simd.sum(f64x2.add(even, odd));
  }

  /** x held within bounds. NaN stays NaN. */
  @inline static clamp(x: v128, lower: f64, upper: f64): v128 {
    return f64x2.pmin(f64x2.pmax(x, f64x2.splat(lower)), f64x2.splat(upper));
  }

  /** An entry of a table in memory, in both lanes. */
  @inline static constant(table: usize, entry: usize = 0): v128 {
    return v128.load64_splat(table + (entry << 3));
  }

  @inline private static clampTo(x: v128, range: usize): v128 {
    return f64x2.pmin(f64x2.pmax(x, Simd.constant(range)), Simd.constant(range, 1));
  }

  /** c₀ + c₁ x, with coefficients from entry `first` of a table. */
  @inline private static linear(x: v128, table: usize, first: usize): v128 {
    return Simd.multiplyAdd(x, Simd.constant(table, first + 1), Simd.constant(table, first));
  }

  @inline static quadratic(x: v128, x2: v128, table: usize, first: usize): v128 {
    return Simd.multiplyAdd(x2, Simd.constant(table, first + 2), Simd.linear(x, table, first));
  }

  @inline static cubic(x: v128, x2: v128, table: usize, first: usize): v128 {
    return Simd.multiplyAdd(Simd.linear(x, table, first + 2), x2, Simd.linear(x, table, first));
  }

  /** x less k steps. */
  @inline private static reduce(x: v128, k: v128, step: usize): v128 {
    return f64x2.sub(f64x2.sub(x, f64x2.mul(k, Simd.constant(step))), f64x2.mul(k, Simd.constant(step, 1)));
  }

  /** The bits of 2^(k/512), from the biased integer k in the low bits. The mask keeps any k inside the table. */
  @inline private static powerBits(k: v128): v128 {
    const first = <usize>(i32x4.extract_lane(k, 0) & (C.STEPS - 1));
    const second = <usize>(i32x4.extract_lane(k, 2) & (C.STEPS - 1));
    const fractions = v128.load64_lane(second << 3, v128.load64_zero(first << 3, C.POWERS), 1, C.POWERS);
    return i64x2.add(fractions, i64x2.shl(k, 52 - C.STEP_BITS));
  }

  /** power · eʳ, where |r| ≤ log 2/1024 lets the series stop at r⁴. */
  @inline private static scaledExp(x: v128, k: v128, power: v128): v128 {
    const r = Simd.reduce(x, k, C.SMALL_STEP);
    const r2 = f64x2.mul(r, r);
    return Simd.multiplyAdd(Simd.multiplyAdd(Simd.quadratic(r, r2, C.EXP_SERIES, 0), r2, r), power, power);
  }

  /**
   * With x = 2ᵉ (1 + f), √½ ≤ 1 + f < √2 and s = f/(2 + f): log(1 + f) = f − f²/2 + s (f²/2 + R(s²)).
   * `origin` is 2⁵² plus what the exponent's bits exceed e by.
   */
  @inline private static shiftedLog(x: v128, origin: v128): v128 {
    const moved = i64x2.add(x, Simd.constant(C.LOG_SHIFT));
    const e = f64x2.sub(v128.or(Simd.biasedExponent(moved), Simd.constant(C.EXPONENT_BASE)), origin);
    const reduced = i64x2.add(v128.and(moved, Simd.constant(C.FRACTION_MASK)), Simd.constant(C.SQRT_HALF));
    const f = f64x2.sub(reduced, Simd.constant(C.ONE));
    const s = f64x2.div(f, f64x2.add(f, Simd.constant(C.TWO)));
    const z = f64x2.mul(s, s);
    const z2 = f64x2.mul(z, z);
    const series = Simd.multiplyAdd(
      Simd.quadratic(z, z2, C.LOG_SERIES, 4),
      f64x2.mul(z2, z2),
      Simd.cubic(z, z2, C.LOG_SERIES, 0),
    );
    const halfSquare = f64x2.mul(f64x2.mul(f, f), Simd.constant(C.HALF));
    const small = Simd.multiplyAdd(
      s,
      Simd.multiplyAdd(series, z, halfSquare),
      f64x2.mul(e, Simd.constant(C.WHOLE_STEP, 1)),
    );
    return Simd.multiplyAdd(e, Simd.constant(C.WHOLE_STEP), f64x2.sub(f, f64x2.sub(halfSquare, small)));
  }

  @inline private static allNormal(x: v128): bool {
    const above = f64x2.ge(x, Simd.constant(C.NORMAL_RANGE));
    return i64x2.bitmask(v128.and(above, f64x2.le(x, Simd.constant(C.NORMAL_RANGE, 1)))) === 3;
  }

  /** `value` where 0 < x < ∞; −∞ at 0, ∞ at ∞, and NaN elsewhere. */
  @inline private static withLogLimits(x: v128, value: v128): v128 {
    const zero = f64x2.splat(0);
    const infinity = f64x2.splat(Infinity);
    const positive = v128.bitselect(infinity, value, f64x2.eq(x, infinity));
    const others = v128.bitselect(f64x2.splat(-Infinity), f64x2.splat(NaN), f64x2.eq(x, zero));
    return v128.bitselect(positive, others, f64x2.gt(x, zero));
  }
}
