/** ns(x, df): a natural cubic spline, in the basis that R's splines::ns gives, so that the coefficients agree. */
import { OckhamError } from "@ockham/core-wasm";
import { dot } from "../sums.ts";
import { type Call, spell } from "./expression.ts";
import type { Frame } from "./frame.ts";
import { constantsOf, requireDistinct } from "./transforms.ts";

const ORDER = 4;

/**
 * The cubic B-splines on knots at the quantiles, less the first, are turned by two reflections so that all but two have
 * no curvature at the ends. Those two go. Beyond the ends, each column is a straight line.
 */
export function naturalSpline(call: Call, x: Float64Array, frame: Frame): Float64Array[] {
  const { df = 1 } = call.settings;
  const quantiles = constantsOf(call, frame, () => quantileKnots(call, x, df));
  const [low, high] = [quantiles[0], quantiles[df]];
  const knots = [low, low, low, ...quantiles, high, high, high];
  const mirrors = householderVectors([low, high].map((end) => bSplines(knots, end, 2).slice(1)));
  const columns = Array.from({ length: df }, () => new Float64Array(x.length));
  for (let row = 0; row < x.length; row++) {
    const inside = Math.min(Math.max(x[row], low), high);
    const values = bSplines(knots, inside, 0);
    if (inside !== x[row])
      for (const [j, slope] of bSplines(knots, inside, 1).entries()) values[j] += slope * (x[row] - inside);
    const turned = values.subarray(1);
    for (const mirror of mirrors) reflect(turned, mirror);
    for (let column = 0; column < df; column++) columns[column][row] = turned[column + mirrors.length];
  }
  return columns;
}

/** The least value, the df − 1 inner quantiles (R's type 7) and the greatest. */
function quantileKnots(call: Call, x: Float64Array, df: number): number[] {
  requireDistinct(call, x, df);
  const sorted = x.toSorted();
  const knots = Array.from({ length: df + 1 }, (_, knot) => {
    const place = ((sorted.length - 1) * knot) / df;
    const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
    return below + (place % 1) * (above - below);
  });
  if (df === 1 || (knots[1] > knots[0] && knots[df - 1] < knots[df])) return knots;
  const found = `${spell(call)} would have a knot at an end of its range, since so many values are tied there`;
  throw new OckhamError("invalid-predictor", `${found}. Give it fewer degrees of freedom.`);
}

/** Every B-spline's value, or one of its derivatives, at x, by the recurrence of Cox and de Boor. */
function bSplines(knots: number[], x: number, derivative: number): Float64Array {
  const count = knots.length - ORDER;
  const values = new Float64Array(knots.length - 1);
  values[
    Math.min(
      knots.findLastIndex((knot) => knot <= x),
      count - 1,
    )
  ] = 1;
  for (let degree = 1; degree < ORDER; degree++) {
    const differentiates = degree >= ORDER - derivative;
    for (let j = 0; j < knots.length - 1 - degree; j++) {
      const left = values[j] && values[j] / (knots[j + degree] - knots[j]);
      const right = values[j + 1] && values[j + 1] / (knots[j + degree + 1] - knots[j + 1]);
      values[j] = differentiates
        ? degree * (left - right)
        : (x - knots[j]) * left + (knots[j + degree + 1] - x) * right;
    }
  }
  return values.subarray(0, count);
}

/** The unit vectors of the reflections that make the columns triangular, with LINPACK's signs. */
function householderVectors(columns: Float64Array[]): Float64Array[] {
  const mirrors: Float64Array[] = [];
  for (const [place, column] of columns.entries()) {
    for (const mirror of mirrors) reflect(column, mirror);
    column.fill(0, 0, place);
    column[place] += (column[place] < 0 ? -1 : 1) * Math.hypot(...column);
    const length = Math.hypot(...column);
    mirrors.push(column.map((value) => value / length));
  }
  return mirrors;
}

function reflect(vector: Float64Array, mirror: Float64Array): void {
  const along = 2 * dot(vector, mirror);
  for (let j = 0; j < vector.length; j++) vector[j] -= along * mirror[j];
}
