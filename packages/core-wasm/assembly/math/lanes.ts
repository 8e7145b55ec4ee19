/** Short names for arithmetic on two doubles, so that a long formula stays legible. The optimiser inlines them all. */

export function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

export function div(a: v128, b: v128): v128 {
  return f64x2.div(a, b);
}

export function neg(a: v128): v128 {
  return f64x2.neg(a);
}

export function splat(x: f64): v128 {
  return f64x2.splat(x);
}

/** c · a */
export function times(c: f64, a: v128): v128 {
  return f64x2.mul(f64x2.splat(c), a);
}

/** c + a */
export function plus(c: f64, a: v128): v128 {
  return f64x2.add(f64x2.splat(c), a);
}

/** 1/a */
export function reciprocal(a: v128): v128 {
  return f64x2.div(f64x2.splat(1), a);
}

export function firstLane(a: v128): f64 {
  return f64x2.extract_lane(a, 0);
}

const SINK = memory.data(16, 16);

/**
 * The same value, computed here and now. V8 otherwise repeats the whole computation in each later branch that uses it,
 * so as to spare the path that does not. A store is a use on every path.
 */
export function once(a: v128): v128 {
  v128.store(SINK, a);
  return a;
}
