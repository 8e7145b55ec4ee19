/** Ranks every subset of a formula's fixed terms. */

import { OckhamError } from "@ockham/core-wasm";
import { Candidates } from "../comparison/candidates.ts";
import { type CompareOptions, detailsOf } from "../comparison/compare.ts";
import { type Criterion, criterionNames, criterionTable, requireCriteria, sampleOf } from "../comparison/criteria.ts";
import { remlRefusal } from "../comparison/guards.ts";
import {
  choiceOf,
  isMarginOf,
  POST_SELECTION,
  resampleBatches,
  type Stability,
  type StabilityOptions,
  stabilityNotes,
  stabilityOf,
  stabilityOptionRules,
} from "../comparison/stability.ts";
import { comparisonHeading } from "../comparison/support.ts";
import { criteria } from "../fit/criteria.ts";
import { type FitOptions, fitOptionRules } from "../fit/fit.ts";
import type { Model } from "../fit/model.ts";
import { chooseQuadrature } from "../fit/quadrature.ts";
import { buildDesigns } from "../formula/build-designs.ts";
import { withOnlyTerms } from "../formula/columns.ts";
import type { Design } from "../formula/design.ts";
import { familyFields } from "../formula/family.ts";
import { printFormula } from "../formula/formula.ts";
import { codeRows } from "../formula/new-rows.ts";
import { evaluationWork } from "../inference/likelihood.ts";
import type { Note } from "../notes.ts";
import { checkOptions, invalidOption, is, type OptionRules } from "../options.ts";
import { type Pool, type PoolOptions, withPool } from "../parallel/pool.ts";
import { type Data, toTable } from "../table/table.ts";
import { counted, grouped, listed } from "../wording.ts";
import { averagedCoefficients, averagedPredictions, centred } from "./averaging.ts";
import { addRanking, emptyRanking, type Ranking } from "./ranking.ts";
import type { RankedModel, Selection } from "./result.ts";
import { fitSubset, isMaskable, type SubsetProblem } from "./subset-fits.ts";
import { countSubsets, type Subsets, subsetsOf, termsIn, weakestLast } from "./subsets.ts";

/** How `select` ranks and reports. Subsets are always compared by ML. */
export interface SelectOptions
  extends FitOptions,
    Pick<CompareOptions, "details" | "profile">,
    StabilityOptions,
    PoolOptions {
  /** The default is "aicc". */
  rank?: Criterion;
  /** Terms that every subset has, with their margins. */
  keep?: string | readonly string[];
  /** How many of the best subsets to list. The default is 10. Weights and averages always cover all. */
  top?: number;
  /** Rows for which to average the predictions. */
  predict?: Data;
  /** Counts subsets, those of the resamples too. */
  onProgress?: (progress: { done: number; total: number }) => void;
}

const optionRules: OptionRules<SelectOptions> = {
  ...fitOptionRules,
  ...stabilityOptionRules,
  details: is.flag,
  profile: is.flag,
  rank: is.oneOf(criterionNames),
  keep: is.oneOrMore(is.text),
  top: is.wholeNumber(1, 2 ** 16),
  predict: { wanted: "a table", accepts: (value) => typeof value === "object" && value !== null },
  workers: is.number,
  signal: is.signal,
  createWorker: is.function,
  onProgress: is.function,
};

/** Over all the resamples. */
const MOST_FITS = 1e9;

/** A search, ready for the workers. */
interface Search {
  problem: SubsetProblem;
  subsets: Subsets;
  count: number;
  /** A rough count of the operations that one subset takes. */
  work: number;
  /** Told of newly fitted subsets. */
  advance(count: number): void;
}

/**
 * Fits every subset of the formula's fixed terms that keeps marginality, to the rows that are complete for all. Gives
 * the best, each term's importance, and coefficients averaged over all. The result is the same with any number of workers.
 */
