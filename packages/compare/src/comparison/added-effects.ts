/** The Satterthwaite F test of the fixed effects that one Gaussian mixed model adds to another. */
import { fitDesign } from "../fit/fit-design.ts";
import type { Model } from "../fit/model.ts";
import { sideBySide } from "../formula/columns.ts";
import type { Design } from "../formula/design.ts";
import { satterthwaiteF } from "../inference/fixed-effects.ts";
import type { ComparisonF } from "../inference/likelihood-ratio.ts";
import { addedColumns, sameValues } from "./fixed-span.ts";

/** `larger` is a REML fit, and `rank` counts the smaller model's estimable fixed effects. Null if a fit fails. */
export function addedEffectsF(smaller: Design, rank: number, larger: Model): ComparisonF | null {
  const { model, tested } = withTestedEffects(smaller, rank, larger);
  if (!model.converged) return null;
  const contrasts = tested.map((place) => new Float64Array(model.columns.length).fill(1, place, place + 1));
  const test = satterthwaiteF(model, contrasts);
  return Number.isNaN(test.p) ? null : { method: "satterthwaite", ...test, sumOfSquares: null };
}

/**
 * The larger fit, and the coefficients whose being zero gives the smaller model. Where the two are coded differently,
 * as x and poly(x, 2) are, it is fitted again with the smaller model's offset, and with its columns first.
 */
function withTestedEffects(smaller: Design, rank: number, larger: Model): { model: Model; tested: number[] } {
  const added = new Set(addedColumns(smaller, larger.design));
  const tested = [...larger.columns.keys()].filter((place) => added.has(larger.columns[place]));
  const { fixed, offset } = smaller;
  if (tested.length === larger.columns.length - rank && sameValues(offset, larger.design.offset)) {
    return { model: larger, tested };
  }
  const design = { ...larger.design, offset, fixed: sideBySide(fixed, larger.design.fixed) };
  const model = fitDesign(design, { reml: true, start: larger.whitenedCovariances, whitened: true, screen: false });
  return { model, tested: [...model.columns.keys()].slice(rank) };
}
