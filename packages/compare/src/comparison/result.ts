/** What a comparison returns. It is plain data, and refers to each model by its place in `models`, from 0. */
import type { Criteria } from "../fit/model.ts";
import type { FamilyFields } from "../formula/family.ts";
import type { BootstrapTest } from "../inference/bootstrap/bootstrap.ts";
import type { SumsOfSquares } from "../inference/explained.ts";
import type { ComparisonF } from "../inference/likelihood-ratio.ts";
import type { Summary } from "../inference/summary.ts";
import type { Note } from "../notes.ts";
import type { TestName } from "./tests.ts";
import type { Vuong } from "./vuong.ts";

/** One model among the others. A linear regression also has its sums of squares. */
export interface ModelSupport extends FamilyFields, Criteria, Partial<SumsOfSquares> {
  formula: string;
  mixed: boolean;
  intercept: boolean;
  /** Its terms in words, without the intercept. */
  parts: string[];
  converged: boolean;
  singular: boolean;
  /** Each criterion less the smallest among the models. AICc's is null unless every model has one. */
  aicDelta: number;
  aiccDelta: number | null;
  bicDelta: number;
  caicDelta: number;
  /** exp(−Δ/2) as a share of the sum over the models: support among these candidates, not a probability of truth. */
  aicWeight: number;
  aiccWeight: number | null;
  bicWeight: number;
  caicWeight: number;
}

/** What a pair's tests come to. */
export interface Verdict {
  /** The test that the verdict rests on, and its p-value; null where no test applies. */
  test: TestName | "vuong" | null;
  p: number | null;
  /** Of a nested pair, the larger model where the test rejects, else the smaller. Null where there is no preference. */
  favours: number | null;
}

/** The tests of two models. What does not apply is null. */
export interface PairTest {
  /** The earlier model and the later. */
  models: [number, number];
  nested: boolean;
  /** Whether each contains the other. */
  equivalent: boolean;
  /** Of a nested pair, the one that contains the other. */
  larger: number | null;
  /** In words, what the later model has and the earlier lacks, and the reverse. */
  added: string[];
  removed: string[];
  chisq: number | null;
  df: number | null;
  /** The plain χ² tail. */
  p: number | null;
  /** The tail of ½χ²(df − 1) + ½χ²(df), where `rankLost` is 1. */
  pBoundary: number | null;
  /** How many variances the smaller model holds at zero. With more than one, `p` is too large. */
  rankLost: number | null;
  f: ComparisonF | null;
  vuong: Vuong | null;
  bootstrap: BootstrapTest | null;
  verdict: Verdict;
}

export type PairEvidence = Omit<PairTest, "verdict">;

/** The model that each kind of evidence favours. */
export interface Best {
  /** Null where the tests of successive pairs do not single out a model. */
  tests: number | null;
  aic: number;
  bic: number;
  /** AIC's and BIC's where they agree, else the tests', else BIC's if AIC puts it within 2 of its own, else AIC's. */
  overall: number;
}

/** The data and the rules that some models were compared under. */
export interface Setting {
  outcome: string;
  n: number;
  /** The table's rows that were left out, for missing values or zero weights. */
  dropped: number;
  groups: { name: string; clusters: number }[];
  reml: boolean;
  /** The Gauss-Hermite nodes of generalised mixed models; 1 is Laplace's approximation. */
  quadrature: number;
  /** The level of the tests' verdicts. */
  alpha: number;
}

/** What `compare` returns. */
export interface Comparison extends Setting {
  /** In the order given. */
  models: ModelSupport[];
  /** One for each successive pair. */
  tests: PairTest[];
  best: Best;
  /** On request: `nesting[i][j]` says whether model j contains model i. Equivalent models contain each other. */
  nesting: boolean[][] | null;
  /** The best-supported model on its own, by REML if it is a Gaussian mixed model and ML was not asked for. */
  details: Summary | null;
  notes: Note[];
}
