/** Runs models' chains on the pool, and joins their draws. */
import {
  type ChainDraws,
  type ChainSettings,
  drawArrays,
  drawsDiagnoser,
  emptyDraws,
  type FittedRegression,
  OckhamError,
  type SampledModel,
} from "@ockham/core-wasm";
import { normalQuantile } from "../distributions/normal.ts";
import type { Pool } from "../parallel/pool.ts";
import { sumOf } from "../sums.ts";
import { counted } from "../wording.ts";
import { type Diagnose, EFFORTS } from "./convergence.ts";
import type { SamplingSettings } from "./options.ts";

/** The first number of each kind of random stream. */
export const STREAMS = {
  chains: 0,
  prior: 100,
  priorReplicates: 200,
  replicates: 300,
  natural: 400,
  integrals: 500,
  refits: 1000,
};

/** Replicated data sets for each predictive check. */
export const REPLICATES = 200;

/** What one model's draws of one kind may take. */
const MOST_BYTES = 2e9;

/** What every step of one call shares. */
export interface Run<Settings extends SamplingSettings = SamplingSettings> {
  pool: Pool<"bayes">;
  settings: Settings;
  diagnose: Diagnose;
}

export function runOn<Settings extends SamplingSettings>(pool: Pool<"bayes">, settings: Settings): Run<Settings> {
  return { pool, settings, diagnose: drawsDiagnoser(settings.chains, settings.draws, normalQuantile) };
}

export interface Request {
  model: SampledModel;
  /** A place in `EFFORTS`. */
  effort: number;
  /** The model's first random stream. It takes one for each effort. */
  stream: number;
  priorOnly?: boolean;
}

/** Each request's draws, chain after chain, with the sums of their counts. `onProgress` hears the share that is done. */
export async function sampleAll(
  requests: Request[],
  { pool, settings }: Run,
  onProgress: (share: number) => void,
): Promise<ChainDraws[]> {
  const { chains, draws, seed } = settings;
  const results = requests.map(({ model }) => emptyDraws(model, chains * draws));
  const shares = new Float64Array(requests.length * chains);
  await pool.each(shares.keys(), async (job, worker) => {
    const [place, chain] = [Math.floor(job / chains), job % chains];
    const { model, effort, stream, priorOnly } = requests[place];
    const report = (share: number) => {
      shares[job] = Math.max(shares[job], share);
      onProgress(sumOf(shares) / shares.length);
    };
    const own: ChainSettings = { ...EFFORTS[effort], draws, priorOnly, stream: [seed, stream + effort, chain] };
    insertChain(results[place], await worker.run("sampleChain", model, own, report), chain, settings);
    report(1);
  });
  return results;
}

function insertChain(all: ChainDraws, one: ChainDraws, chain: number, { chains, draws }: SamplingSettings): void {
  if (!one.regressions.every(({ parameters }) => parameters.every(Number.isFinite))) {
    const cure = "Look for extreme values, and for priors that are far from the data's scale.";
    throw new OckhamError("not-finite", `The sampler found no point at which the model can be evaluated. ${cure}`);
  }
  const targets = drawArrays(all);
  for (const [a, source] of drawArrays(one).entries()) {
    for (let from = 0; from < source.length; from += draws) {
      targets[a].set(source.subarray(from, from + draws), from * chains + chain * draws);
    }
  }
  all.divergences += one.divergences;
  all.depthLimited += one.depthLimited;
  all.evaluations += one.evaluations;
}

/** Refuses more draws of `count` values than there is room for. `noun` says what one of them is. */
export function checkDrawsFit(count: number, noun: string, { chains, draws }: SamplingSettings, bytesEach = 4): void {
  const most = Math.floor(MOST_BYTES / (count * bytesEach));
  if (chains * draws <= most) return;
  const found = `${counted(chains * draws, "draw")} of ${counted(count, noun)} would take more than 2 GB`;
  throw new OckhamError("too-large", `${found}. Keep at most ${counted(most, "draw")} over all chains.`);
}

/** `REPLICATES` evenly spaced draws. */
export function thinned({ regression, parameters, effects, draws }: FittedRegression): FittedRegression {
  const thin = <Values extends Float64Array | Float32Array>(from: Values, to: Values): Values => {
    for (let at = 0; at < to.length; at++) to[at] = from[Math.floor((at * draws) / REPLICATES)];
    return to;
  };
  return {
    regression,
    draws: REPLICATES,
    parameters: thin(parameters, new Float64Array((parameters.length / draws) * REPLICATES)),
    effects: thin(effects, new Float32Array((effects.length / draws) * REPLICATES)),
  };
}
