/** A candidate's draws by name, put together from those of its blocks. */
import type { ChainDraws, FittedRegression } from "@ockham/core-wasm";
import { convertDispersion, familyOf } from "../formula/family.ts";
import { multiplied } from "../sums.ts";
import type { SampledBlock } from "./blocks.ts";
import { type EffectDraws, populationEffects, type SlopeCovariance } from "./effects.ts";
import { type MediationModel, parameterNames } from "./model.ts";
import { correlationsOf, slopeSdName } from "./paths.ts";

export interface Posterior {
  fitted: FittedRegression[];
  parameters: Map<string, Float64Array>;
  /** For each block, the names of its parameters. */
  namesByBlock: string[][];
  covariance: SlopeCovariance;
  effects: EffectDraws;
}

/** Views of the columns of `values`, by name. */
export function namedColumns(names: string[], values: Float64Array): [string, Float64Array][] {
  const length = values.length / names.length;
  return names.map((name, c) => [name, values.subarray(c * length, (c + 1) * length)]);
}

export function posteriorOf(
  model: MediationModel,
  blocks: SampledBlock[],
  sampled: ChainDraws[],
  draws: number,
): Posterior {
  const fitted: FittedRegression[] = [];
  const namesByBlock: string[][] = [];
  let correlations: [string, Float64Array][] = [];
  for (const [b, { members, kernel }] of blocks.entries()) {
    for (const [place, e] of members.entries())
      fitted[e] = { ...sampled[b].regressions[place], regression: kernel.equations[place].regression, draws };
    const pairs =
      kernel.lkjShape > 0
        ? correlationsOf(members.flatMap((e) => model.equations[e].slopes)).map(({ name }) => name)
        : [];
    if (pairs.length > 0) correlations = namedColumns(pairs, sampled[b].correlations);
    namesByBlock.push([...members.flatMap((e) => parameterNames(model.equations[e])), ...pairs]);
  }
  const parameters = new Map([
    ...model.equations.flatMap((equation, e) => namedColumns(parameterNames(equation), fitted[e].parameters)),
    ...correlations,
  ]);
  for (const { design, names } of model.equations.filter(({ design }) => familyOf(design).dispersion)) {
    const [name] = names.auxiliaries;
    parameters.set(
      name,
      (parameters.get(name) as Float64Array).map((value) => convertDispersion(design, value)),
    );
  }
  // Thresholds sum to zero, so a lone one is no parameter.
  if (!parameters.has("threshold2")) parameters.delete("threshold1");
  const covariance: SlopeCovariance = (first, second) => {
    const [one, other] = [first, second].map((arrow) => parameters.get(slopeSdName(arrow)));
    if (!one || !other) return undefined;
    if (first === second) return multiplied(one, other);
    const correlation = parameters.get(correlationsOf([first, second])[0].name);
    return correlation && multiplied(multiplied(one, other), correlation);
  };
  return {
    fitted,
    parameters,
    namesByBlock,
    covariance,
    effects: populationEffects(model.diagram, parameters, covariance),
  };
}

/** Every parameter, and then every effect that is not one. */
export function allDraws({ parameters, effects }: Posterior): Map<string, Float64Array> {
  const all = new Map(parameters);
  for (const [name, values] of Object.entries(effects)) if (values) all.set(name, values);
  return all;
}
