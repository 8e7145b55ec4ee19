/**
 * The log of a rising product, R(m, h, y) = Σ_{j<y} log(m + jh), on which the negative binomials and the beta-binomial
 * rest. As a difference of log Γ it would lose all digits as h → 0, their limit. This form loses none.
 */
import { Indices, Vector } from "../linalg/vector";
import { add, div, firstLane, mul, neg, plus, reciprocal, splat, sub, times } from "../math/lanes";
import { Simd } from "../math/simd";
import { PairExpansion, Want } from "./expansion";

/** So many terms are summed one by one. For the rest, the Euler-Maclaurin formula is exact to rounding. */
const DIRECT: f64 = 16;
/** Below this x the integrals' closed forms cancel, and so many terms of their series suffice. */
const SMALL: f64 = 0.1;
const SERIES_TERMS = 18;
/** A table lists each count below this once, however many rows have it. */
const SHARED_COUNTS = 1024;

/**
 * Sets `into` to −R for two rows, with derivatives in log m (for η) and in h (for a). They all follow from the sums
 * S₁, S₂ and S₃ of the first three powers of s = j/(m + jh), which `into` holds meanwhile as its derivatives in η.
 */
export function expandRising(into: PairExpansion, base: v128, h: f64, count: v128, wanted: i32): void {
  const m = Simd.clamp(base, 1e-40, 1e40);
  const far = plus(DIRECT * h, m);
  const scale = reciprocal(far);
  const largest = max(firstLane(count), f64x2.extract_lane(count, 1));
  let product = splat(1);
  let s1 = splat(0);
  let s2 = splat(0);
  let s3 = splat(0);
  for (let j = 0.0, end = min(largest, DIRECT); j < end; j++) {
    const live = f64x2.gt(count, splat(j));
    const term = plus(j * h, m);
    const s = v128.and(live, div(splat(j), term));
    product = mul(product, v128.bitselect(mul(term, scale), splat(1), live));
    s1 = add(s1, s);
    s2 = add(s2, mul(s, s));
    s3 = add(s3, mul(s, mul(s, s)));
  }
  into.loss = wanted & Want.Loss ? add(Simd.logNormal(product), mul(count, Simd.logNormal(far))) : splat(0);
  into.first = s1;
  into.second = s2;
  into.third = s3;
  if (largest > DIRECT) addTail(into, m, h, scale, f64x2.pmax(plus(-DIRECT, count), splat(0)));
  // With q = 1 − hs, a derivative in log m takes s to −sq, and sq to sq(1 − 2q).
  const inLog = sub(into.first, times(h, into.second));
  const twiceInLog = sub(times(2 * h, sub(into.second, times(h, into.third))), inLog);
  into.loss = neg(into.loss);
  into.lossBy = neg(into.first);
  into.firstBy = inLog;
  into.secondBy = twiceInLog;
  into.twiceBy = into.second;
  into.first = sub(times(h, into.first), count);
  into.second = times(-h, inLog);
  into.third = times(-h, twiceInLog);
}

/**
 * Adds the n terms after the direct ones. With α = h/(m + 16h), x = nα, q = 1/(1 + x) and the formula's correction T,
 * C = Σ_{j<n} log(1 + jα) = (n − ½) log(1 + x) − nx I₁ + T(αq) − T(α). The sums Vₖ of the powers of u = j/(1 + jα) are
 * C′, −C″ and C‴/2, and s is linear in u.
 */
