/** Linear algebra in every lane of a stack at once. */
import { Simd } from "../math/simd";
import { Matrix } from "./matrix";
import { addProduct } from "./products";
import { Stack } from "./stack";
import { Vector } from "./vector";
import { scale } from "./vector-math";

const ASSIGN = 0;
const ADD = 1;
const SUBTRACT = 2;

/** C = AB. In all three products, C must overlap neither operand. */
export function multiply(c: Stack, a: Stack, b: Stack): Stack {
  if (a.columns === 0) return c.clear();
  Products.accumulate(ASSIGN, ADD, c, a, b);
  return c;
}

/** C += AB. */
export function multiplyAdd(c: Stack, a: Stack, b: Stack): Stack {
  Products.accumulate(ADD, ADD, c, a, b);
  return c;
}

/** C −= AB. */
export function multiplySubtract(c: Stack, a: Stack, b: Stack): Stack {
  Products.accumulate(SUBTRACT, SUBTRACT, c, a, b);
  return c;
}

/** AB, as a new stack. */
export function times(a: Stack, b: Stack): Stack {
  return multiply(Stack.uninitialized(a.rows, b.columns, a.lanes), a, b);
}

/** C = MB, for one square matrix M that all lanes share. C may be B. */
export function mix(c: Stack, m: Matrix, b: Stack): Stack {
  if (m.rows > 2) return mixMany(c, m, b);
  const bytes = (<usize>c.lanes) << 3;
  const m00 = f64x2.splat(m.at(0, 0));
  for (let j = 0; j < c.columns; j++) {
    const to = c.address(0, j);
    const from = b.address(0, j);
    if (m.rows === 1) {
      for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, f64x2.mul(m00, v128.load(from + at)));
      continue;
    }
    const toSecond = c.address(1, j);
    const fromSecond = b.address(1, j);
    const m10 = f64x2.splat(m.at(1, 0));
    const m01 = f64x2.splat(m.at(0, 1));
    const m11 = f64x2.splat(m.at(1, 1));
    for (let at: usize = 0; at < bytes; at += 16) {
      const x = v128.load(from + at);
      const y = v128.load(fromSecond + at);
      v128.store(to + at, Simd.multiplyAdd(m01, y, f64x2.mul(m00, x)));
      v128.store(toSecond + at, Simd.multiplyAdd(m11, y, f64x2.mul(m10, x)));
    }
  }
  return c;
}

function mixMany(c: Stack, m: Matrix, b: Stack): Stack {
  if (isDiagonal(m)) {
    for (let i = 0; i < m.rows; i++) mix(c.block(i, 0, 1, c.columns), m.block(i, i, 1, 1), b.block(i, 0, 1, c.columns));
    return c;
  }
  const transposed = m.transposed();
  const sums = Stack.uninitialized(m.rows, 1, c.lanes);
  const mark = Arena.mark();
  for (let j = 0; j < c.columns; j++) {
    addProduct(sums.clear().wide(), b.columnRange(j, 1).wide(), transposed);
    c.columnRange(j, 1).copyFrom(sums);
    Arena.release(mark);
  }
  return c;
}

function isDiagonal(m: Matrix): bool {
  for (let j = 0; j < m.rows; j++) for (let i = 0; i < m.rows; i++) if (i !== j && m.at(i, j) !== 0) return false;
  return true;
}

/**
 * Sets the lower triangle of `inverse` to L⁻¹, where LLᵀ = A + I, and returns Σ log|A + I| over the lanes.
 * The upper triangle must hold zeros. Each new row of L⁻¹ is (−lᵀL⁻¹, 1)/√pivot, with l = L⁻¹a for the rows so far.
 */
export function invertShiftedFactor(inverse: Stack, a: Stack): f64 {
  let logDeterminant = 0.0;
  for (let i = 0; i < a.rows; i++) {
    const corner = inverse.block(i, i, 1, 1).copyFrom(a.block(i, i, 1, 1));
    if (i === 0) {
      logDeterminant += invertPivots(corner.element(0, 0));
      continue;
    }
    const done = inverse.block(0, 0, i, i);
    const border = times(done, a.block(0, i, i, 1));
    multiplySubtract(corner, border.transposed(), border);
    logDeterminant += invertPivots(corner.element(0, 0));
    const row = times(border.transposed(), done);
    scale(row.tall().elements(), -1);
    multiply(inverse.block(i, 0, 1, i), corner, row);
  }
  return logDeterminant;
}

/** Overwrites each x with 1/√(1 + x), and returns Σ log(1 + x). */
function invertPivots(x: Vector): f64 {
  const one = f64x2.splat(1);
  const large = f64x2.splat(1e100);
  let total = 0.0;
  let running = one;
  for (let at = x.data, end = at + ((<usize>x.length) << 3); at < end; at += 16) {
    const pivot = f64x2.add(one, v128.load(at));
    const inverseRoot = f64x2.div(one, f64x2.sqrt(pivot));
    v128.store(at, inverseRoot);
    running = f64x2.mul(running, pivot);
    if (!v128.any_true(f64x2.gt(running, large))) continue;
    total += Products.logOfLanes(running);
    running = one;
  }
  return total + Products.logOfLanes(running);
}

class Products {
  @inline static logOfLanes(pair: v128): f64 {
    return Math.log(f64x2.extract_lane(pair, 0) * f64x2.extract_lane(pair, 1));
  }

  /** Sums each element's products two at a time; `first` and `later` say how a partial sum joins C. */
  @inline static accumulate(first: i32, later: i32, c: Stack, a: Stack, b: Stack): void {
    const bytes = (<usize>c.lanes) << 3;
    const depth = a.columns;
    const aStep = a.columnStep;
    const bStep = b.rowStep;
    if (depth === 0) return;
    for (let j = 0; j < c.columns; j++) {
      for (let i = 0; i < c.rows; i++) {
        const target = c.address(i, j);
        let left = a.address(i, 0);
        let right = b.address(0, j);
        if (depth & 1) Products.pass(first, false, target, left, aStep, right, bStep, bytes);
        else Products.pass(first, true, target, left, aStep, right, bStep, bytes);
        let t = 2 - (depth & 1);
        left += aStep * <usize>t;
        right += bStep * <usize>t;
        for (; t < depth; t += 2, left += 2 * aStep, right += 2 * bStep) {
          Products.pass(later, true, target, left, aStep, right, bStep, bytes);
        }
      }
    }
  }

  // biome-ignore format: the arguments mirror those of the calls above
  @inline private static pass(mode: i32, two: bool, c: usize, a: usize, aStep: usize, b: usize, bStep: usize, bytes: usize): void {
    const nextA = a + aStep;
    const nextB = b + bStep;
    let at: usize = 0;
    do {
      let value = f64x2.mul(v128.load(a + at), v128.load(b + at));
      if (two) value = Simd.multiplyAdd(v128.load(nextA + at), v128.load(nextB + at), value);
      if (mode === ADD) value = f64x2.add(v128.load(c + at), value);
      if (mode === SUBTRACT) value = f64x2.sub(v128.load(c + at), value);
      v128.store(c + at, value);
      at += 16;
    } while (at < bytes);
  }
}
