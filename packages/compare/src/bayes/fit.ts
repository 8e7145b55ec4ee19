/** One formula, from its model to its part of the result. */
import { summarizeDraws } from "@ockham/core-wasm";
import { familyFields, familyOf } from "../formula/family.ts";
import type { Convergence } from "./convergence.ts";
import { crossValidate, type Validation } from "./cross-validation.ts";
import type { BayesProgress } from "./options.ts";
import { drawsByName, type Parameters, type Quantity } from "./parameters.ts";
import { samplePosterior } from "./posterior.ts";
import type { BayesEstimate, BayesFit } from "./result.ts";
import { type Run, STREAMS, thinned } from "./sampling.ts";
import { keptDraws, sketchesOf } from "./sketches.ts";
import { finestGrouping } from "./units.ts";

/** Of a model's work, the share that sampling is taken to be. */
export const SAMPLING_SHARE = 0.6;
const MOST_PLOTTED = 8;

export type Report = (share: number, stage: BayesProgress["stage"]) => void;

export interface Candidate extends Validation {
  name: string;
  priorOnly: boolean;
}

const WITHHELD = { coefficients: null, thresholds: null, zero: null, random: null, sigma: null, dispersion: null };

function estimatesOf({ model }: Candidate, parameters: Parameters, { quantities }: Convergence, level: number) {
  const diagnostics = new Map(quantities.map(({ name, ...rest }) => [name, rest]));
  const estimate = ({ values, ...names }: Quantity) =>
    ({ ...names, ...summarizeDraws(values, level), ...diagnostics.get(names.parameter) }) as BayesEstimate;
  const [dispersion = null] = parameters.dispersion.map(estimate);
  return {
    coefficients: parameters.coefficients.map(estimate),
    thresholds: parameters.thresholds.map(estimate),
    zero: parameters.zero.map(estimate),
    random: model.design.random.map(({ group }, t) => ({
      group: group.name,
      clusters: group.count,
      sd: parameters.random[t].sd.map(estimate),
      correlations: parameters.random[t].correlations.map(estimate),
    })),
    ...(familyOf(model.design).normal ? { sigma: dispersion, dispersion: null } : { sigma: null, dispersion }),
  };
}

export async function fitCandidate(candidate: Candidate, run: Run, report: Report): Promise<BayesFit> {
  const { name, model, priorOnly } = candidate;
  const { design } = model;
  const { level, seed, insist, keepDraws } = run.settings;
  const request = { stream: STREAMS.chains, priorOnly };
  const { fitted, parameters, convergence } = await samplePosterior(model, request, run, (share) =>
    report(SAMPLING_SHARE * share, "sampling"),
  );
  const shown = convergence.passed || insist;
  const finest = finestGrouping(design);
  const response = {
    variable: design.outcomeName,
    place: 0,
    clusters: finest && { codes: finest.codes, count: finest.count, statistic: "clusterSd" as const },
    fitted: priorOnly ? null : thinned(fitted),
  };
  const assessing = (share: number) => report(SAMPLING_SHARE + (1 - SAMPLING_SHARE) * share, "assessing");
  const [checks] = await run.pool.map([response], (each, worker) =>
    worker.run("checkPredictions", model.kernel, [each], seed),
  );
  const validated = shown && !priorOnly ? await crossValidate(candidate, fitted, run, assessing) : null;
  assessing(1);
  const unrepaired = validated?.loo.influential ?? [];
  const draws = drawsByName(parameters);
  const plotted = [...draws.keys()].filter((each) => each !== "(Intercept)" || draws.size < 3).slice(0, MOST_PLOTTED);
  return {
    name,
    formula: design.formula,
    outcome: design.outcomeName,
    ...familyFields(design),
    level,
    seed,
    ...(shown ? estimatesOf(candidate, parameters, convergence, level) : WITHHELD),
    priors: model.priors.stated,
    ownPriors: model.priors.has(...model.priors.names),
    convergence,
    loo: validated && (unrepaired.length === 0 || insist) ? validated.loo : null,
    unrepaired,
    refits: candidate.refits,
    checks,
    plots: sketchesOf(draws, shown ? plotted : [], plotted.slice(0, 3), convergence),
    ...(keepDraws ? { draws: keptDraws(draws) } : {}),
    ...(validated?.values ? { logLikelihoods: validated.values } : {}),
  };
}