function addTail(into: PairExpansion, m: v128, h: f64, scale: v128, n: v128): void {
  const alpha = times(h, scale);
  const x = mul(n, alpha);
  const q = reciprocal(plus(1, x));
  const logarithm = Simd.log1p(x);
  // Iₖ = ∫₀¹ (t/(1 + xt))ᵏ dt
  const inverse = reciprocal(x);
  let i1 = mul(inverse, sub(splat(1), mul(logarithm, inverse)));
  let i2 = mul(inverse, sub(times(2, i1), q));
  let i3 = mul(inverse, times(0.5, sub(times(3, i2), mul(q, q))));
  const small = f64x2.lt(x, splat(SMALL));
  if (v128.any_true(small)) {
    let series = splat(0);
    for (let k = <f64>SERIES_TERMS; k >= 0; k--) series = sub(splat(((k + 1) * (k + 2)) / (2 * k + 8)), mul(x, series));
    i3 = v128.bitselect(series, i3, small);
    i2 = v128.bitselect(times(1.0 / 3, add(mul(q, q), times(2, mul(x, i3)))), i2, small);
    i1 = v128.bitselect(times(0.5, add(q, mul(x, i2))), i1, small);
  }
  const k = mul(alpha, q);
  const last = mul(n, q);
  const square = mul(q, q);
  const t1 = mul(square, Correction.first(k));
  const t2 = mul(mul(square, square), Correction.second(k));
  const t3 = mul(mul(square, mul(square, square)), Correction.third(k));
  const n2 = mul(n, n);
  const v1 = add(sub(mul(n2, i1), times(0.5, last)), sub(t1, Correction.first(alpha)));
  const v2 = sub(
    add(mul(mul(n2, n), i2), mul(last, sub(times(2, t1), times(0.5, last)))),
    sub(t2, Correction.second(alpha)),
  );
  const ends = mul(last, sub(mul(last, sub(times(3, t1), times(0.5, last))), times(3, t2)));
  const v3 = add(add(mul(mul(n2, n2), i3), ends), times(0.5, sub(t3, Correction.third(alpha))));
  const integral = sub(mul(plus(-0.5, n), logarithm), mul(mul(n, x), i1));
  into.loss = add(into.loss, add(integral, sub(Correction.value(k), Correction.value(alpha))));
  // s = a + bu
  const a = times(DIRECT, scale);
  const b = mul(m, mul(scale, scale));
  const na = mul(n, a);
  const w1 = mul(b, v1);
  const w2 = mul(mul(b, b), v2);
  into.first = add(into.first, add(na, w1));
  into.second = add(into.second, add(mul(a, add(na, times(2, w1))), w2));
  into.third = add(
    into.third,
    add(mul(a, add(mul(a, add(na, times(3, w1))), times(3, w2))), mul(mul(b, mul(b, b)), v3)),
  );
}

/** T(k) = k/12 − k³/360 + k⁵/1260 − k⁷/1680, and its derivatives. */
class Correction {
  @inline static value(k: v128): v128 {
    return mul(k, Correction.even(k, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680));
  }

  @inline static first(k: v128): v128 {
    return Correction.even(k, 1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240);
  }

  @inline static second(k: v128): v128 {
    return mul(k, Correction.even(k, -1.0 / 60, 1.0 / 63, -1.0 / 40, 0));
  }

  @inline static third(k: v128): v128 {
    return Correction.even(k, -1.0 / 60, 1.0 / 21, -1.0 / 8, 0);
  }

  @inline private static even(k: v128, c0: f64, c2: f64, c4: f64, c6: f64): v128 {
    const w = mul(k, k);
    return plus(c0, mul(w, plus(c2, mul(w, plus(c4, times(c6, w))))));
  }
}

/** −R(1, h, y) and its first two derivatives in h for each row's count, computed once for rows that share one. */
export class RisingTable {
  /** For each of `counts`. */
  loss: Vector;
  lossBy: Vector;
  twiceBy: Vector;
  counts: Vector;
  /** Each row's place in `counts`, padded to a whole pair. */
  private places: Indices;
  private scratch: PairExpansion = new PairExpansion();

  constructor(rows: Vector) {
    const counts = Vector.zeros(rows.length);
    const places = Indices.zeros(rows.length + 1);
    const mark = Arena.mark();
    const shared = Indices.uninitialized(SHARED_COUNTS).fill(-1);
    let distinct = 0;
    for (let i = 0; i < rows.length; i++) {
      const count = rows[i];
      const small = count >= 0 && count < SHARED_COUNTS;
      if (small && shared[<i32>count] < 0) shared[<i32>count] = distinct++;
      places[i] = small ? shared[<i32>count] : distinct++;
      counts[places[i]] = count;
    }
    Arena.release(mark);
    this.counts = counts.slice(0, distinct);
    this.places = places;
    this.loss = Vector.zeros(distinct);
    this.lossBy = Vector.zeros(distinct);
    this.twiceBy = Vector.zeros(distinct);
  }

  moveTo(h: f64): void {
    for (let k = 0; k < this.counts.length; k += 2) {
      expandRising(this.scratch, splat(1), h, this.counts.pair(k), Want.Loss);
      this.loss.setPair(k, this.scratch.loss);
      this.lossBy.setPair(k, this.scratch.lossBy);
      this.twiceBy.setPair(k, this.scratch.twiceBy);
    }
  }

  /** The entries of one of the three vectors for rows i and i + 1. */
  @inline pair(values: Vector, i: i32): v128 {
    return f64x2(values[this.places[i]], values[this.places[i + 1]]);
  }
}
