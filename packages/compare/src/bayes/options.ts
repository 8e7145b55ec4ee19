/** The options of `bayes`, and those that it shares with `mediate`. */
import type { FamilyChoice } from "../formula/family.ts";
import { is, type OptionRules } from "../options.ts";
import { type PoolOptions, poolRules } from "../parallel/pool.ts";

const MOST_CHAINS = 64;
const MOST_DRAWS = 100_000;
const MOST_REFITS = 10_000;
export const DEFAULT_REFITS = 20;

/** How far a Bayesian analysis has come. */
export interface BayesProgress {
  /** The work done, in models, with a fraction for the one under way. */
  done: number;
  total: number;
  candidate: string;
  stage: "sampling" | "assessing";
}

/** How a posterior is sampled and shown. */
export interface SamplingOptions extends PoolOptions {
  /** The default is 4. */
  chains?: number;
  /** Kept draws a chain. The default is 1,000. */
  draws?: number;
  /** The default is 1. */
  seed?: number;
  /** The probability of the central intervals. The default is 0.95. */
  level?: number;
  /** Gives the estimates and comparisons that would be withheld as unreliable. */
  insist?: boolean;
  /** Keeps the draws of every parameter in the result. */
  keepDraws?: boolean;
  onProgress?: (progress: BayesProgress) => void;
}

/** The models, the priors and the cross-validation of `bayes`. */
export interface BayesOptions extends SamplingOptions {
  /** One family for all the formulas, or one for each. The default is "gaussian". */
  family?: FamilyChoice | readonly FamilyChoice[];
  /** The column of precision weights, trials or repeats, according to the family. */
  weights?: string;
  /** Priors in the data's units, by parameter or by kind, such as `{ age: "student-t(3, 0, 0.5)", sd: "exponential(1)" }`. */
  prior?: Readonly<Record<string, string>>;
  /** Samples the priors, and leaves the likelihood out. */
  priorOnly?: boolean;
  /** "row", the default, predicts new rows of known clusters. A column, such as "school", predicts its new clusters. */
  leaveOut?: string;
  /** How often each model may be sampled anew, to repair a term whose Pareto k is high. The default is 20. */
  refits?: number;
  /** Keeps each row's or cluster's log-likelihood at every draw in the result. */
  keepLogLikelihoods?: boolean;
}

export const samplingRules: OptionRules<SamplingOptions> = {
  ...poolRules,
  chains: is.wholeNumber(1, MOST_CHAINS),
  draws: is.wholeNumber(10, MOST_DRAWS),
  seed: is.seed,
  level: is.probability,
  insist: is.flag,
  keepDraws: is.flag,
  onProgress: is.function,
};

export const bayesRules: OptionRules<BayesOptions> = {
  ...samplingRules,
  family: is.oneOrMore(is.text),
  weights: is.column,
  prior: is.mappingOf(is.text),
  priorOnly: is.flag,
  leaveOut: is.column,
  refits: is.wholeNumber(0, MOST_REFITS),
  keepLogLikelihoods: is.flag,
};

export type SamplingSettings = Required<Omit<SamplingOptions, keyof PoolOptions | "onProgress">>;

export function samplingSettings(options: SamplingOptions): SamplingSettings {
  const { chains = 4, draws = 1000, seed = 1, level = 0.95, insist = false, keepDraws = false } = options;
  return { chains, draws, seed, level, insist, keepDraws };
}
