/** Turns the options of a run into checked settings, and a full specification of each candidate. */
import { OckhamError } from "@ockham/core-wasm";
import { MOST_MODELS } from "../bayes/comparison.ts";
import { type SamplingSettings, samplingSettings } from "../bayes/options.ts";
import { checkOptions, checkValue, invalidOption, is } from "../options.ts";
import { foldCase, quoted } from "../wording.ts";
import { MEDIATOR_FAMILIES, type MediatorFamily, OUTCOME_FAMILIES, type OutcomeFamily } from "./families.ts";
import {
  choiceOf,
  itemsOf,
  type List,
  type MediationOptions,
  type MediationStructure,
  mediationRules,
  structureRules,
} from "./options.ts";
import { type Diagram, diagramOf, letterOf } from "./paths.ts";

const MOST_MODERATOR_VALUES = 100;

/** A candidate, with nothing left to a default. */
export interface MediationSpecification {
  x: string;
  mediators: string[];
  outcome: string;
  mediatorFamilies: MediatorFamily[];
  outcomeFamily: OutcomeFamily;
  outcomeLevels: string[];
  /** Paths, such as a and cPrime. */
  slopes: string[];
  independentSlopes: boolean;
  mediatorCovariates: string[];
  outcomeCovariates: string[];
  moderator: string | null;
  moderates: string[];
  at: number[] | null;
  priors: "scaled" | "unit";
  prior: Record<string, string>;
}

export interface Candidate {
  name: string;
  specification: MediationSpecification;
}

export interface MediationSettings extends SamplingSettings {
  participant: string;
  trial: string;
  incomplete: "refuse" | "drop";
  quality: string | null;
  contrast: number[] | null;
}

export function settingsOf(options: MediationOptions): MediationSettings {
  checkOptions(options, mediationRules);
  const { quality = null, contrast, incomplete = quality === null ? "refuse" : "drop" } = options;
  if (contrast !== undefined && (contrast.length !== 2 || contrast[0] === contrast[1])) {
    throw invalidOption("contrast", "must be two different values of the exposure, such as 0,1.");
  }
  return {
    ...samplingSettings(options),
    participant: checkValue("participant", options.participant, is.column),
    trial: checkValue("trial", options.trial, is.column),
    incomplete: choiceOf("incomplete", incomplete, ["refuse", "drop"]),
    quality,
    contrast: contrast ? [...contrast] : null,
  };
}

export function candidatesOf(options: MediationOptions): Candidate[] {
  const { candidates } = options;
  const x = checkValue("x", options.x, is.column);
  if (candidates === undefined) return [{ name: "model", specification: specify(x, options) }];
  if (candidates.length === 0) throw invalidOption("candidates", "must list one or more models.");
  if (candidates.length > MOST_MODELS) {
    throw new OckhamError("too-large", `Fit at most ${MOST_MODELS} candidates in one run, not ${candidates.length}.`);
  }
  return candidates.map(({ name, ...given }, i) => {
    if (typeof name !== "string" || name.trim() === "") {
      throw new OckhamError("invalid-option", `Candidate ${i + 1} needs a name.`);
    }
    if (candidates.slice(0, i).some((earlier) => earlier.name === name)) {
      throw new OckhamError("invalid-option", `Two candidates are named ${quoted(name)}. Give each its own name.`);
    }
    const own: MediationStructure = Object.fromEntries(
      Object.entries(given).filter(([, value]) => value !== undefined),
    );
    return inCandidate(name, () => {
      checkOptions(own, structureRules);
      const prior = { ...options.prior, ...own.prior };
      const unmoderated = own.moderator === null ? { moderates: undefined, at: undefined } : {};
      return { name, specification: specify(x, { ...options, ...unmoderated, ...own, prior }) };
    });
  });
}

