/** Which of the library's families each role in a mediation can have. */
import { type FamilyDescriptor, familyOf, type Link, parseFamily } from "../formula/family.ts";

/** The distributions that a mediator can have. */
export const MEDIATOR_FAMILIES = [
  "gaussian",
  "lognormal",
  "gamma",
  "beta",
  "bernoulli",
  "poisson",
  "negative-binomial",
] as const;
/** The distributions that a mediation model's outcome can have. */
export const OUTCOME_FAMILIES = ["gaussian", "bernoulli", "poisson", "negative-binomial", "ordinal"] as const;

/** The distribution of a mediator. */
export type MediatorFamily = (typeof MEDIATOR_FAMILIES)[number];
/** The distribution of a mediation model's outcome. */
export type OutcomeFamily = (typeof OUTCOME_FAMILIES)[number];
export type ResponseFamily = MediatorFamily | OutcomeFamily;

export const descriptorOf = (family: ResponseFamily): FamilyDescriptor => familyOf(parseFamily(family));
/** The scale of an equation's paths. */
export const linkFor = (family: ResponseFamily): Link => parseFamily(family).link;

/** Whether an equation's paths are in its variable's own units, so that they can be multiplied and summed. */
export const isDirect = (family: ResponseFamily): boolean => linkFor(family) === "identity";
export const isOrdered = (family: ResponseFamily): boolean => descriptorOf(family).support === "categories";

/** The start of the name of a family's dispersion, if it has one. Here θ is a shape. */
export function dispersionName(family: ResponseFamily): string | undefined {
  return descriptorOf(family).dispersion?.name.replace("theta", "shape");
}
