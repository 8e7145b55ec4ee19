/** All that is reported about one fitted model. */

import { type RandomEffects, randomEffects } from "../fit/effects.ts";
import type { Criteria, Model, VarianceComponent } from "../fit/model.ts";
import { isLinear, ratioName } from "../formula/family.ts";
import { checkOptions, is } from "../options.ts";
import { type SumsOfSquares, sumsOfSquares, type VarianceShares, varianceShares } from "./explained.ts";
import {
  type DfMethod,
  type DfOption,
  dfRules,
  gaussianCombinations,
  plainSampling,
  readable,
} from "./fixed-effects.ts";
import { headingOf, type LevelOption, type ModelHeading } from "./heading.ts";
import { AFFORDABLE_WORK, evaluationWork, withLikelihood } from "./likelihood.ts";
import { identity } from "./matrix.ts";
import { type Profiles, profileEvaluations, profileIntervals } from "./profile.ts";
import type { Interval } from "./profile-search.ts";
import { alone, type Sampling, single } from "./sampling.ts";
import { gaussianSurface, withGeneralizedSurface } from "./surface.ts";
import { type Ranged, transformed, UNTESTED, type WaldTest, waldTester } from "./wald.ts";

/** The options of `summarize`. */
export interface SummaryOptions extends DfOption, LevelOption {
  /** Whether a mixed model's SDs and correlations get profile intervals. Default: unless they would be slow. */
  profile?: boolean;
  /** Whether to add every cluster's conditional modes, which the report plots. Default: false. */
  effects?: boolean;
}

/** A fixed effect with its test. A separated one has none, and its estimate is only some large value. */
export interface CoefficientTest extends WaldTest {
  name: string;
  estimate: number;
  separated?: true;
  /** The odds ratio or rate ratio, outside the Gaussian family. */
  ratio?: Ranged | null;
}

/** A random term's distribution. */
export interface RandomSummary extends VarianceComponent {
  clusters: number;
  /** False where the correlations are fixed at zero. */
  correlated: boolean;
  /** Null where no profile was taken. */
  sdInterval: Interval[] | null;
  correlationInterval: (Interval | null)[][] | null;
  /** On request: every cluster's conditional modes and their SDs. */
  effects?: RandomEffects;
}

/** What `summarize` returns. Sums of squares belong to linear regressions, and shares of variance to mixed models. */
export interface Summary extends ModelHeading, Criteria, Partial<SumsOfSquares>, Partial<VarianceShares> {
  converged: boolean;
  singular: boolean;
  intercept: boolean;
  level: number;
  dfMethod: DfMethod | null;
  coefficients: CoefficientTest[];
  random: RandomSummary[];
  sigma: number | null;
  sigmaInterval: Interval | null;
  /** For a generalised model with no random part: its deviance less the saturated model's. */
  residualDeviance?: number;
  /** The negative binomial θ; null at the Poisson limit. */
  theta?: number | null;
}

/** A profile needs a finite optimum, and a likelihood that is not flat in any variance. */
function canProfile({ random, converged, separation, notes }: Model): boolean {
  return random.length > 0 && converged && !separation && !notes.some(({ code }) => code === "undetermined-variance");
}

/** The coefficients' distribution, and the profiles at `level` unless that is null. A Gaussian model is built once for both. */
function readLikelihood(model: Model, dfMethod: DfMethod | null, level: number | null): [Sampling, Profiles | null] {
  if (!dfMethod) {
    const profiles =
      level === null ? null : withGeneralizedSurface(model, (surface) => profileIntervals(surface, level));
    return [plainSampling(model), profiles];
  }
  return withLikelihood(model, (likelihood) => [
    gaussianCombinations(model, likelihood, dfMethod)(identity(model.coefficients.length)),
    level === null ? null : profileIntervals(gaussianSurface(likelihood), level),
  ]);
}

/** Under separation the fixed part has no finite variance, and so no share. */
function explained(model: Model): Partial<Summary> {
  if (model.random.length > 0) return model.separation ? {} : varianceShares(model);
  if (isLinear(model)) return sumsOfSquares(model);
  return model.residualDeviance === null ? {} : { residualDeviance: model.residualDeviance };
}

function coefficientTests({ coefficients, design }: Model, sampling: Sampling, level: number): CoefficientTest[] {
  const tester = waldTester(level);
  return coefficients.map(({ name, estimate, separated }, i) => {
    const test = separated ? UNTESTED : tester({ ...single(sampling, alone(i)), estimate });
    return {
      name,
      ...test,
      estimate,
      ...(separated && { separated }),
      ...(ratioName(design) && { ratio: transformed(test, Math.exp) }),
    };
  });
}

function randomSummaries(model: Model, profiles: Profiles | null, withEffects = false): RandomSummary[] {
  const effects = withEffects ? randomEffects(model) : [];
  return model.random.map((component, t) => ({
    ...component,
    clusters: model.design.random[t].group.count,
    correlated: model.design.random[t].correlated,
    sdInterval: profiles?.terms[t].sd ?? null,
    correlationInterval: profiles?.terms[t].correlation ?? null,
    ...(withEffects && { effects: effects[t] }),
  }));
}

/** A model's criteria, its coefficients with their tests and intervals, its variance components, its ICC and its R². */
export function summarize(fitted: Model, options: SummaryOptions = {}): Summary {
  checkOptions(options, { ...dfRules, level: is.probability, profile: is.flag, effects: is.flag });
  const { level = 0.95 } = options;
  const { model, dfMethod } = readable(fitted, options);
  const { parameters, deviance, aic, aicc, bic, caic, converged, singular, sigma, theta } = model;
  const profiled =
    canProfile(model) && (options.profile ?? evaluationWork(model) * profileEvaluations(model) <= AFFORDABLE_WORK);
  const [sampling, profiles] = readLikelihood(model, dfMethod, profiled ? level : null);
  const { notes, ...heading } = headingOf(model);
  if (canProfile(model) && !profiled && options.profile === undefined) {
    const message =
      "Intervals for the random effects would be slow on a model of this size, and were left out. `ockham fit --profile` adds them.";
    notes.push({ code: "profile-skipped", message });
  }
  return {
    ...heading,
    ...{ parameters, deviance, aic, aicc, bic, caic, converged, singular, level, dfMethod },
    intercept: model.design.intercept,
    coefficients: coefficientTests(model, sampling, level),
    random: randomSummaries(model, profiles, options.effects),
    sigma,
    sigmaInterval: profiles?.sigma ?? null,
    ...explained(model),
    ...(theta !== null && { theta: Number.isFinite(theta) ? theta : null }),
    notes,
  };
}
