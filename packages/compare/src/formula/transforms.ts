/** scale() and poly(): the transforms that learn constants from the fitted rows and reuse them on new ones. */

import { OckhamError } from "@ockham/core-wasm";
import { dot, meanOf, moments } from "../sums.ts";
import { type Call, spell } from "./expression.ts";
import type { Frame } from "./frame.ts";

/** What a call learned from the fitted rows, or else what it learns now. */
export function constantsOf(call: Call, frame: Frame, learn: () => number[]): number[] {
  const key = spell(call);
  const constants = frame.learned.constants.get(key) ?? learn();
  frame.learned.constants.set(key, constants);
  return constants;
}

/** (x − mean) / SD, as R's scale(): without centring, the divisor is the root mean square. */
export function scaled(call: Call, x: Float64Array, frame: Frame): Float64Array {
  const [center, divisor] = constantsOf(call, frame, () => {
    const { count, mean, sd } = moments(x);
    const origin = call.settings.center === false ? 0 : mean;
    if (call.settings.scale === false) return [origin, 1];
    const spread = Math.sqrt(sd ** 2 + ((mean - origin) ** 2 * count) / (count - 1));
    if (spread > 0) return [origin, spread];
    throw new OckhamError(
      "invalid-predictor",
      `${spell(call)} cannot be computed, as its input never varies. Remove it.`,
    );
  });
  const result = new Float64Array(x.length);
  for (let row = 0; row < x.length; row++) result[row] = (x[row] - center) / divisor;
  return result;
}

/**
 * The columns of poly(). Orthonormal ones equal R's, and follow from the three-term recurrence
 * bₖ₊₁ pₖ₊₁ = (x − mean − aₖ) pₖ − bₖ pₖ₋₁ with p₀ = 1/√n. The constants are mean, p₀, a₀, b₁, a₁, b₂, …
 */
export function polynomial(call: Call, x: Float64Array, frame: Frame): Float64Array[] {
  const { degree = 1, raw } = call.settings;
  if (raw) return Array.from({ length: degree }, (_, k) => x.map((value) => value ** (k + 1)));
  const constants = constantsOf(call, frame, () => {
    requireDistinct(call, x, degree);
    return [];
  });
  return orthonormalPolynomials(x, degree, constants);
}

/** Uses the constants that are given, and adds those that are not. */
export function orthonormalPolynomials(x: Float64Array, degree: number, constants: number[] = []): Float64Array[] {
  if (constants.length === 0) constants.push(meanOf(x), 1 / Math.sqrt(x.length));
  const [mean, constant] = constants;
  const columns = [new Float64Array(x.length), new Float64Array(x.length).fill(constant)];
  for (let k = 0; k < degree; k++) {
    const [previous, current] = columns.slice(-2);
    const next = new Float64Array(x.length);
    const b = k === 0 ? 0 : constants[2 * k + 1];
    for (let row = 0; row < x.length; row++) next[row] = (x[row] - mean) * current[row] - b * previous[row];
    constants[2 * k + 2] ??= dot(next, current);
    const a = constants[2 * k + 2];
    for (let row = 0; row < x.length; row++) next[row] -= a * current[row];
    constants[2 * k + 3] ??= Math.sqrt(dot(next, next));
    const norm = constants[2 * k + 3];
    for (let row = 0; row < x.length; row++) next[row] /= norm;
    columns.push(next);
  }
  return columns.slice(2);
}

export function requireDistinct(call: Call, x: Float64Array, degree: number): void {
  const distinct = new Set<number>();
  for (let row = 0; row < x.length && distinct.size <= degree; row++) distinct.add(x[row]);
  if (distinct.size > degree) return;
  const cure = distinct.size > 1 ? `Lower the degree to ${distinct.size - 1}.` : "Remove the term.";
  const found = `${spell(call)} needs ${degree + 1} distinct values, but the rows in use have ${distinct.size}`;
  throw new OckhamError("invalid-predictor", `${found}. ${cure}`);
}
