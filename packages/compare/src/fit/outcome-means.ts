/** The mean of the outcome that a linear predictor gives, and an ordinal outcome's chances. */
import type { Design } from "../formula/design.ts";
import { linkOf } from "../formula/family.ts";
import { isLogged, observedOutcome } from "../formula/outcome.ts";
import { distributionOf, type OtherRows } from "./distribution.ts";
import type { Model } from "./model.ts";

/** What each category counts as in a mean: its own number if all are numbers, and otherwise its place from 1. */
function categoryScores(categories: readonly string[]): number[] {
  const numbers = categories.map((category) => (category.trim() === "" ? Number.NaN : Number(category)));
  return numbers.every(Number.isFinite) ? numbers : categories.map((_, place) => place + 1);
}

/** The outcome in the units of `meanOutcomes`. */
export function scoredOutcome(design: Design): Float64Array {
  if (!design.categories) return observedOutcome(design);
  const scores = categoryScores(design.categories);
  return design.outcome.map((place) => scores[place]);
}

/** For each category of an ordinal outcome, its chance in each row. */
export function categoryChances(model: Model, eta: Float64Array): Float64Array[] {
  const { inverse } = linkOf(model);
  const cuts = [Number.NEGATIVE_INFINITY, ...model.auxiliary, Number.POSITIVE_INFINITY];
  const upTo = (k: number, value: number): number =>
    Number.isFinite(cuts[k]) ? inverse(cuts[k] - value) : Number(k > 0);
  return cuts.slice(1).map((_, k) => eta.map((value) => upTo(k + 1, value) - upTo(k, value)));
}

/** For the model's own rows, or for others. A mean counts any extra zeros, and a lognormal one is above its median. */
export function meanOutcomes(model: Model, eta: Float64Array, rows?: OtherRows): Float64Array {
  const { categories, zero } = model.design;
  if (categories) {
    const [scores, chances] = [categoryScores(categories), categoryChances(model, eta)];
    return eta.map((_, row) => scores.reduce((mean, score, k) => mean + score * chances[k][row], 0));
  }
  return zero || isLogged(model) ? distributionOf(model, rows).means(eta) : eta.map(linkOf(model).inverse);
}
