/** The result of `bayes`. It is plain data, and as JSON it is also the saved form of a fit. */
import type { DrawsDiagnostics, DrawsSummary } from "@ockham/core-wasm";
import type { FamilyFields } from "../formula/family.ts";
import type { InfluentialObservation } from "../loo/diagnostics.ts";
import type { LooEstimate } from "../loo/estimate.ts";
import type { Note } from "../notes.ts";
import type { Convergence } from "./convergence.ts";
import type { PredictiveCheck } from "./predictive.ts";
import type { StatedPrior } from "./priors.ts";
import type { Sketches } from "./sketches.ts";

export const FORMAT = "ockham-bayes";
export const VERSION = 1;

/** One parameter's posterior, with the diagnostics of its draws. */
export interface BayesEstimate extends DrawsSummary, DrawsDiagnostics {
  /** As a table of its kind shows it. */
  name: string;
  /** As priors, diagnostics and exported draws call it. */
  parameter: string;
}

/** A random term. Its SDs and correlations are for its columns as they were written. */
export interface BayesRandomTerm {
  group: string;
  clusters: number;
  sd: BayesEstimate[];
  correlations: BayesEstimate[];
}

/** Leave-one-out predictions, with the terms that were repaired, counted from 1. */
export interface BayesLoo extends LooEstimate {
  /** Rows whose Pareto k was high until their cluster's effects were integrated out. */
  integrated: number[];
  /** Rows or clusters without which the model was sampled anew. */
  refitted: number[];
}

/** One formula. Where the chains did not converge, its estimates and its `loo` are null. */
export interface BayesFit extends FamilyFields {
  name: string;
  formula: string;
  outcome: string;
  /** The probability of its intervals. */
  level: number;
  seed: number;
  coefficients: BayesEstimate[] | null;
  /** Empty unless the outcome is ordinal. */
  thresholds: BayesEstimate[] | null;
  /** Empty without a zero or hurdle part. */
  zero: BayesEstimate[] | null;
  random: BayesRandomTerm[] | null;
  /** A family has at most one of these two. */
  sigma: BayesEstimate | null;
  dispersion: BayesEstimate | null;
  priors: StatedPrior[];
  /** Whether any of them is the user's. */
  ownPriors: boolean;
  convergence: Convergence;
  /** Null too for a prior, and where some terms are `unrepaired`, unless the caller insists. */
  loo: BayesLoo | null;
  /** The rows or clusters whose Pareto k is still high. */
  unrepaired: InfluentialObservation[];
  /** How many refits were allowed. */
  refits: number;
  checks: PredictiveCheck[];
  plots: Sketches;
  /** With `keepDraws`: each parameter's draws, chain after chain. */
  draws?: { name: string; values: number[] }[];
  /** With `keepLogLikelihoods`: each row's or cluster's, with its draws adjacent. */
  logLikelihoods?: Float64Array;
}

/** The standing of the models that have an elpd. */
export interface Standings {
  /** The model that differences are taken from, which has the highest elpd. */
  reference: string;
  models: { name: string; elpdDiff: number; seDiff: number | null; stackingWeight: number }[];
}

/** What `bayes` and `compareBayes` return. */
export interface BayesResult {
  format: typeof FORMAT;
  version: number;
  /** The rows that every model was fitted to. */
  n: number;
  priorOnly: boolean;
  /** The grouping whose clusters cross-validation left out; null where it left out rows. */
  leaveOut: string | null;
  models: BayesFit[];
  /** Null unless two or more models have an elpd. */
  comparison: Standings | null;
  notes: Note[];
}
