/** Synthetic trial-level data from the mediation model. */
import { cholesky, type Draw, OckhamError, rowDistribution, withRandom } from "@ockham/core-wasm";
import { convertDispersion, parseFamily } from "../formula/family.ts";
import { checkOptions, checkValue, is, type OptionRules } from "../options.ts";
import { added, multiplied } from "../sums.ts";
import { quoted, suggestion } from "../wording.ts";
import { decompose, NO_COVARIANCE, type SlopeCovariance, withinPaths } from "./effects.ts";
import {
  descriptorOf,
  dispersionName,
  isDirect,
  isOrdered,
  linkFor,
  type MediatorFamily,
  OUTCOME_FAMILIES,
  type OutcomeFamily,
  type ResponseFamily,
} from "./families.ts";
import { choiceOf, type List, listRule } from "./options.ts";
import { correlationsOf, DIRECT, type Diagram, diagramOf, slopeSdName } from "./paths.ts";
import { mediatorFamiliesOf } from "./specification.ts";
import { byTrial, participantMeans } from "./variables.ts";

const MOST_ROWS = 5_000_000;
/** The SD of participants' mean exposures, beside 1 within participants. */
const EXPOSURE_SD = 0.5;
const DISPERSIONS: Record<string, number> = { sigma: 1, shape: 4, precision: 10 };

/** The design and the true parameters that `simulateMediation` draws from. */
export interface MediationSimulation {
  /** The default is 40. */
  participants?: number;
  /** For each participant. The default is 20. */
  trials?: number;
  seed?: number;
  /** `normal`, the default, varies between and within participants. `binary` alternates 0 and 1. */
  exposure?: "normal" | "binary";
  /** 1, or 2 in series. */
  mediators?: number;
  mediatorFamily?: List<MediatorFamily>;
  outcomeFamily?: OutcomeFamily;
  /** For an ordinal outcome. The default is 5. */
  categories?: number;
  /** Parameters that differ from their defaults, by the names that `mediate` gives them. */
  parameters?: Readonly<Record<string, number>>;
}

/** What `simulateMediation` returns. */
export interface SimulatedMediation {
  /** participant, trial, x, w (a participant's moderator), m or m1 and m2, and y. */
  data: Record<string, Float64Array>;
  /** Every parameter, and the effects that follow from them where w is 0. */
  truth: Record<string, number>;
}

const rules: OptionRules<MediationSimulation> = {
  participants: is.wholeNumber(2, MOST_ROWS / 2),
  trials: is.wholeNumber(2),
  seed: is.seed,
  exposure: is.text,
  mediators: is.wholeNumber(1, 2),
  mediatorFamily: listRule,
  outcomeFamily: is.text,
  categories: is.wholeNumber(2, 100),
  parameters: is.mappingOf(is.number),
};

const invalid = (message: string) => new OckhamError("invalid-option", message);

function parametersOf(
  { equations, arrows }: Diagram,
  families: ResponseFamily[],
  categories: number,
  given: Readonly<Record<string, number>> = {},
): Map<string, number> {
  const values = new Map<string, number>();
  for (const [e, letter] of equations.entries()) {
    const [dispersion, link] = [dispersionName(families[e]), linkFor(families[e])];
    values.set(`intercept${letter}`, 0).set(`${letter}.w`, 0).set(`sd${letter}`, 0.5);
    if (dispersion)
      values.set(`${dispersion}${letter}`, dispersion === "sigma" && link === "log" ? 0.4 : DISPERSIONS[dispersion]);
  }
  for (let k = 1; families.some(isOrdered) && k < categories; k++)
    values.set(`threshold${k}`, Math.log(k / (categories - k)));
  for (const { name } of arrows) {
    values.set(`${name}Within`, name === DIRECT ? 0.2 : 0.4).set(`${name}Between`, 0.2);
    values.set(`${name}Moderation`, 0).set(slopeSdName(name), 0);
  }
  for (const { name } of correlationsOf(arrows.map((arrow) => arrow.name))) values.set(name, 0);
  for (const [name, value] of Object.entries(given)) {
    if (!values.has(name))
      throw invalid(`This model has no parameter ${quoted(name)}. ${suggestion([...values.keys()], name)}`);
    if (name.startsWith("sd") && value < 0) throw invalid(`${name} must be 0 or more, not ${value}.`);
    if (/^(sigma|shape|precision)/.test(name) && value <= 0) throw invalid(`${name} must be above 0, not ${value}.`);
    values.set(name, value);
  }
  return values;
}

/** For each arrow, the participants' departures from its within path. */
function drawSlopes(
  { arrows }: Diagram,
  value: (name: string) => number,
  participants: number,
  draw: Draw,
): Float64Array[] {
  const size = arrows.length;
  const correlation = new Float64Array(size * size).map((_, at) => Number(at % (size + 1) === 0));
  for (const { name, first, second } of correlationsOf(arrows.map((arrow) => arrow.name))) {
    correlation[first * size + second] = correlation[second * size + first] = value(name);
  }
  const factor = cholesky(correlation);
  if (!factor) throw invalid("The slopes' correlations are not those of any population. Make them smaller.");
  const normals = arrows.map(() => draw("normal", participants));
  return arrows.map(({ name }, k) =>
    normals.reduce(
      (sum, z, l) => added(sum, z, factor[k * size + l] * value(slopeSdName(name))),
      new Float64Array(participants),
    ),
  );
}