/** Runs `work`, and says in a refusal which candidate it concerns. */
export function inCandidate<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof OckhamError
      ? new OckhamError(error.code, `In the candidate ${quoted(name)}: ${error.message}`)
      : error;
  }
}

/** The columns that a candidate reads, beside the keys. */
export function columnsOf(specification: MediationSpecification): string[] {
  const { x, mediators, outcome, moderator, mediatorCovariates, outcomeCovariates } = specification;
  return [
    x,
    ...mediators,
    outcome,
    ...(moderator === null ? [] : [moderator]),
    ...mediatorCovariates,
    ...outcomeCovariates,
  ];
}

/** Every column that a call of `mediate` will read. It also checks the options, which needs no data. */
export function mediationColumns(options: MediationOptions): string[] {
  const { participant, trial, quality } = settingsOf(options);
  const modelled = candidatesOf(options).flatMap(({ specification }) => columnsOf(specification));
  return [...new Set([participant, trial, ...modelled, ...(quality === null ? [] : [quality])])];
}

/** One family for each of `count` mediators. */
export function mediatorFamiliesOf(given: List | undefined, count: number): MediatorFamily[] {
  const families = itemsOf(given ?? "gaussian").map((family) => choiceOf("mediatorFamily", family, MEDIATOR_FAMILIES));
  if (families.length === 1) return new Array(count).fill(families[0]);
  if (families.length !== count)
    throw invalidOption("mediatorFamily", "must be one for all mediators, or one for each.");
  return families;
}

function specify(x: string, structure: MediationStructure): MediationSpecification {
  const { moderator = null, moderates, at } = structure;
  const mediators = itemsOf(structure.mediator);
  if (mediators.length < 1 || mediators.length > 2)
    throw invalidOption("mediator", "must name one column, or two that act in series.");
  const mediatorFamilies = mediatorFamiliesOf(structure.mediatorFamily, mediators.length);
  const diagram = diagramOf(mediatorFamilies);
  const covariates = itemsOf(structure.covariates);
  if (moderator === null && (moderates !== undefined || at !== undefined)) {
    throw invalidOption(at ? "at" : "moderates", "needs a moderator. Name its column.");
  }
  if (at && (at.length === 0 || at.length > MOST_MODERATOR_VALUES)) {
    throw invalidOption("at", `must have from 1 to ${MOST_MODERATOR_VALUES} values.`);
  }
  return {
    x,
    mediators,
    outcome: checkValue("outcome", structure.outcome as string, is.column),
    mediatorFamilies,
    outcomeFamily: choiceOf("outcomeFamily", structure.outcomeFamily ?? "gaussian", OUTCOME_FAMILIES),
    outcomeLevels: itemsOf(structure.outcomeLevels),
    slopes: arrowsNamed("slopes", structure.slopes, diagram),
    independentSlopes: structure.independentSlopes ?? false,
    mediatorCovariates: [...covariates, ...itemsOf(structure.mediatorCovariates)],
    outcomeCovariates: [...covariates, ...itemsOf(structure.outcomeCovariates)],
    moderator,
    moderates: moderator === null ? [] : arrowsNamed("moderates", moderates ?? "a", diagram),
    at: at ? [...at] : null,
    priors: choiceOf("priors", structure.priors ?? "scaled", ["scaled", "unit"]),
    prior: { ...structure.prior },
  };
}

/** The arrows that a list names, in the diagram's order. In a serial model, a stands for a1 and a2, and b likewise. */
function arrowsNamed(option: string, list: List | undefined, { arrows }: Diagram): string[] {
  const choices = [...new Set(arrows.flatMap(({ name }) => [letterOf(name)[0], letterOf(name)])), "none"];
  const letters = itemsOf(list).map((item) =>
    choiceOf(option, foldCase(item).replace(/^c(['′’]|prime)$/, "c"), choices),
  );
  return arrows.map(({ name }) => name).filter((name) => letters.some((letter) => letterOf(name).startsWith(letter)));
}
