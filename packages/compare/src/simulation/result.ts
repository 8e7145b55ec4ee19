/** The result of a simulation study. */
import type { CriterionField } from "../comparison/criteria.ts";
import type { StandardCriterion } from "../fit/criteria.ts";
import type { Note } from "../notes.ts";

/** The ways of choosing a model. */
export type Rule = CriterionField | "forward" | "backward";

/** A share of the replicates that did not fail, with its Monte Carlo standard error. */
export interface Rate {
  rate: number;
  mcse: number;
}

/** An average over the replicates that did not fail, with its Monte Carlo standard error. */
export interface Average {
  value: number;
  mcse: number;
}

/** A rate for each rule. The criteria beyond the usual four are there only if the study asks for them. */
export type ByRule = Record<StandardCriterion | "forward" | "backward", Rate | null> & { [Key in Rule]?: Rate | null };

/** Something for each test of the study's effect. */
export interface ByEffectTest<Value> {
  /** The deciding test: the one that `compare` would rest its verdict on. Under a true null, this is its size. */
  power: Value;
  /** The likelihood-ratio test. */
  effect: Value;
  /** t taken as z, or for several coefficients Wald's χ². */
  wald: Value;
  /** Satterthwaite's F, which in a plain regression is the exact one. */
  satterthwaite: Value;
  kenwardRoger: Value;
  bootstrap: Value;
}

/** How well a model estimates one quantity. */
export interface SimulatedEstimate {
  /** Its mean if it is drawn anew. Null where the truth has nothing of the same meaning, as are bias, RMSE and coverage. */
  truth: number | null;
  /** The replicates with no finite estimate: a separated coefficient, or a correlation with an SD of 0. They are left out. */
  separated: number;
  mean: Average | null;
  bias: Average | null;
  rmse: Average | null;
  /** The SD of the estimate's error over the replicates. */
  empiricalSe: Average | null;
  /** The root mean square of its standard errors. That of an SD or a correlation comes from its profile interval. */
  modelSe: Average | null;
  /** How often the interval at level 1 − alpha held the truth. */
  coverage: Rate | null;
}

/** How well a model estimates one fixed effect. */
export interface SimulatedCoefficient extends SimulatedEstimate {
  name: string;
}

/** How well a model estimates one random term. */
export interface SimulatedRandomTerm {
  group: string;
  names: string[];
  sd: SimulatedEstimate[];
  /** Null on the diagonal, and where the model holds the correlation at 0. */
  correlation: (SimulatedEstimate | null)[][];
}

/** What the distribution of a likelihood-ratio statistic gives beyond its rejection rate. */
export interface StatisticSummary {
  quantiles: (Average & { probability: number })[] | null;
  /** How often it passed the critical value that it has in the baseline condition. */
  sizeCorrected: Rate | null;
}

/** A candidate model. Under each rule's name is how often that rule chose it, and under each test's how often it rejected. */
export interface SimulatedModel extends ByRule, ByEffectTest<Rate | null>, StatisticSummary {
  formula: string;
  family: string;
  parameters: number;
  /** The estimator of its estimates and of its Wald test. */
  reml: boolean;
  /** The test that `power` belongs to. */
  decidedBy: Exclude<keyof ByEffectTest<unknown>, "power"> | null;
  singular: Rate | null;
  coefficients: SimulatedCoefficient[];
  sigma: SimulatedEstimate | null;
  random: SimulatedRandomTerm[];
  icc: SimulatedEstimate | null;
  /** A dispersion, thresholds, and the parameters of a zero, residual or sigma part. */
  auxiliary: SimulatedCoefficient[];
}

/** The distribution of a likelihood-ratio statistic. */
export interface StatisticShares {
  /** The share that was exactly zero. */
  zero: number;
  /** The shares of the rest in bins of this width, from zero. What lies past the last bin is left out. */
  width: number;
  shares: number[];
}

/** How often each test of a pair of models rejected the smaller. */
export interface SimulatedTest extends StatisticSummary {
  /** Their places in `models`, counted from 0. */
  models: [number, number];
  nested: boolean;
  df: number | null;
  /** By the test that `compare` would rest its verdict on. */
  verdict: Rate | null;
  chisq: Rate | null;
  boundary: Rate | null;
  f: Rate | null;
  bootstrap: Rate | null;
  distribution: StatisticShares | null;
}

/** One value that a module's `statistic` gives. True and false have a rate, and numbers a mean and an SD. */
export interface SimulatedStatistic {
  name: string;
  /** The replicates in which it was null or not finite. */
  missing: number;
  rate: Rate | null;
  mean: Average | null;
  sd: Average | null;
}

/**
 * One combination of the varied fields, for one effect at one alpha. What does not apply, or has no replicate yet, is
 * null. Under each test's name is how often it rejected the effect in the model that each rule chose. A model without
 * the effect does not reject.
 */
export interface SimulatedCondition extends ByEffectTest<ByRule | null> {
  /** Its number, from 1. The effects and alphas that meet the same replicates share it. */
  condition: number;
  /** The value of each varied field. */
  values: Record<string, unknown>;
  /** The design's rows, before any are lost. Where sizes are drawn, those of one draw. */
  n: number;
  /** The rows that a replicate was fitted to. */
  rows: Average | null;
  seed: number;
  alpha: number;
  /** Whether the models were compared by REML. */
  reml: boolean;
  /** The nodes for all generalised mixed models, where 1 is the Laplace approximation; null if there is none. */
  quadrature: number | null;
  intervals: "fit" | "wald" | "profile";
  /** The replicates that were run, the failed ones included. */
  replicates: number;
  /** The replicates in which some model could not be fitted. They count towards no rate. */
  failed: number;
  models: SimulatedModel[];
  tests: SimulatedTest[];
  /** The term that is tested. */
  term: string | null;
  statistics: SimulatedStatistic[];
}

/** The least value of a field that gives the effect the wanted power. */
export interface Solution {
  field: string;
  power: number;
  /** The other varied fields. */
  values: Record<string, unknown>;
  /** `estimate`, rounded up to a value that the field can have. */
  value: number;
  /** Where the fitted power curve reaches the power, with its Monte Carlo error and 95% interval. */
  estimate: number;
  mcse: number;
  lower: number;
  upper: number;
}

/** What `simulate` returns. */
export interface Simulation {
  title: string | null;
  /** The names under `vary`, each with the fields that it moves; then the solved field, and a list of effects or alphas. */
  varied: { name: string; fields: string[] }[];
  conditions: SimulatedCondition[];
  /** The first of `solutions`. */
  solution: Solution | null;
  /** One for each combination under `vary` that has replicates so far. */
  solutions: Solution[];
  notes: Note[];
}
