/** How much of the variance at each level the fixed effects explain, by Raudenbush and Bryk's proportional reduction. */
import { fitDesign } from "../fit/fit-design.ts";
import type { Model } from "../fit/model.ts";
import { withOnlyTerms } from "../formula/columns.ts";
import type { Design, RandomTerm } from "../formula/design.ts";
import { isLinear } from "../formula/family.ts";
import { sumOf } from "../sums.ts";
import { fitIfPossible } from "./refit.ts";
import { varianceParts } from "./variance-parts.ts";

/** A variance without the fixed terms and with them. The share is negative where they raise it, and null from 0. */
export interface Reduction {
  without: number;
  with: number;
  explained: number | null;
}

/** The variance explained at each level. Both fits have only a random intercept for each grouping. */
export interface ExplainedLevels {
  groups: (Reduction & { group: string })[];
  residual: Reduction;
  /** Snijders and Bosker's R². */
  total: Reduction;
}

export function hasLevels({ design }: Model): boolean {
  return isLinear(design) && design.random.length > 0 && design.intercept && design.terms.length > 0;
}

/** A slope's variance belongs to no one level, and would be mistaken for variance that the predictors add. */
function withInterceptsOnly(model: Model): Design {
  const random = varianceParts(model).groups.map(({ group }): RandomTerm => {
    const { specification } = model.design.random.find((term) => term.group === group) as RandomTerm;
    const plain = { intercept: true, terms: [], group: specification.group, correlated: true };
    return { group, names: ["(Intercept)"], columns: [null], correlated: true, terms: [], specification: plain };
  });
  return { ...model.design, random };
}

function reduction(without: number, withTerms: number): Reduction {
  return { without, with: withTerms, explained: without > 0 ? 1 - withTerms / without : null };
}

export function explainedLevels(model: Model): ExplainedLevels | null {
  const design = withInterceptsOnly(model);
  const fitted = (own: Design) => fitIfPossible(() => fitDesign(own, { reml: model.reml }));
  const hasSlopes = model.design.random.some(({ terms }) => terms.length > 0);
  const [empty, full] = [fitted(withOnlyTerms(design, [])), hasSlopes ? fitted(design) : model];
  if (!empty || !full) return null;
  const [before, after] = [varianceParts(empty), varianceParts(full)];
  const [totalBefore, totalAfter] = [before, after].map(
    ({ groups, residual }) => residual + sumOf(groups.map(({ variance }) => variance)),
  );
  return {
    groups: before.groups.map(({ group, variance }, k) => ({
      group: group.name,
      ...reduction(variance, after.groups[k].variance),
    })),
    residual: reduction(before.residual, after.residual),
    total: reduction(totalBefore, totalAfter),
  };
}
