/** One candidate, from its model to its part of the result. */

import { summarizeDraws } from "@ockham/core-wasm";
import {
  type Convergence,
  canTryHarder,
  convergenceOf,
  diagnoseAll,
  passes,
  shareOfRounds,
} from "../bayes/convergence.ts";
import { type Report, SAMPLING_SHARE } from "../bayes/fit.ts";
import type { PriorBook } from "../bayes/priors.ts";
import type { Run as SamplingRun } from "../bayes/sampling.ts";
import { keptDraws, sketchesOf } from "../bayes/sketches.ts";
import { added, sdOf } from "../sums.ts";
import { type Assessment, type AssessmentRun, assess } from "./assessment.ts";
import type { BlockSampler, SampledBlock } from "./blocks.ts";
import { decompose, type EffectDraws, withinPaths } from "./effects.ts";
import { isDirect } from "./families.ts";
import type { MediationModel, Moderator } from "./model.ts";
import { allDraws, type Posterior, posteriorOf } from "./posterior.ts";
import type { MediationEstimate, MediationFit } from "./result.ts";
import { twoValues } from "./variables.ts";

export type Run = AssessmentRun & SamplingRun & { sampler: BlockSampler };

export interface PreparedCandidate {
  name: string;
  model: MediationModel;
  blocks: SampledBlock[];
  priors: PriorBook;
}

type Estimates = Pick<MediationFit, "effects" | "natural" | "conditional" | "parameters" | "participants">;

const WITHHELD: Estimates = { effects: null, natural: null, conditional: null, parameters: null, participants: null };

/**
 * Samples and assesses a candidate until it passes the gate or every effort is spent. A block that fails is sampled
 * anew with more effort, and so is every block if only an effect fails.
 */
async function sampleToConvergence({ model, blocks }: PreparedCandidate, run: Run, onProgress: Report) {
  const { settings } = run;
  let attempts = blocks.map((block) => ({ block, effort: 0 }));
  for (let round = 0; ; round++) {
    const report: Report = (share, stage) => onProgress(shareOfRounds(share, round), stage);
    const sampled = await run.sampler.sample(attempts, run, (share) => report(SAMPLING_SHARE * share, "sampling"));
    const posterior = posteriorOf(model, blocks, sampled, settings.chains * settings.draws);
    const draws = allDraws(posterior);
    const quantities = diagnoseAll(draws, run.diagnose);
    const faulty = sampled.map(
      ({ divergences, depthLimited }, b) =>
        divergences + depthLimited > 0 ||
        quantities.some((each) => !passes(each) && posterior.namesByBlock[b].includes(each.name)),
    );
    const raised = attempts.map(
      ({ effort }, b) => (faulty[b] || !faulty.includes(true)) && canTryHarder(effort, settings),
    );
    const judge = () => convergenceOf(quantities, sampled, Math.max(...attempts.map(({ effort }) => effort)), settings);
    const isFinal = () => judge().passed || !raised.includes(true);
    if (isFinal()) {
      const assessment = await assess(model, { attempts, posterior }, judge().passed || settings.insist, run, (share) =>
        report(SAMPLING_SHARE + (1 - SAMPLING_SHARE) * share, "assessing"),
      );
      const natural = naturalDraws(assessment);
      quantities.push(...diagnoseAll(natural, run.diagnose));
      if (isFinal()) return { posterior, assessment, convergence: judge(), draws: new Map([...draws, ...natural]) };
    }
    attempts = attempts.map(({ block, effort }, b) => ({ block, effort: effort + Number(raised[b]) }));
  }
}

function naturalDraws({ natural }: Assessment): [string, Float64Array][] {
  if (!natural) return [];
  const { indirect, direct } = natural;
  return Object.entries({ naturalIndirect: indirect, naturalDirect: direct, naturalTotal: added(indirect, direct) });
}

export async function fitCandidate(candidate: PreparedCandidate, run: Run, onProgress: Report): Promise<MediationFit> {
  const { name, model, priors } = candidate;
  const { level, seed, insist, keepDraws } = run.settings;
  const sampled = await sampleToConvergence(candidate, run, onProgress);
  const { convergence, assessment, draws } = sampled;
  const shown = convergence.passed || insist;
  const paths = model.diagram.arrows.map(({ name }) => `${name}Within`);
  const main = [...paths, "indirectWithin", "totalWithin", "indirectBetween", "naturalIndirect"];
  onProgress(1, "assessing");
  return {
    name,
    specification: model.specification,
    level,
    seed,
    scale: model.equations.every(({ response }) => isDirect(response.family)) ? "outcome" : "link",
    ...(shown ? estimatesOf(model, sampled, assessment, run) : WITHHELD),
    priors: priors.stated,
    convergence,
    loo: assessment.loo,
    checks: assessment.checks,
    plots: sketchesOf(draws, shown ? main : [], paths, convergence),
    ...(keepDraws ? { draws: keptDraws(draws) } : {}),
  };
}

function moderatorValues({ values, mean }: Moderator): number[] {
  return twoValues(values) ?? [-1, 0, 1].map((sds) => mean + sds * sdOf(values));
}

function estimatesOf(
  model: MediationModel,
  { posterior, convergence }: { posterior: Posterior; convergence: Convergence },
  { natural, participants }: Assessment,
  run: Run,
): Estimates {
  const { diagram, moderator, specification } = model;
  const { parameters, covariance } = posterior;
  const known = new Map(convergence.quantities.map(({ name, ...diagnostics }) => [name, diagnostics]));
  const estimate = (values: Float64Array, name = ""): MediationEstimate => ({
    ...summarizeDraws(values, run.settings.level),
    ...(known.get(name) ?? run.diagnose(values)),
  });
  const estimates = (effects: EffectDraws, diagnosed: boolean) =>
    Object.fromEntries(
      Object.entries(effects).map(([name, values]) => [name, values && estimate(values, diagnosed ? name : "")]),
    );
  const conditional = (at: number, mean: number) => ({
    at,
    effects: estimates(decompose(diagram, withinPaths(parameters, at - mean), covariance, "Within"), false),
  });
  return {
    effects: estimates(posterior.effects, true),
    natural: natural && {
      contrast: natural.contrast,
      indirect: estimate(natural.indirect, "naturalIndirect"),
      direct: estimate(natural.direct, "naturalDirect"),
      total: estimate(added(natural.indirect, natural.direct), "naturalTotal"),
    },
    conditional: moderator
      ? (specification.at ?? moderatorValues(moderator)).map((at) => conditional(at, moderator.mean))
      : [],
    parameters: Array.from(parameters, ([name, values]) => ({ name, ...estimate(values, name) })),
    participants,
  };
}
