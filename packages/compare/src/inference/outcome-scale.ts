/** The way back from the scale of a model's linear predictor to that of its outcome. */

import type { Model } from "../fit/model.ts";
import { type Expression, spell } from "../formula/expression.ts";
import { familyOf, isLinear, linkOf, ratioName } from "../formula/family.ts";

/** What the numbers of a result are called on the two scales. */
export interface ScaleNames {
  /** The linear predictor's scale, such as `log-odds`. */
  link: string;
  /** A mean that is turned back, such as `Probability`. */
  mean: string;
  /** The exponential of a difference, such as `Odds ratio`. Null where that means nothing. */
  ratio: string | null;
  /** What the means that are turned back are of: `rt`, where the outcome is `log(rt)`. */
  outcome: string;
}

export interface OutcomeScale {
  names: ScaleNames;
  inverse(eta: number): number;
  slope(eta: number): number;
  /** A difference as a ratio. */
  ratio(difference: number): number;
}

const BASES: Record<string, number | undefined> = { log: Math.E, log1p: Math.E, log2: 2, log10: 10 };

/** `y + c` as y and c. */
function withoutConstant(node: Expression): [Expression, number] {
  if (node.kind !== "chain" || node.rest.length > 1 || node.rest[0].operator !== "+") return [node, 0];
  const [first, second] = [node.first, node.rest[0].operand];
  if (second.kind === "number") return [first, second.value];
  return first.kind === "number" ? [second, first.value] : [node, 0];
}

/** For an outcome written as log(y) or log(y + c), in any base. With a constant, a difference is no ratio of y. */
function loggedScale(node: Expression): OutcomeScale | null {
  if (node.kind !== "call" || !Object.hasOwn(BASES, node.name)) return null;
  const rate = Math.log(node.settings.base ?? (BASES[node.name] as number));
  if (rate < 0) return null;
  const [inner, added] = withoutConstant(node.inputs[0]);
  const constant = added + Number(node.name === "log1p");
  const power = (eta: number): number => Math.exp(rate * eta);
  const [mean, ratio] = constant === 0 ? ["Geometric mean", "Ratio"] : ["Median", null];
  return {
    names: { link: "log", mean, ratio, outcome: spell(inner) },
    inverse: (eta) => power(eta) - constant,
    slope: (eta) => rate * power(eta),
    ratio: power,
  };
}

/** Null where the two scales are one. */
export function outcomeScale({ design }: Model): OutcomeScale | null {
  if (design.link === "identity") return loggedScale(design.parsed.outcome.expression);
  const { scale, inverse, slope } = linkOf(design);
  const { mean } = familyOf(design);
  const names = { link: scale, mean: mean ?? (isLinear(design) ? "Geometric mean" : "Mean"), ratio: ratioName(design) };
  return { names: { ...names, outcome: design.outcomeName }, inverse, slope, ratio: Math.exp };
}
