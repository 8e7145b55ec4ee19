/** The bottom-up strategy for a two-level model. */

import { OckhamError } from "@ockham/core-wasm";
import { type FitOptions, fitOptionRules } from "../fit/fit.ts";
import type { Variable } from "../formula/algebra.ts";
import { designBuilder } from "../formula/build-designs.ts";
import type { Design } from "../formula/design.ts";
import { quoteName } from "../formula/expression.ts";
import { isLinear } from "../formula/family.ts";
import { formulaColumns, parseFormula } from "../formula/formula.ts";
import { designTable } from "../formula/rows.ts";
import { varianceShares } from "../inference/explained.ts";
import { type Summary, summarize } from "../inference/summary.ts";
import type { Note } from "../notes.ts";
import { checkOptions, is, type OptionRules } from "../options.ts";
import { type Data, toTable } from "../table/table.ts";
import { Candidates } from "./candidates.ts";
import { type CompareOptions, checkedAlpha, detailsOf, verdictOptionRules } from "./compare.ts";
import { remlRefusal } from "./guards.ts";
import { testPair } from "./pair-test.ts";
import { asVariable, variesWithin } from "./predictor-levels.ts";
import type { Best, ModelSupport, PairTest, Setting } from "./result.ts";
import { comparedModels, gatheredNotes, lowest, settingOf, testNotes } from "./support.ts";

/** What `build` searches. The outcome and each predictor is a column's name, or a call such as `log(income)`. */
export interface BuildOptions extends FitOptions, Pick<CompareOptions, "alpha" | "details" | "profile"> {
  outcome: string;
  /** The column that names the clusters. */
  cluster: string;
  /** Predictors that vary within clusters. */
  level1?: readonly string[];
  /** Predictors that describe whole clusters. */
  level2?: readonly string[];
  /** Predictors whose level is to be worked out from the data. */
  predictors?: readonly string[];
  /** An offset for every model, such as `log(exposure)`. */
  offset?: string;
}

const optionRules: OptionRules<BuildOptions> = {
  ...fitOptionRules,
  ...verdictOptionRules,
  outcome: is.column,
  cluster: is.column,
  level1: is.listOf(is.text),
  level2: is.listOf(is.text),
  predictors: is.listOf(is.text),
  offset: is.column,
};

/** One candidate, tested against the model that was kept before it. */
export interface BuildStep extends PairTest {
  stage: "level1" | "level2" | "slope" | "interaction";
  formula: string;
  kept: boolean;
  /** The change in each criterion; a negative one favours the candidate. */
  aicChange: number;
  bicChange: number;
}

/** What `build` returns. */
export interface Build extends Setting {
  level1: string[];
  level2: string[];
  /** The null model's intraclass correlation; outside the Gaussian family, on the latent scale. */
  icc: number;
  /** The null model, and then each step's candidate. */
  models: ModelSupport[];
  steps: BuildStep[];
  /** `tests` and `overall` are the selected model's place in `models`. */
  best: Best;
  /** The last model that was kept, by ML as it was compared. */
  selected: Summary;
  /** The same for reporting: by REML if it is Gaussian and ML was not asked for. */
  details: Summary | null;
  notes: Note[];
}

/** The errors by which a candidate shows that these data cannot support it. */
const UNFITTABLE = [
  "unidentified-random-effects",
  "not-converged",
  "too-many-parameters",
  "too-large",
  "invalid-quadrature",
];

function formulaOf({ outcome, cluster, offset }: BuildOptions, fixed: string[], slopes: string[]): string {
  const terms = [...(fixed.length > 0 ? fixed : ["1"]), ...(offset ? [`offset(${asVariable(offset)})`] : [])];
  return `${asVariable(outcome)} ~ ${terms.join(" + ")} + (${["1", ...slopes].join(" + ")} | ${quoteName(cluster)})`;
}

/** The formula with every predictor, which decides the rows of all the candidates. */
function widestFormula(options: BuildOptions): string {
  const { outcome, cluster, level1 = [], level2 = [], predictors = [] } = options;
  const all = [level1, level2, predictors].flat();
  if (!outcome || !cluster || all.length === 0) {
    throw new OckhamError(
      "invalid-option",
      "build needs an outcome, a cluster, and some level1, level2 or predictors.",
    );
  }
  return formulaOf(options, all.map(asVariable), []);
}

/** The columns that `build` reads with these options, the weights aside. */
export function buildColumns(options: BuildOptions): string[] {
  return formulaColumns(widestFormula(options));
}

/**
 * From the null model, adds all level-1 predictors, all level-2 predictors, each random slope in turn, and each
 * cross-level interaction of a kept slope in turn. Each candidate is tested against the model kept so far.
 */
