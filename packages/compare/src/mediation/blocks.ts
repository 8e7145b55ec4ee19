/** Groups a candidate's equations into blocks whose posteriors are independent, and so are sampled apart. */
import type { ChainDraws, EquationBlock } from "@ockham/core-wasm";
import { EFFORTS } from "../bayes/convergence.ts";
import { type Run, STREAMS, sampleAll } from "../bayes/sampling.ts";
import type { MediationModel } from "./model.ts";
import type { ModelPriors } from "./priors.ts";

export interface SampledBlock {
  /** Equal for blocks with the same posterior, which candidates then share. */
  key: string;
  /** The places of its equations in the model. */
  members: number[];
  kernel: EquationBlock;
}

/** Correlated slopes tie their equations together. Every other equation stands alone. */
export function blocksOf({ equations, variables, specification }: MediationModel, priors: ModelPriors): SampledBlock[] {
  const all = equations.map((_, e) => e);
  const linked = priors.lkjShape > 0 ? all.filter((e) => equations[e].slopes.length > 0) : [];
  const groups = [linked, ...all.filter((e) => !linked.includes(e)).map((e) => [e])];
  return groups
    .filter((members) => members.length > 0)
    .map((members) => {
      const kernel = {
        equations: members.map((e) => equations[e].kernel),
        priors: members.map((e) => priors.equations[e]),
        lkjShape: members === linked ? priors.lkjShape : 0,
      };
      const described = members.map((e) => {
        const { response, names } = equations[e];
        return [e, response.name, response.family, response.design.categories, names];
      });
      const moderator =
        members.some((e) => equations[e].terms.some((term) => term.multiplier)) && specification.moderator;
      const key = JSON.stringify([
        described,
        variables.map(({ name }) => name),
        moderator,
        kernel.priors,
        kernel.lkjShape,
      ]);
      return { key, members, kernel };
    });
}

/** A block, and its place in `EFFORTS`. */
export interface Attempt {
  block: SampledBlock;
  effort: number;
}

/** Samples blocks, and keeps their draws for the candidates that share them. */
export class BlockSampler {
  /** By block, and then by effort. */
  private readonly kept = new Map<string, ChainDraws[]>();

  /** The draws of each attempt. `onProgress` hears the share of the new chains that is done. */
  async sample(attempts: Attempt[], run: Run, onProgress: (share: number) => void): Promise<ChainDraws[]> {
    const drawsOf = ({ key }: SampledBlock) => this.kept.get(key) ?? [];
    const fresh = attempts.filter(({ block, effort }) => !drawsOf(block)[effort]);
    const requests = fresh.map(({ block, effort }) => ({
      model: block.kernel,
      effort,
      stream: STREAMS.chains + block.members[0] * EFFORTS.length,
    }));
    for (const [i, draws] of (await sampleAll(requests, run, onProgress)).entries()) {
      const { block, effort } = fresh[i];
      this.kept.set(block.key, Object.assign(drawsOf(block), { [effort]: draws }));
    }
    return attempts.map(({ block, effort }) => drawsOf(block)[effort]);
  }

  /** Frees the draws of all other blocks. */
  keepOnly(blocks: SampledBlock[]): void {
    for (const key of this.kept.keys()) if (!blocks.some((block) => block.key === key)) this.kept.delete(key);
  }
}