export async function select(data: Data, formula: string, options: SelectOptions = {}): Promise<Selection> {
  checkOptions(options, optionRules);
  const { rank = "aicc", top = 10, level = 0.95 } = options;
  const [design] = buildDesigns(data, [formula], { family: options.family, weights: options.weights });
  const newRows = options.predict && toTable(options.predict);
  // Rows that cannot be predicted are refused before the search.
  if (newRows) codeRows(design, newRows, { random: false });
  const search = planSearch(design, rank, options);
  const { problem, subsets, count } = search;
  const optional = subsets.optional.map((term) => design.terms[term]);

  return withPool("selection", options, async (pool) => {
    const ranking = await rankAll(pool, search, top);
    if (ranking.top.length === 0) throw nothingRanked(problem, subsets);
    const candidates = new Candidates({ reml: false, quadrature: problem.quadrature });
    const best = fitSubset(problem, ranking.top[0].subset) ?? fitTerms(problem, termsIn(ranking.top[0].subset));
    candidates.models.push(best);
    const stability = await stabilityOfSearch(pool, search, best, options);
    const averaged = averagedCoefficients(design, optional, ranking.averages, level);
    return {
      ...comparisonHeading(candidates),
      formula,
      ...familyFields(design),
      mixed: design.random.length > 0,
      rank,
      kept: design.terms.filter((term) => !optional.includes(term)).map(({ label }) => label),
      count,
      failed: ranking.failed,
      level,
      models: rankedModels(problem, ranking),
      importance: design.terms
        .map(({ label }, term) => ({ term: label, weight: Math.min(1, ranking.termWeights[term] / ranking.weight) }))
        .sort((a, b) => b.weight - a.weight),
      averaged,
      predictions: newRows ? averagedPredictions(design, newRows, ranking.averages, level) : null,
      stability: stability && { ...stability, models: stability.models.slice(0, top) },
      details: detailsOf(candidates, 0, best.design, options),
      notes: [
        ...best.notes,
        ...searchNotes(
          search,
          ranking.failed,
          averaged.filter(({ estimate }) => estimate === null),
        ),
        ...(stability ? stabilityNotes(stability, problem.sample.clusters) : []),
        POST_SELECTION,
      ],
    };
  });
}

function fitTerms({ design, quadrature }: SubsetProblem, terms: number[]): Model {
  return new Candidates({ reml: false, quadrature }).fit(withOnlyTerms(design, terms));
}

/** Refuses what cannot be done, and learns from the smallest and the widest model how to do the rest. */
function planSearch(design: Design, criterion: Criterion, options: SelectOptions): Search {
  const { keep = [], stability = 0, reml, onProgress } = options;
  if (reml) throw remlRefusal("The subsets differ in their fixed effects");
  requireCriteria([criterion], [design]);
  const subsets = subsetsOf(design, [keep].flat());
  if (subsets.optional.length === 0) {
    const found = design.terms.length > 0 ? "Every term is kept" : "The formula has no fixed terms";
    throw new OckhamError(
      "invalid-option",
      `${found}, so there is nothing to select. Add the terms that are in doubt.`,
    );
  }
  const count = countSubsets(subsets);
  if (stability * count > MOST_FITS) {
    const size = `of ${grouped(stability)} with ${counted(count, "subset")} needs more than ${grouped(MOST_FITS)} fits`;
    throw invalidOption("stability", `${size}, which is the limit. Use fewer resamples or terms.`);
  }
  const leavesOut = "leavesOut" in criterionTable[criterion];
  if (stability > 0 && leavesOut) {
    const reason = "a cluster that is drawn twice would be predicted from itself";
    throw invalidOption(
      "stability",
      `cannot go with ranking by ${criterion}, since ${reason}. Rank by another criterion.`,
    );
  }
  const sample = sampleOf([design]);
  const quadrature = options.quadrature ?? chooseQuadrature([withOnlyTerms(design, keptTerms(subsets)), design]);
  const problem = { design, criterion, sample, quadrature, averaging: true };
  const smallest = fitTerms(problem, keptTerms(subsets));
  const widest = fitSubset(problem, new Uint8Array(design.terms.length).fill(1)) ?? smallest;
  const refits = leavesOut ? sample.clusters : 1;
  const rowWork = isMaskable(problem) ? 0 : 100 * design.n * design.fixed.blocks.length;
  let done = 0;
  return {
    problem,
    subsets: weakestLast(subsets, termStrengths(design, widest)),
    count,
    work: refits * (3 * evaluationWork(widest) + rowWork),
    advance(more) {
      done += more;
      onProgress?.({ done, total: count * (1 + stability) });
    },
  };
}

const keptTerms = ({ needs, optional }: Subsets) => [...needs.keys()].filter((term) => !optional.includes(term));

/** Each term's sum of squared z values in a model; 0 where that lacks the term. */
function termStrengths({ terms, fixed }: Design, { coefficients }: Model): number[] {
  const squares = new Map(coefficients.map(({ name, estimate, se }) => [name, (estimate / se) ** 2 || 0]));
  return terms.map(({ start, count }) =>
    fixed.names.slice(start, start + count).reduce((sum, name) => sum + (squares.get(name) ?? 0), 0),
  );
}

