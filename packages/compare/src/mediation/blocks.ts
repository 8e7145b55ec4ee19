/** Groups a candidate's equations into blocks whose posteriors are independent, and so are sampled apart. */
import { type EquationBlock, OckhamError } from "@ockham/core-wasm";
import { counted } from "../wording.ts";
import type { MediationModel } from "./model.ts";
import type { ModelPriors } from "./priors.ts";

/** Draws of participants' effects that one candidate may hold: 2 GB of them. */
const MOST_EFFECT_DRAWS = 500_000_000;

export interface Block {
  /** Equal for blocks with the same posterior, which candidates then share. */
  key: string;
  /** The places of its equations in the model. */
  members: number[];
  kernel: EquationBlock;
}

/** Correlated slopes tie their equations together. Every other equation stands alone. */
export function blocksOf({ equations, variables, specification }: MediationModel, priors: ModelPriors): Block[] {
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
        return [e, response.name, response.family, response.levels, names];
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

export function checkDrawsFit({ equations }: MediationModel, participants: number, draws: number): void {
  const effects = participants * equations.reduce((count, { names }) => count + names.sds.length, 0);
  if (effects * draws <= MOST_EFFECT_DRAWS) return;
  const cure = `Keep at most ${counted(Math.floor(MOST_EFFECT_DRAWS / effects), "draw")} over all chains.`;
  throw new OckhamError(
    "too-large",
    `${counted(draws, "draw")} of ${counted(effects, "participant effect")} would take more than 2 GB. ${cure}`,
  );
}