export function build(data: Data, options: BuildOptions): Build {
  checkOptions(options, optionRules);
  if (options.reml) throw remlRefusal("The bottom-up strategy adds fixed effects");
  const alpha = checkedAlpha(options.alpha);
  const table = toTable(data);
  const designOf = designBuilder(table, [widestFormula(options)], options).another;
  const empty = designOf(formulaOf(options, [], []));
  const { level1, level2, sloped, notes } = sortPredictors(options, empty);
  const candidates = new Candidates({ reml: false, quadrature: options.quadrature });
  const { models } = candidates;
  models.push(candidates.fit(empty));
  candidates.requireConverged(0);

  const steps: BuildStep[] = [];
  let current = { place: 0, fixed: [] as string[], slopes: [] as string[] };
  const attempt = (stage: BuildStep["stage"], addedFixed: string[], addedSlopes: string[] = []): boolean => {
    if (addedFixed.length + addedSlopes.length === 0) return false;
    const next = {
      place: models.length,
      fixed: [...current.fixed, ...addedFixed],
      slopes: [...current.slopes, ...addedSlopes],
    };
    const formula = formulaOf(options, next.fixed, next.slopes);
    try {
      models.push(candidates.fit(designOf(formula)));
      candidates.startAgainIfWorse(current.place, next.place);
      candidates.requireConverged(next.place);
      const test = testPair(candidates, current.place, next.place, alpha);
      const [before, after] = [models[current.place], models[next.place]];
      const kept = test.verdict.favours === next.place;
      steps.push({
        stage,
        formula,
        ...test,
        kept,
        aicChange: after.aic - before.aic,
        bicChange: after.bic - before.bic,
      });
      if (kept) current = next;
      return kept;
    } catch (error) {
      if (addedSlopes.length === 0 || !(error instanceof OckhamError) || !UNFITTABLE.includes(error.code)) throw error;
      candidates.keepFirst(next.place);
      notes.push({
        code: "step-skipped",
        message: `The random slope of ${addedSlopes[0]} was not tested. ${error.message}`,
      });
      return false;
    }
  };
  const texts = (variables: Variable[]) => variables.map(({ text }) => text);
  const [keptLevel1, keptLevel2] = [attempt("level1", texts(level1)), attempt("level2", texts(level2))];
  for (const slope of keptLevel1 ? texts(sloped) : []) attempt("slope", [], [slope]);
  for (const slope of keptLevel2 ? current.slopes : []) {
    for (const moderator of texts(level2)) attempt("interaction", [`${slope}:${moderator}`]);
  }

  const compared = comparedModels(models);
  const { place } = current;
  const { design } = models[place];
  const selected = summarize(candidates.forReport(place, design, false), { profile: false });
  // Outside linear models there is no other estimator, and no profile.
  const details =
    isLinear(design) || options.details === false ? detailsOf(candidates, place, design, options) : selected;
  const optimism = "The model was chosen on these data, so its p-values are too small and its intervals too narrow.";
  return {
    ...settingOf(candidates, alpha),
    level1: level1.map(({ label }) => label),
    level2: level2.map(({ label }) => label),
    icc: varianceShares(models[0]).icc.adjusted,
    models: compared,
    steps,
    best: { tests: place, aic: lowest(compared, "aic"), bic: lowest(compared, "bic"), overall: place },
    selected,
    details,
    notes: [
      ...gatheredNotes(models),
      ...notes,
      ...testNotes(steps),
      { code: "post-selection", message: `${optimism} Confirm it on new data.` },
    ],
  };
}

/** Gives each predictor its level, and notes those whose values belie the level that they were given. */
function sortPredictors(options: BuildOptions, empty: Design) {
  const { outcomeName, random } = empty;
  const table = designTable(empty);
  const cluster = random[0].group.name;
  const sorted = { level1: [] as Variable[], level2: [] as Variable[], sloped: [] as Variable[], notes: [] as Note[] };
  const seen = new Set([outcomeName, cluster]);
  for (const given of ["level1", "level2", "predictors"] as const) {
    for (const item of [options[given] ?? []].flat()) {
      const variable = parseFormula(`${asVariable(item)} ~ 1`, table).outcome;
      const { label } = variable;
      if (seen.has(label)) {
        throw new OckhamError(
          "invalid-option",
          `${label} is named twice among the outcome, the cluster and the predictors. Name it once.`,
        );
      }
      seen.add(label);
      const varies = variesWithin(variable, empty);
      const level = given === "predictors" ? (varies ? "level1" : "level2") : given;
      sorted[level].push(variable);
      if (level === "level1" && varies) sorted.sloped.push(variable);
      if (varies === (level === "level1")) continue;
      const message = varies
        ? `${label} was given as level 2, but varies within a ${cluster}. Check the data, or take its cluster mean with --degroup ${label}:${cluster}.`
        : `${label} was given as level 1, but is constant within each ${cluster}, so no random slope was tried for it.`;
      sorted.notes.push({ code: "predictor-level", message });
    }
  }
  return sorted;
}