/** An ordinal response counts from 1. Each equation has a stream of its own. */
function drawResponse(
  family: ResponseFamily,
  eta: Float64Array,
  own: { dispersion: number; thresholds: number[] },
  seed: number,
  stream: number,
): Float64Array {
  const chosen = parseFamily(family);
  const ordered = isOrdered(family);
  const dispersion = descriptorOf(family).dispersion ? [convertDispersion(chosen, own.dispersion)] : [];
  const categories = ordered ? new Array<string>(own.thresholds.length + 1).fill("") : null;
  const distribution = rowDistribution({ ...chosen, n: eta.length, categories }, ordered ? own.thresholds : dispersion);
  return distribution.draws(eta, seed, stream).map((value) => value + Number(ordered));
}

/** The effects that the parameters imply, computed as those of a single draw. */
function trueEffects(diagram: Diagram, values: Map<string, number>): [string, number][] {
  const draws = new Map<string, Float64Array>(Array.from(values, ([name, value]) => [name, Float64Array.of(value)]));
  const covariance: SlopeCovariance = (first, second) =>
    [slopeSdName(first), slopeSdName(second), correlationsOf([first, second])[0].name]
      .flatMap((name) => draws.get(name) ?? [])
      .reduce(multiplied);
  const effects = {
    ...decompose(diagram, withinPaths(draws), covariance, "Within"),
    ...decompose(diagram, (arrow) => draws.get(`${arrow}Between`), NO_COVARIANCE, "Between"),
  };
  return Object.entries(effects).flatMap(([name, draw]) => (draw ? [[name, draw[0]]] : []));
}

/** Draws a data set from the model that `mediate` fits. */
export function simulateMediation(options: MediationSimulation = {}): SimulatedMediation {
  checkOptions(options, rules);
  const { participants = 40, trials = 20, seed = 1, mediators = 1, categories = 5 } = options;
  checkValue("trials", trials, is.wholeNumber(2, Math.floor(MOST_ROWS / participants)));
  const binary = choiceOf("exposure", options.exposure ?? "normal", ["normal", "binary"]) === "binary";
  const families = [
    ...mediatorFamiliesOf(options.mediatorFamily, mediators),
    choiceOf("outcomeFamily", options.outcomeFamily ?? "gaussian", OUTCOME_FAMILIES),
  ];
  const diagram = diagramOf(families.slice(0, -1));
  const values = parametersOf(diagram, families, categories, options.parameters);
  const value = (name: string) => values.get(name) ?? 0;
  const thresholds = [...values.keys()].filter((name) => name.startsWith("threshold")).map(value);
  if (thresholds.some((cut, k) => cut <= thresholds[k - 1])) throw invalid("The thresholds must increase.");

  const starts = new Int32Array(participants + 1).map((_, j) => j * trials);
  const trial = new Float64Array(participants * trials).map((_, i) => 1 + (i % trials));
  const data: SimulatedMediation["data"] = { participant: trial.map((_, i) => 1 + Math.floor(i / trials)), trial };
  withRandom(seed, 0, 0, (draw) => {
    const eachParticipant = () => byTrial(draw("normal", participants), starts);
    const w = eachParticipant();
    const variables = [
      binary ? trial.map((t) => 1 - (t % 2)) : added(draw("normal", trial.length), eachParticipant(), EXPOSURE_SD),
    ];
    const slopes = drawSlopes(diagram, value, participants, draw);
    Object.assign(data, { x: variables[0], w });
    for (const [e, letter] of diagram.equations.entries()) {
      const eta = eachParticipant().map(
        (z, i) => value(`intercept${letter}`) + value(`sd${letter}`) * z + value(`${letter}.w`) * w[i],
      );
      for (const [k, { name, from, to }] of diagram.arrows.entries()) {
        if (to !== e) continue;
        const [within, between, moderation] = ["Within", "Between", "Moderation"].map((kind) => value(name + kind));
        const [means, own] = [participantMeans(variables[from], starts), slopes[k]].map((each) =>
          byTrial(each, starts),
        );
        for (let i = 0; i < eta.length; i++)
          eta[i] += between * means[i] + (within + own[i] + moderation * w[i]) * (variables[from][i] - means[i]);
      }
      const dispersion = value(`${dispersionName(families[e])}${letter}`);
      const response = isDirect(families[e])
        ? added(eta, draw("normal", eta.length), dispersion)
        : drawResponse(families[e], eta, { dispersion, thresholds }, seed, 1 + e);
      if (!response.every(Number.isFinite))
        throw new OckhamError(
          "not-finite",
          `These parameters make ${letter.toLowerCase()} overflow. Use smaller paths and SDs.`,
        );
      variables.push(response);
      data[letter.toLowerCase()] = response;
    }
  });
  return { data, truth: Object.fromEntries([...values, ...trueEffects(diagram, values)]) };
}
