/** The table of criteria, which `compare`, `select`, `reduce`, studies and their reports read. Smaller is better in all. */
import {
  type CriterionName,
  observationCount,
  type PenalizedCriterion,
  penalizedCriteria,
  type SampleSize,
} from "../fit/criteria.ts";
import type { Model } from "../fit/model.ts";
import type { Design, Grouping } from "../formula/design.ts";

/** The data that some models share, as the criteria see them. */
export interface Sample extends SampleSize {
  /** The coarsest grouping of any of the models; null where none has clusters. */
  units: Grouping | null;
}

/** A criterion that takes more than the deviance and the number of parameters. */
export interface ComputedCriterion extends CriterionName {
  /** Refuses a model for which it is not defined. */
  require?(design: Design): void;
  /** For an ML fit. Null where a fit that it needs fails. */
  compute(model: Model, sample: Sample): number | null;
}

export type CriterionEntry = PenalizedCriterion | ComputedCriterion;

export const criterionTable = {
  ...penalizedCriteria,
} as const satisfies Record<string, CriterionEntry>;

/** A criterion's name in options. */
export type Criterion = keyof typeof criterionTable;

/** A criterion's key in results. */
export type CriterionField = (typeof criterionTable)[Criterion]["field"];

export const criterionNames = Object.keys(criterionTable) as Criterion[];

/** The groupings that the likelihood of a design ties rows together by. */
export function groupingsOf(design: Design): Grouping[] {
  return design.random.map(({ group }) => group);
}

/** For designs on the same rows. */
export function sampleOf(designs: readonly Design[]): Sample {
  const observations = observationCount(designs[0]);
  const groupings = designs.flatMap(groupingsOf);
  const units = groupings.reduce((a, b) => (b.count < a.count ? b : a), groupings[0]) ?? null;
  return { observations, clusters: units?.count ?? observations, units };
}

export function criterionValue(name: Criterion, model: Model, sample: Sample): number | null {
  const entry = criterionTable[name] as CriterionEntry;
  if ("compute" in entry) return entry.compute(model, sample);
  const penalty = entry.penalty(model.parameters, sample);
  return penalty === null ? null : model.deviance + penalty;
}
