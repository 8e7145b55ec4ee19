/** Compares models, given as formulas on one table or as earlier fits. */

import { OckhamError } from "@ockham/core-wasm";
import { type FitOptions, fitOptionRules } from "../fit/fit.ts";
import type { Model } from "../fit/model.ts";
import { buildDesigns } from "../formula/build-designs.ts";
import type { Design } from "../formula/design.ts";
import { type FamilyChoice, isLinear } from "../formula/family.ts";
import { type Summary, summarize } from "../inference/summary.ts";
import type { Note } from "../notes.ts";
import { checkOptions, is, type OptionRules } from "../options.ts";
import { tooLarge } from "../table/limits.ts";
import type { Data } from "../table/table.ts";
import { Candidates } from "./candidates.ts";
import { onOneBasis, requireSameOutcome } from "./guards.ts";
import { testPair } from "./pair-test.ts";
import type { Comparison, PairTest } from "./result.ts";
import { bestOf, comparedModels, gatheredNotes, modelNames, settingOf, testNotes } from "./support.ts";

/** How `compare` fits, tests and reports. For earlier fits, `family` and `weights` are each model's own. */
export interface CompareOptions extends Omit<FitOptions, "family" | "reml"> {
  /** One family for all the models, or one for each. The default is "gaussian". */
  family?: FamilyChoice | readonly FamilyChoice[];
  /**
   * True compares by REML, which needs the same fixed effects in every model. By default the comparison is by ML and
   * `details` of a Gaussian mixed model are by REML; false makes both ML.
   */
  reml?: boolean;
  /** The level of the tests' verdicts. The default is 0.05. */
  alpha?: number;
  /** Whether to summarise the best-supported model. The default is true. */
  details?: boolean;
  /** Whether that summary has profile intervals for its random effects. The default is false. */
  profile?: boolean;
  /** Whether to decide the nesting of every pair, and not only of successive ones. The default is false. */
  nesting?: boolean;
}

export const verdictOptionRules = { alpha: is.probability, details: is.flag, profile: is.flag };

export const compareOptionRules: OptionRules<CompareOptions> = {
  ...fitOptionRules,
  ...verdictOptionRules,
  family: is.oneOrMore(is.text),
  nesting: is.flag,
};

const MOST_MODELS = 1_000;

/** A comparison before its conclusion. */
export interface Examination {
  candidates: Candidates;
  /** As the user gave them. Under REML the candidates may have another basis. */
  designs: Design[];
  tests: PairTest[];
  alpha: number;
  options: CompareOptions;
  notes: Note[];
}

/**
 * Fits formulas to the rows that are complete for all of them. Gives each model's criteria, a test of each successive
 * pair, and the best-supported model. A comparison that would not be valid is refused.
 */
export function compare(data: Data, formulas: readonly string[], options?: CompareOptions): Comparison;
/** The same for earlier fits, which must have identical rows and outcomes. They are refitted where they must be. */
export function compare(models: readonly Model[], options?: CompareOptions): Comparison;
export function compare(...input: CompareInput<CompareOptions>): Comparison {
  return conclude(examine(input, compareOptionRules));
}

/** The arguments of either form of `compare`. */
export type CompareInput<Options> =
  [data: Data, formulas: readonly string[], options?: Options] | [models: readonly Model[], options?: Options];

export function checkedAlpha(alpha = 0.05): number {
  if (alpha > 0 && alpha < 1) return alpha;
  throw new OckhamError("invalid-option", `alpha must lie between 0 and 1, as 0.05 does; ${alpha} does not.`);
}

const isModel = (value: unknown): value is Model => (value as Model | null)?.design?.parsed !== undefined;

/** Fits the models behind the guards, and tests each successive pair. */
export function examine(
  [first, second, third]: CompareInput<CompareOptions>,
  types: OptionRules<CompareOptions>,
): Examination {
  const formulas = Array.isArray(second) ? (second as string[]) : null;
  const earlier = !formulas && Array.isArray(first) && first.every(isModel) ? (first as Model[]) : [];
  const options = ((formulas ? third : second) ?? {}) as CompareOptions;
  const count = (formulas ?? earlier).length;
  if (count < 2) {
    const usage = 'compare(data, ["y ~ 1", "y ~ x"]) or compare([model1, model2])';
    throw new OckhamError("invalid-option", `A comparison needs a list of two or more models, as in ${usage}.`);
  }
  if (count > MOST_MODELS) throw tooLarge("The comparison", MOST_MODELS, "model", "Compare fewer at once.");
  checkOptions(options, types);
  const alpha = checkedAlpha(options.alpha);
  const { family, weights, reml = false } = options;
  const designs = formulas ? buildDesigns(first, formulas, { family, weights }) : earlier.map(({ design }) => design);
  requireSameOutcome(designs);

  const quadrature = options.quadrature ?? Math.max(1, ...earlier.map((model) => model.quadrature ?? 1));
  const candidates = new Candidates({ reml, quadrature });
  const refitted: number[] = [];
  for (const [place, design] of (reml ? onOneBasis(designs) : designs).entries()) {
    const given: Model | undefined = earlier[place];
    const usable = given?.design === design && candidates.accepts(given);
    if (given && !usable) refitted.push(place);
    candidates.models.push(usable ? given : candidates.fit(design));
  }
  candidates.settle();
  for (const place of designs.keys()) candidates.requireConverged(place);
  const tests = designs.slice(1).map((_, place) => testPair(candidates, place, place + 1, alpha));
  const message = `${modelNames(refitted)}: Fitted again by ${reml ? "REML" : "ML"}, so that all are fitted alike.`;
  return {
    candidates,
    designs,
    tests,
    alpha,
    options,
    notes: refitted.length > 0 ? [{ code: "refitted", message }] : [],
  };
}

/** Weighs the evidence, and details the model that it supports. */
export function conclude({ candidates, designs, tests, alpha, options, notes }: Examination): Comparison {
  const models = comparedModels(candidates.models);
  const best = bestOf(models, tests);
  const places = [...models.keys()];
  const { overall } = best;
  return {
    ...settingOf(candidates, alpha),
    models,
    tests,
    best,
    nesting: options.nesting
      ? places.map((i) => places.map((j) => i === j || candidates.nesting(i, j) !== null))
      : null,
    details: detailsOf(candidates, overall, designs[overall], options),
    notes: [...gatheredNotes(candidates.models), ...notes, ...testNotes(tests)],
  };
}

/** The summary of one candidate: by REML if it is a Gaussian mixed model, unless ML is asked for. */
export function detailsOf(
  candidates: Candidates,
  place: number,
  design: Design,
  options: CompareOptions,
): Summary | null {
  const { reml, details = true, profile = false } = options;
  if (!details) return null;
  return summarize(candidates.forReport(place, design, reml ?? (isLinear(design) && design.random.length > 0)), {
    profile,
  });
}
