/** Turns the options of a run into checked settings, and a full specification of each candidate. */
import { OckhamError } from "@ockham/core-wasm";
import { foldCase, quoted } from "../wording.ts";
import { MEDIATOR_FAMILIES, type MediatorFamily, OUTCOME_FAMILIES, type OutcomeFamily } from "./families.ts";
import type { MediationOptions, MediationStructure } from "./options.ts";
import { type Diagram, diagramOf, letterOf } from "./paths.ts";
import {
  checkKeys,
  choiceOf,
  columnName,
  flagOf,
  invalid,
  isMapping,
  listOf,
  mustBe,
  numbersOf,
  wholeNumber,
} from "./validation.ts";

const MOST_CANDIDATES = 50;
const MOST_CHAINS = 64;
const MOST_DRAWS = 100_000;
const MOST_MODERATOR_VALUES = 100;

const STRUCTURE_KEYS: (keyof MediationStructure)[] = [
  "mediator",
  "outcome",
  "mediatorFamily",
  "outcomeFamily",
  "outcomeLevels",
  "slopes",
  "independentSlopes",
  "covariates",
  "mediatorCovariates",
  "outcomeCovariates",
  "moderator",
  "moderates",
  "at",
  "priors",
  "prior",
];

const RUN_KEYS: (keyof MediationOptions)[] = [
  "participant",
  "trial",
  "x",
  "candidates",
  "incomplete",
  "quality",
  "chains",
  "draws",
  "seed",
  "level",
  "contrast",
  "insist",
  "keepDraws",
  "onProgress",
  "workers",
  "signal",
  "createWorker",
];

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

export interface Settings {
  participant: string;
  trial: string;
  incomplete: "refuse" | "drop";
  quality: string | null;
  chains: number;
  draws: number;
  seed: number;
  level: number;
  contrast: number[] | null;
  insist: boolean;
  keepDraws: boolean;
}

export function settingsOf(options: MediationOptions): Settings {
  if (!isMapping(options))
    throw invalid("Name the columns: mediate(data, { participant, trial, x, mediator, outcome }).");
  checkKeys("mediate", options, [...STRUCTURE_KEYS, ...RUN_KEYS]);
  const { quality, level = 0.95, contrast } = options;
  if (typeof level !== "number" || !(level > 0 && level < 1))
    throw mustBe("level", "between 0 and 1, such as 0.95", level);
  if (contrast !== undefined && (numbersOf("contrast", contrast).length !== 2 || contrast[0] === contrast[1])) {
    throw invalid("contrast must be two different values of the exposure, such as 0,1.");
  }
  return {
    participant: columnName("participant", options.participant),
    trial: columnName("trial", options.trial),
    incomplete: choiceOf("incomplete", options.incomplete ?? (quality === undefined ? "refuse" : "drop"), [
      "refuse",
      "drop",
    ]),
    quality: quality === undefined ? null : columnName("quality", quality),
    chains: wholeNumber("chains", options.chains ?? 4, 1, MOST_CHAINS),
    draws: wholeNumber("draws", options.draws ?? 1000, 10, MOST_DRAWS),
    seed: wholeNumber("seed", options.seed ?? 1, 0, Number.MAX_SAFE_INTEGER),
    level,
    contrast: contrast ? [...contrast] : null,
    insist: flagOf("insist", options.insist),
    keepDraws: flagOf("keepDraws", options.keepDraws),
  };
}

