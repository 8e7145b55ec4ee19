/** Runs blocks' chains on the pool, and keeps their draws for the candidates that share them. */
import { type ChainDraws, type ChainSettings, drawArrays, emptyDraws, OckhamError } from "@ockham/core-wasm";
import { EFFORTS } from "../bayes/convergence.ts";
import type { Pool } from "../parallel/pool.ts";
import type { Block } from "./blocks.ts";
import type { Settings } from "./specification.ts";

/** The first number of each kind of random stream. A block's streams follow from its first equation and its effort. */
export const STREAMS = { chains: 0, prior: 100, priorReplicates: 200, replicates: 300, natural: 400 };

/** A block, and its place in `EFFORTS`. */
export interface Attempt {
  block: Block;
  effort: number;
}

interface Job extends Attempt {
  chain: number;
  all: ChainDraws;
  share: number;
}

export class Sampler {
  /** By block and then by effort: all chains' draws, chain after chain, and the sums of their counts. */
  private readonly kept = new Map<string, ChainDraws[]>();

  constructor(
    private readonly pool: Pool<"mediation">,
    private readonly settings: Settings,
  ) {}

  /** The draws of each attempt. `onProgress` hears the share of the new chains that is done. */
  async sample(attempts: Attempt[], onProgress: (share: number) => void): Promise<ChainDraws[]> {
    const { chains, draws, seed } = this.settings;
    const jobs: Job[] = [];
    for (const { block, effort } of attempts) {
      const byEffort = this.kept.get(block.key) ?? [];
      this.kept.set(block.key, byEffort);
      if (byEffort[effort]) continue;
      byEffort[effort] = emptyDraws(block.kernel, chains * draws);
      for (let chain = 0; chain < chains; chain++) jobs.push({ block, effort, chain, all: byEffort[effort], share: 0 });
    }
    const report = (job: Job, share: number) => {
      job.share = Math.max(job.share, share);
      onProgress(jobs.reduce((total, each) => total + each.share, 0) / jobs.length);
    };
    await this.pool.each(jobs, async (job, worker) => {
      const { block, effort, chain, all } = job;
      const stream = STREAMS.chains + block.members[0] * EFFORTS.length + effort;
      const settings: ChainSettings = { ...EFFORTS[effort], draws, stream: [seed, stream, chain] };
      insertChain(
        all,
        await worker.run("sampleChain", block.kernel, settings, (share) => report(job, share)),
        chain,
        this.settings,
      );
      report(job, 1);
    });
    return attempts.map(({ block, effort }) => (this.kept.get(block.key) as ChainDraws[])[effort]);
  }

  /** Frees the draws of all other blocks. */
  keepOnly(blocks: Block[]): void {
    for (const key of this.kept.keys()) if (!blocks.some((block) => block.key === key)) this.kept.delete(key);
  }
}

function insertChain(all: ChainDraws, one: ChainDraws, chain: number, { chains, draws }: Settings): void {
  if (!one.equations.every(({ parameters }) => parameters.every(Number.isFinite))) {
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
