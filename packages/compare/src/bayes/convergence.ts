/** The convergence gate: what a posterior's draws must show before anything is read from them. */
import type { DrawsDiagnostics } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { formatList, formatNumber } from "../report/format.ts";
import { sumOf } from "../sums.ts";
import { counted } from "../wording.ts";

export const LARGEST_RHAT = 1.01;
export const LEAST_ESS = 400;

/** Ways to sample, each longer and more careful than the last. Thinning makes a chain longer without keeping more draws. */
export const EFFORTS = [
  { warmup: 200, thinning: 1, acceptance: 0.8 },
  { warmup: 500, thinning: 2, acceptance: 0.95 },
  { warmup: 1000, thinning: 4, acceptance: 0.995 },
];

export type Diagnose = (draws: Float64Array) => DrawsDiagnostics;

export interface Diagnosed extends DrawsDiagnostics {
  name: string;
}

/** Counts over some chains. */
export interface Transitions {
  divergences: number;
  depthLimited: number;
  evaluations: number;
}

/** How the chains of a Bayesian fit fared. */
export interface Convergence {
  passed: boolean;
  maxRhat: number;
  minEssBulk: number;
  minEssTail: number;
  divergences: number;
  depthLimited: number;
  chains: number;
  /** Kept draws a chain. */
  draws: number;
  /** The settings of the chains that needed most care. */
  warmup: number;
  thinning: number;
  acceptance: number;
  /** Summed over the chains whose draws were kept, with their warm-up. */
  gradientEvaluations: number;
  /** Every population parameter, and every effect that follows from them. */
  quantities: Diagnosed[];
}

/** Chains that never moved have no R̂ or ESS. They get the worst that JSON can hold. */
export function diagnoseAll(draws: Iterable<[string, Float64Array]>, diagnose: Diagnose): Diagnosed[] {
  return Array.from(draws, ([name, values]) => {
    const { rhat, essBulk, essTail } = diagnose(values);
    return {
      name,
      rhat: Number.isFinite(rhat) ? rhat : Number.MAX_VALUE,
      essBulk: essBulk || 0,
      essTail: essTail || 0,
    };
  });
}

export function passes({ rhat, essBulk, essTail }: Diagnosed): boolean {
  return rhat <= LARGEST_RHAT && Math.min(essBulk, essTail) >= LEAST_ESS;
}

/** Whether sampling again, with more than this effort, could pass the gate. */
export function canTryHarder(effort: number, { chains, draws }: Pick<Convergence, "chains" | "draws">): boolean {
  return effort + 1 < EFFORTS.length && chains * draws > LEAST_ESS;
}

/** `effort` is a place in `EFFORTS`. */
export function convergenceOf(
  quantities: Diagnosed[],
  runs: Transitions[],
  effort: number,
  { chains, draws }: Pick<Convergence, "chains" | "draws">,
): Convergence {
  const total = (count: keyof Transitions) => sumOf(runs.map((run) => run[count]));
  return {
    passed: quantities.every(passes) && total("divergences") + total("depthLimited") === 0,
    maxRhat: Math.max(...quantities.map(({ rhat }) => rhat)),
    minEssBulk: Math.min(...quantities.map(({ essBulk }) => essBulk)),
    minEssTail: Math.min(...quantities.map(({ essTail }) => essTail)),
    divergences: total("divergences"),
    depthLimited: total("depthLimited"),
    chains,
    draws,
    ...EFFORTS[effort],
    gradientEvaluations: total("evaluations"),
    quantities,
  };
}

/** Each further round of sampling takes a part of what is left, so that progress never runs backwards. */
export function shareOfRounds(share: number, round: number): number {
  return 1 - (1 - 0.8 * share) * 0.2 ** round;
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
    ? `Its estimates are shown as asked, but cannot be relied on. ${cure}.`
    : `Its estimates and comparisons are withheld. ${cure}, or pass --insist to see them.`;
  return [{ code: "not-converged", message: `${subject} has not converged: ${formatList(faults)}. ${consequence}` }];
}
