/**
 * Rules subsets out without a fit. No subset that lacks a term fits better than the widest model that lacks it, nor has
 * fewer parameters than the narrowest of all. So that deviance and that penalty bound all their criteria from below.
 */
import { criterionTable } from "../comparison/criteria.ts";
import type { SubsetFitter, SubsetProblem } from "./subset-fits.ts";
import { keeping, type Subsets } from "./subsets.ts";

export interface Bounds {
  /** A criterion that some subset reaches. */
  reached: number;
  /** For each term, a criterion that no subset without it can beat; −∞ where none is known. */
  without: number[];
}

export function boundsOf(
  { criterion, sample }: SubsetProblem,
  { needs, optional }: Subsets,
  fitter: SubsetFitter,
): Bounds {
  const entry = criterionTable[criterion];
  const bounds = { reached: Number.POSITIVE_INFINITY, without: needs.map(() => Number.NEGATIVE_INFINITY) };
  if (!("penalty" in entry)) return bounds;
  const fitWithout = (isGone: (term: number) => boolean) => {
    const fit = fitter.fit(Uint8Array.from(needs.keys(), (term) => Number(!isGone(term))));
    bounds.reached = Math.min(bounds.reached, fit?.value ?? bounds.reached);
    return fit;
  };
  const narrowest = fitWithout((term) => optional.includes(term));
  const penalty = narrowest && entry.penalty(narrowest.parameters, sample);
  fitWithout(() => false);
  for (const gone of penalty === null ? [] : optional) {
    const fit = fitWithout((term) => term === gone || needs[term].includes(gone));
    if (fit) bounds.without[gone] = fit.deviance + (penalty as number);
  }
  return bounds;
}

/**
 * The subsets whose criterion may be at most `cutoff`. The weakest terms change most often in a walk through them, so
 * that neighbours' fits are close.
 */
export function contenders(subsets: Subsets, { without }: Bounds, cutoff: number): Subsets {
  const { needs, optional } = keeping(
    subsets,
    subsets.optional.filter((term) => without[term] > cutoff),
  );
  return {
    needs,
    optional: optional.toSorted((a, b) => needs[a].length - needs[b].length || without[b] - without[a] || a - b),
  };
}
