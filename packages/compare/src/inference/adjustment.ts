/** Adjusts the p-values and intervals of some comparisons among means for their number. */
import { tQuantile, tTwoSided } from "../distributions/beta.ts";
import { StudentizedRange } from "../distributions/studentized-range.ts";
import { byDf, type Estimate, UNTESTED, type WaldTest, waldTest } from "./wald.ts";

/** The ways in which `means` can adjust for the number of its comparisons. */
export const adjustments = ["tukey", "bonferroni", "holm", "none"] as const;

/** How `means` adjusts for the number of its comparisons. */
export type Adjustment = (typeof adjustments)[number];

/** The step-down method: the i-th smallest of m p-values is multiplied by m − i, and the order is kept. */
function holm(plain: number[]): number[] {
  const order = plain.map((_, i) => i).sort((a, b) => plain[a] - plain[b]);
  const adjusted = [...plain];
  let floor = 0;
  for (const [rank, i] of order.entries()) {
    floor = Math.max(floor, Math.min(1, (plain.length - rank) * plain[i]));
    adjusted[i] = floor;
  }
  return adjusted;
}

/** Holm's method has no intervals of its own, and takes Bonferroni's. Tukey's is for all the pairs among some means. */
function testEstimable(estimates: Estimate[], adjustment: Adjustment, level: number): WaldTest[] {
  if (adjustment === "tukey" && estimates.length > 1) {
    // k means make k(k − 1)/2 pairs.
    const range = new StudentizedRange((1 + Math.sqrt(1 + 8 * estimates.length)) / 2);
    const multiple = byDf((df) => range.quantile(level, df) / Math.SQRT2);
    return estimates.map((pair) =>
      waldTest(pair, range.upper(Math.SQRT2 * Math.abs(pair.estimate / pair.se), pair.df), multiple(pair.df)),
    );
  }
  const family = adjustment === "none" ? 1 : estimates.length;
  const plain = estimates.map(({ estimate, se, df }) => tTwoSided(estimate / se, df));
  const adjusted = adjustment === "holm" ? holm(plain) : plain.map((p) => Math.min(1, family * p));
  const multiple = byDf((df) => -tQuantile((1 - level) / (2 * family), df));
  return estimates.map((estimate, i) => waldTest(estimate, adjusted[i], multiple(estimate.df)));
}

/** Tests one family of comparisons, with simultaneous intervals. One that is not estimable (null) does not count. */
export function testFamily(estimates: (Estimate | null)[], adjustment: Adjustment, level: number): WaldTest[] {
  const estimable = estimates.filter((estimate) => estimate !== null);
  const tests = testEstimable(estimable, adjustment, level);
  let next = 0;
  return estimates.map((estimate) => (estimate ? tests[next++] : UNTESTED));
}