export function candidatesOf(options: MediationOptions): Candidate[] {
  const { candidates } = options;
  const x = columnName("x", options.x);
  if (candidates === undefined) return [{ name: "model", specification: specify(x, options) }];
  if (!Array.isArray(candidates) || candidates.length === 0)
    throw mustBe("candidates", "a list of one or more models", candidates);
  if (candidates.length > MOST_CANDIDATES) {
    throw new OckhamError(
      "too-large",
      `Fit at most ${MOST_CANDIDATES} candidates in one run, not ${candidates.length}.`,
    );
  }
  return candidates.map((candidate: unknown, i) => {
    const name = isMapping(candidate) ? candidate.name : undefined;
    if (typeof name !== "string" || name.trim() === "") throw invalid(`Candidate ${i + 1} needs a name.`);
    if (candidates.slice(0, i).some((earlier) => earlier.name === name)) {
      throw invalid(`Two candidates are named ${quoted(name)}. Give each its own name.`);
    }
    const own: MediationStructure = Object.fromEntries(
      Object.entries(candidate as object).filter(([, value]) => value !== undefined),
    );
    checkKeys(`The candidate ${quoted(name)}`, own, ["name", ...STRUCTURE_KEYS]);
    return inCandidate(name, () => {
      const prior = { ...priorTexts(options.prior), ...priorTexts(own.prior) };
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
export function mediatorFamiliesOf(given: unknown, count: number): MediatorFamily[] {
  const families = listOf("mediatorFamily", given ?? "gaussian").map((family) =>
    choiceOf("A mediator's family", family, MEDIATOR_FAMILIES),
  );
  if (families.length === 1) return new Array(count).fill(families[0]);
  if (families.length !== count) throw invalid("Give one mediator family for all mediators, or one for each.");
  return families;
}

function specify(x: string, structure: MediationStructure): MediationSpecification {
  const mediators = listOf("mediator", structure.mediator);
  if (mediators.length < 1 || mediators.length > 2) throw invalid("Name one mediator, or two that act in series.");
  const mediatorFamilies = mediatorFamiliesOf(structure.mediatorFamily, mediators.length);
  const diagram = diagramOf(mediatorFamilies);
  const covariates = listOf("covariates", structure.covariates);
  const moderator = structure.moderator == null ? null : columnName("moderator", structure.moderator);
  if (moderator === null && (structure.moderates !== undefined || structure.at !== undefined)) {
    throw invalid("moderates and at need a moderator. Name its column.");
  }
  const at = structure.at === undefined ? null : numbersOf("at", structure.at);
  if (at) wholeNumber("The number of values in at", at.length, 1, MOST_MODERATOR_VALUES);
  return {
    x,
    mediators,
    outcome: columnName("outcome", structure.outcome),
    mediatorFamilies,
    outcomeFamily: choiceOf("The outcome's family", structure.outcomeFamily ?? "gaussian", OUTCOME_FAMILIES),
    outcomeLevels: listOf("outcomeLevels", structure.outcomeLevels),
    slopes: arrowsNamed("slopes", structure.slopes, diagram),
    independentSlopes: flagOf("independentSlopes", structure.independentSlopes),
    mediatorCovariates: [...covariates, ...listOf("mediatorCovariates", structure.mediatorCovariates)],
    outcomeCovariates: [...covariates, ...listOf("outcomeCovariates", structure.outcomeCovariates)],
    moderator,
    moderates: moderator === null ? [] : arrowsNamed("moderates", structure.moderates ?? "a", diagram),
    at,
    priors: choiceOf("priors", structure.priors ?? "scaled", ["scaled", "unit"]),
    prior: priorTexts(structure.prior),
  };
}

/** The arrows that a list names, in the diagram's order. In a serial model, a stands for a1 and a2, and b likewise. */
function arrowsNamed(option: string, list: unknown, { arrows }: Diagram): string[] {
  const choices = [...new Set(arrows.flatMap(({ name }) => [letterOf(name)[0], letterOf(name)])), "none"];
  const letters = listOf(option, list).map((item) =>
    choiceOf(`Each of ${option}`, foldCase(item).replace(/^c(['′’]|prime)$/, "c"), choices),
  );
  return arrows.map(({ name }) => name).filter((name) => letters.some((letter) => letterOf(name).startsWith(letter)));
}

function priorTexts(prior: unknown = {}): Record<string, string> {
  if (!isMapping(prior) || Object.values(prior).some((text) => typeof text !== "string")) {
    throw invalid('prior must pair names with distributions, such as { aWithin: "normal(0, 0.5)" }.');
  }
  return { ...prior } as Record<string, string>;
}
