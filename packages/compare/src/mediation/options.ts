/** The options of `mediate`. */
import { type BayesProgress, type SamplingOptions, samplingRules } from "../bayes/options.ts";
import { checkValue, is, type OptionRules } from "../options.ts";
import { foldCase } from "../wording.ts";
import type { MediatorFamily, OutcomeFamily } from "./families.ts";

/** A list, or its items joined by commas. */
export type List<Item extends string = string> = readonly Item[] | string;

/** What may differ between the candidates of one run. */
export interface MediationStructure {
  /** One column, or two in series: x → m₁ → m₂ → y. */
  mediator?: List;
  outcome?: string;
  /** One for all mediators, or one each. The default is gaussian. */
  mediatorFamily?: List<MediatorFamily>;
  /** The default is gaussian. */
  outcomeFamily?: OutcomeFamily;
  /** An ordinal outcome's categories from the lowest up. They are needed where they are words. */
  outcomeLevels?: List;
  /** The within paths that vary between participants: a, b and c, and in a serial model d, or one of a1, a2, b1 and b2. */
  slopes?: List;
  /** Fixes the slopes' correlations at 0. */
  independentSlopes?: boolean;
  /** Columns for every equation, for the mediators' only, and for the outcome's only. */
  covariates?: List;
  mediatorCovariates?: List;
  outcomeCovariates?: List;
  /** A column that changes some within paths. Null takes it away from a candidate. */
  moderator?: string | null;
  /** The paths that it changes, named as in `slopes`. The default is a. */
  moderates?: List;
  /** Its values at which effects are given. The default is its two values, or else its mean and one SD either side. */
  at?: readonly number[];
  /** `scaled`, the default, follows the data's units; `unit` does not. */
  priors?: "scaled" | "unit";
  /** Priors for single parameters, in the data's units, such as `{ aWithin: "normal(0, 0.5)" }`. */
  prior?: Readonly<Record<string, string>>;
}

/** A named model. What it leaves out comes from the run's own options. */
export interface MediationCandidate extends MediationStructure {
  name: string;
}

/** How far `mediate` has come. */
export type MediationProgress = BayesProgress;

/** The columns, the models and the sampling of `mediate`. */
export interface MediationOptions extends MediationStructure, SamplingOptions {
  /** The columns that together identify a row. */
  participant: string;
  trial: string;
  /** The exposure: numbers, or two labels. */
  x: string;
  mediator: List;
  outcome: string;
  candidates?: readonly MediationCandidate[];
  /** What becomes of a row that lacks a value which some candidate needs. The default is to refuse it, unless `quality` is given. */
  incomplete?: "refuse" | "drop";
  /** A column of 1/0, true/false, yes/no or pass/fail. Only the complete rows that pass are analysed. */
  quality?: string;
  /** The two exposures that natural effects compare. The default is x's two values, or else one within-participant SD. */
  contrast?: readonly number[];
}

export const listRule = is.oneOrMore(is.text);

export function itemsOf(list: List = []): string[] {
  return (typeof list === "string" ? list.split(",").map((item) => item.trim()) : list).filter((item) => item !== "");
}

/** One of `choices`, in any letter case. */
export function choiceOf<Choice extends string>(option: string, text: string, choices: readonly Choice[]): Choice {
  return checkValue(option, foldCase(text), is.oneOf(choices)) as Choice;
}

export const structureRules: OptionRules<MediationStructure> = {
  mediator: listRule,
  outcome: is.column,
  mediatorFamily: listRule,
  outcomeFamily: is.text,
  outcomeLevels: listRule,
  slopes: listRule,
  independentSlopes: is.flag,
  covariates: listRule,
  mediatorCovariates: listRule,
  outcomeCovariates: listRule,
  moderator: { ...is.column, accepts: (value) => value === null || is.column.accepts(value) },
  moderates: listRule,
  at: is.listOf(is.number),
  priors: is.text,
  prior: is.mappingOf(is.text),
};

export const mediationRules: OptionRules<MediationOptions> = {
  ...structureRules,
  ...samplingRules,
  participant: is.column,
  trial: is.column,
  x: is.column,
  candidates: is.listOf(is.mapping),
  incomplete: is.text,
  quality: is.column,
  contrast: is.listOf(is.number),
};
