/** The result of a mediation analysis. It is plain data, and as JSON it is also the saved form of a fit. */
import type { DrawsDiagnostics, DrawsSummary } from "@ockham/core-wasm";
import type { Convergence } from "../bayes/convergence.ts";
import type { PredictiveCheck } from "../bayes/predictive.ts";
import type { StatedPrior } from "../bayes/priors.ts";
import type { Standings } from "../bayes/result.ts";
import type { Sketches } from "../bayes/sketches.ts";
import type { LooEstimate } from "../loo/estimate.ts";
import type { Note } from "../notes.ts";
import type { MediationSpecification } from "./specification.ts";
import type { DroppedRow } from "./trials.ts";

export const FORMAT = "ockham-mediation";
export const VERSION = 1;

/** A posterior's mean, SD, median, central interval and probability of direction. */
export type PosteriorSummary = DrawsSummary;

/** One quantity's posterior, with the diagnostics of its draws. */
export interface MediationEstimate extends PosteriorSummary, DrawsDiagnostics {}

/** The change of exposure that natural effects describe. */
export interface Contrast {
  from: number;
  to: number;
  /** Whether `from` and `to` are distances from each participant's own mean. */
  relative: boolean;
}

/** Within-participant effects on the outcome's own scale. An ordinal outcome's scale counts categories. */
export interface NaturalEffects {
  contrast: Contrast;
  indirect: MediationEstimate;
  direct: MediationEstimate;
  total: MediationEstimate;
}

export interface ConditionalEffects {
  /** The moderator's value. */
  at: number;
  effects: Record<string, MediationEstimate | null>;
}

export interface ParticipantEffects {
  participant: string;
  trials: number;
  /** Each intercept's departure from what the participant's means predict; and any within paths and effects that vary. */
  effects: Record<string, PosteriorSummary>;
}

export interface MediationLoo extends LooEstimate {
  /** The parts of `elpd`: from log p(m), and from log p(y | m). */
  mediatorElpd: number;
  outcomeElpd: number;
}

/** One candidate. What is null below, `natural` aside, is withheld because the chains did not converge. */
export interface MediationFit {
  name: string;
  specification: MediationSpecification;
  /** The probability of its intervals. */
  level: number;
  seed: number;
  /** `link` where a product of paths mixes the scales of several links. */
  scale: "outcome" | "link";
  /** Paths, and indirect, direct and total effects. One whose predictor does not vary is null. */
  effects: Record<string, MediationEstimate | null> | null;
  /** Null too where every link is the identity, since `effects` are then on the outcome's scale. */
  natural: NaturalEffects | null;
  conditional: ConditionalEffects[] | null;
  parameters: (MediationEstimate & { name: string })[] | null;
  participants: ParticipantEffects[] | null;
  priors: StatedPrior[];
  convergence: Convergence;
  loo: MediationLoo;
  checks: PredictiveCheck[];
  plots: Sketches;
  /** With `keepDraws`: each quantity's draws, chain after chain. */
  draws?: { name: string; values: number[] }[];
}

/** What a candidate's interval says of an indirect effect. */
export type Conclusion = "positive" | "negative" | "uncertain";

export interface MediationComparison extends Standings {
  models: (Standings["models"][number] & { conclusion: Conclusion | null })[];
  /** Whether the candidates disagree about the within-participant indirect effect. */
  conclusionChanges: boolean;
}

/** What `mediate` and `compareMediations` return. Its JSON is a saved fit. */
export interface MediationResult {
  format: typeof FORMAT;
  version: number;
  /** The trials that every candidate analysed, and their participants. */
  n: number;
  participants: number;
  dropped: DroppedRow[];
  models: MediationFit[];
  /** Null unless two or more candidates have effects. */
  comparison: MediationComparison | null;
  notes: Note[];
}
