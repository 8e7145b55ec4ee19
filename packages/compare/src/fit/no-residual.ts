/**
 * A residual variance of 0. It can be a boundary with a finite likelihood, where random effects give every row a variance
 * of its own, or a sign that the likelihood has no maximum. Only at a boundary is the deviance level.
 */
import type { LinearHandle, Stop } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { correlationCount, residualParameterCount } from "../formula/residual.ts";
import type { Note } from "../notes.ts";
import type { Model } from "./model.ts";

/** Where there is no maximum, a tenth of the residual variance lowers the deviance by over 2. */
const LEVEL = 0.01;
/** A variance this many times the residual one leaves that as good as 0, and the estimates their digits. */
const VAST = 1e5;
/** Rounding begins to hide the way down when a variance is this many times the residual one. */
const WIDE = 1e4;

const hasEffectForEachRow = ({ random, n }: Design): boolean =>
  random.reduce((effects, { group, columns }) => effects + group.count * columns.length, 0) >= n;

/** After a search that ran into rounding error on its way to such a boundary: moves back to it. Null if there is none. */
export function settleAtNoResidual(design: Design, handle: LinearHandle): Stop | null {
  if (!design.sigma && !hasEffectForEachRow(design)) return null;
  const covariances = handle.covariances(true);
  const terms = covariances.length - residualParameterCount(design);
  const scales = terms + (design.residual ? correlationCount(design.residual) : 0);
  const largest = Math.max(0, ...covariances.subarray(0, terms));
  const steepest = Math.max(0, ...covariances.subarray(scales).map(Math.abs));
  // The point at which the other variances are `ratio` times the vanishing one.
  const at = (ratio: number) =>
    covariances.map((value, place) => {
      if (largest > WIDE) return place < terms ? (value * ratio) / largest : value;
      const vanishing = place >= scales && Math.abs(value) > steepest / 2;
      return vanishing ? value - Math.sign(value) * (steepest - Math.log(ratio) / 2) : value;
    });
  if (largest <= WIDE && steepest < Math.log(WIDE) / 2) return null;
  if (!(Math.abs(handle.evaluate(at(10 * VAST)) - handle.evaluate(at(100 * VAST))) < LEVEL)) {
    handle.evaluate(covariances);
    return null;
  }
  const stop = handle.search({ start: at(10 * VAST), whitened: true, screen: false });
  if (handle.isExact()) handle.evaluate(at(100 * VAST));
  return stop;
}

/** Says so, if a fit is at that boundary. */
export function noResidualNote({ design, whitenedCovariances }: Model): Note | null {
  if (!hasEffectForEachRow(design) || !whitenedCovariances.some((variance) => variance > VAST)) return null;
  const cure = design.random.some(({ structure }) => structure)
    ? " A residual part of the same structure fits as well."
    : "";
  const message = `The fit is singular, which does not make it wrong: the residual variance is 0, and the random effects fit every row.${cure}`;
  return { code: "singular", message };
}
