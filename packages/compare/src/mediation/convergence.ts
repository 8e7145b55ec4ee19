/** The convergence gate, and the sampling that goes on until it passes or every effort is spent. */
import type { DrawsDiagnostics } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { formatList, formatNumber } from "../report/format.ts";
import { counted } from "../wording.ts";
import type { Block } from "./blocks.ts";
import type { MediationModel } from "./model.ts";
import { type Posterior, posteriorOf } from "./posterior.ts";
import type { Convergence, Diagnosed } from "./result.ts";
import { type Attempt, EFFORTS, type Sampler } from "./sampling.ts";
import type { Settings } from "./specification.ts";

export const LARGEST_RHAT = 1.01;
export const LEAST_ESS = 400;

export type Diagnose = (draws: Float64Array) => DrawsDiagnostics;

export interface Sampled {
  attempts: Attempt[];
  posterior: Posterior;
  convergence: Convergence;
}

/** Chains that never moved have no R̂ or ESS. They get the worst that JSON can hold. */
function diagnosed(name: string, { rhat, essBulk, essTail }: DrawsDiagnostics): Diagnosed {
  return { name, rhat: Number.isFinite(rhat) ? rhat : Number.MAX_VALUE, essBulk: essBulk || 0, essTail: essTail || 0 };
}

function passes({ rhat, essBulk, essTail }: Diagnosed): boolean {
  return rhat <= LARGEST_RHAT && Math.min(essBulk, essTail) >= LEAST_ESS;
}

/** Samples a candidate. A block that fails is sampled anew with more effort, and so is every block if only an effect fails. */
export async function sampleToConvergence(
  model: MediationModel,
  blocks: Block[],
  run: { sampler: Sampler; settings: Settings; diagnose: Diagnose },
  onProgress: (share: number, round: number) => void,
): Promise<Sampled> {
  const { chains, draws } = run.settings;
  let attempts = blocks.map((block) => ({ block, effort: 0 }));
  for (let round = 0; ; round++) {
    const sampled = await run.sampler.sample(attempts, (share) => onProgress(share, round));
    const posterior = posteriorOf(model, blocks, sampled, chains * draws);
    const quantities = [...allDraws(posterior)].map(([name, values]) => diagnosed(name, run.diagnose(values)));
    const failing = new Set(quantities.filter((quantity) => !passes(quantity)).map(({ name }) => name));
    const faulty = sampled.map(
      (each, b) =>
        each.divergences + each.depthLimited > 0 || posterior.namesByBlock[b].some((name) => failing.has(name)),
    );
    const passed = failing.size === 0 && !faulty.includes(true);
    const raised = attempts.map(
      ({ effort }, b) => (faulty[b] || !faulty.includes(true)) && effort + 1 < EFFORTS.length,
    );
    if (!passed && raised.includes(true) && chains * draws > LEAST_ESS) {
      attempts = attempts.map(({ block, effort }, b) => ({ block, effort: effort + Number(raised[b]) }));
      continue;
    }
    const total = (count: "divergences" | "depthLimited" | "evaluations") =>
      sampled.reduce((sum, each) => sum + each[count], 0);
    const convergence = {
      passed,
      maxRhat: Math.max(...quantities.map(({ rhat }) => rhat)),
      minEssBulk: Math.min(...quantities.map(({ essBulk }) => essBulk)),
      minEssTail: Math.min(...quantities.map(({ essTail }) => essTail)),
      divergences: total("divergences"),
      depthLimited: total("depthLimited"),
      chains,
      draws,
      ...EFFORTS[Math.max(...attempts.map(({ effort }) => effort))],
      gradientEvaluations: total("evaluations"),
      quantities,
    };
    return { attempts, posterior, convergence };
  }
}

/** Every parameter, and then every effect that is not one. */
export function allDraws({ parameters, effects }: Posterior): Map<string, Float64Array> {
  const all = new Map(parameters);
  for (const [name, values] of Object.entries(effects)) if (values) all.set(name, values);
  return all;
}

/** `subject` is "The model", or a candidate's name. */
export function convergenceNotes(convergence: Convergence, subject: string, insist: boolean): Note[] {
  const { passed, maxRhat, minEssBulk, minEssTail, divergences, depthLimited, quantities, thinning } = convergence;
  if (passed) {
    const message = `${subject} did not pass the convergence checks at first, and was sampled again with smaller steps and chains ${thinning} times as long.`;
    return thinning > 1 ? [{ code: "sampled-again", message }] : [];
  }
  const leastEss = Math.min(minEssBulk, minEssTail);
  const worstRhat = quantities.find(({ rhat }) => rhat === maxRhat)?.name;
  const worstEss = quantities.find(({ essBulk, essTail }) => Math.min(essBulk, essTail) === leastEss)?.name;
  const faults = [
    ...(maxRhat > LARGEST_RHAT
      ? [`R̂ is ${maxRhat > 100 ? "over 100" : maxRhat.toFixed(3)} for ${worstRhat} (at most ${LARGEST_RHAT} passes)`]
      : []),
    ...(leastEss < LEAST_ESS
      ? [`the ESS is ${formatNumber(Math.floor(leastEss), "integer")} for ${worstEss} (at least ${LEAST_ESS} passes)`]
      : []),
    ...(divergences > 0 ? [`${counted(divergences, "transition")} diverged`] : []),
    ...(depthLimited > 0 ? [`${counted(depthLimited, "transition")} reached the depth limit`] : []),
  ];
  const cure = divergences + depthLimited > 0 ? "Try fewer slopes, or priors on the data's scale" : "Try more draws";
  const consequence = insist
    ? `Its effects are shown as asked, but cannot be relied on. ${cure}.`
    : `Its effects and comparisons are withheld. ${cure}, or pass --insist to see them.`;
  return [{ code: "not-converged", message: `${subject} has not converged: ${formatList(faults)}. ${consequence}` }];
}