/** A worker is worth starting for this much work, which takes about a second. */
const WORK_A_WORKER = 3e9;

/** A stretch's first fit has no neighbour, and its averages are a square matrix, so there are only so many. */
const MOST_STRETCHES = 256;
const MOST_AVERAGE_CELLS = 2e7;

async function rankAll(pool: Pool<"selection">, search: Search, top: number): Promise<Ranking> {
  const { problem, subsets, count, work } = search;
  const width = problem.design.fixed.names.length;
  const stretches = Math.ceil(
    Math.min(MOST_STRETCHES, count / 4, MOST_AVERAGE_CELLS / width ** 2, (count * work) / WORK_A_WORKER),
  );
  const length = Math.ceil(count / stretches);
  const step = Math.min(pool.size, Math.ceil(count / length));
  const { design, restore } = centred(problem.design);
  // A report can arrive after its worker's answer.
  let left = count;
  const report = (more: number) => {
    if (left > 0) search.advance(Math.min(more, left));
    left -= more;
  };
  const shares = await pool.map(
    Array.from({ length: step }, (_, first) => ({ length, first, step })),
    (share, worker) => worker.run("rankSubsets", { ...problem, design }, subsets, top, share, report),
  );
  report(left);
  const ranking = emptyRanking(design.terms.length, width);
  for (let stretch = 0; stretch * length < count; stretch++)
    addRanking(ranking, top, shares[stretch % step][Math.floor(stretch / step)]);
  return { ...ranking, averages: restore(ranking.averages) };
}

async function stabilityOfSearch(
  pool: Pool<"selection">,
  { problem, subsets, count, advance }: Search,
  best: Model,
  options: StabilityOptions,
): Promise<Stability | null> {
  if (options.stability === undefined) return null;
  const winners = await pool.map(resampleBatches(options.stability), async (indices, worker) => {
    const choices = await worker.run("chooseInResamples", problem, subsets, options.seed ?? 1, indices);
    advance(indices.length * count);
    return choices;
  });
  const { design } = problem;
  const optional = subsets.optional.map((term) => design.terms[term]);
  return stabilityOf([design], optional, choiceOf(best), winners.flat(), options);
}

function rankedModels({ design: { parsed, n }, criterion, sample }: SubsetProblem, ranking: Ranking): RankedModel[] {
  return ranking.top.map(({ subset, deviance, parameters, value }) => {
    const terms = termsIn(subset).map((term) => parsed.terms[term]);
    const delta = value - ranking.least;
    return {
      formula: printFormula({ ...parsed, terms }),
      terms: terms.map(({ label }) => label),
      ...criteria(deviance, parameters, n, sample.observations),
      [criterionTable[criterion].field]: value,
      delta,
      weight: Math.exp(-delta / 2) / ranking.weight,
    };
  });
}

function nothingRanked(problem: SubsetProblem, subsets: Subsets): OckhamError {
  const { formula, notes } = fitTerms(problem, keptTerms(subsets));
  const failure = notes.find(({ code }) => code === "not-converged")?.message;
  const reason = failure ?? `There are too few rows for the ${criterionTable[problem.criterion].label} of ${formula}.`;
  return new OckhamError("not-converged", `No subset could be ranked. ${reason}`);
}

function searchNotes({ problem, subsets, count }: Search, failed: number, diverging: { name: string }[]): Note[] {
  const { terms } = problem.design;
  const notes: Note[] = [];
  if (failed > 0) {
    const reason = `could not be fitted, or ${failed > 1 ? "have" : "has"} no ${criterionTable[problem.criterion].label}`;
    const message = `${grouped(failed)} of the ${counted(count, "subset")} ${reason}. The weights are among the others.`;
    notes.push({ code: "subsets-failed", message });
  }
  if (diverging.length > 0) {
    const found = `${listed(diverging.map(({ name }) => name))}: some subsets predict rows perfectly`;
    notes.push({ code: "separation", message: `There is no average for ${found}, and so have no finite estimate.` });
  }
  const tied = subsets.optional.filter((term) =>
    subsets.needs[term].some((other) => !isMarginOf(terms[other], terms[term])),
  );
  if (tied.length > 0) {
    const found = `${listed(tied.map((term) => terms[term].label))} would be coded otherwise without an earlier term`;
    const message = `${found}, and so was tried only beside it. With an intercept and every margin, all subsets are tried.`;
    notes.push({ code: "coding-tied", message });
  }
  return notes;
}
