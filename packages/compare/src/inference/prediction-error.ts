/**
 * How far a predicted linear predictor xᵀβ̂ + zᵀb̂ can be from the truth, with the variances taken as known. Its error
 * has three independent parts: (x − a)ᵀ(β̂ − β), where a = −∂(zᵀb̂)/∂β; that of the fitted clusters' effects given β; and
 * the whole effect of any cluster that the model has not seen.
 */
import { type ModelInput, OckhamError, symmetricEigen, withLinearModel } from "@ockham/core-wasm";
import { distributionOf } from "../fit/distribution.ts";
import { termEffects } from "../fit/effects.ts";
import { linearPredictor } from "../fit/linear-predictor.ts";
import type { Model } from "../fit/model.ts";
import { rowsAsUnits } from "../formula/clusters.ts";
import { fullColumns } from "../formula/columns.ts";
import { isLinear } from "../formula/family.ts";
import type { CodedRows } from "../formula/new-rows.ts";
import { meanOf } from "../sums.ts";
import { grouped } from "../wording.ts";
import { addScaled, rowsOf, stack } from "./matrix.ts";

/** Each array has a value for each predicted row. */
export interface PredictionError {
  /** x − a, for each of the design's columns. */
  columns: Float64Array[];
  /** The variance of the fitted clusters' effects given the data and β, and what it was before the data. */
  given: Float64Array;
  prior: Float64Array;
  /** The variance of the effects of clusters that the model has not seen. */
  unseen: Float64Array;
}

/** One independent direction of a term's effects, as a column whose effect has the variance 1. */
interface Direction {
  term: number;
  columnOf(columns: (Float64Array | null)[], n: number): Float64Array;
}

/** 800 MB. */
const MOST_CELLS = 1e8;
/** How many times all other variances a free effect's is. */
const VAGUE = 1e11;

function directionsOf({ random }: Model): Direction[] {
  return random.flatMap(({ sd, correlation }, term) => {
    const { values, vectors } = symmetricEigen(stack(correlation));
    return rowsOf(vectors, sd.length).flatMap((vector, k): Direction[] => {
      const weights = vector.map((entry, j) => entry * sd[j] * Math.sqrt(Math.max(0, values[k])));
      const columnOf: Direction["columnOf"] = (columns, n) =>
        columns.reduce<Float64Array>((sum, own, j) => addScaled(sum, weights[j], own ?? ones(n)), new Float64Array(n));
      return weights.some((weight) => weight !== 0) ? [{ term, columnOf }] : [];
    });
  });
}

const ones = (n: number): Float64Array => new Float64Array(n).fill(1);

function joined(first: ArrayLike<number>, second: ArrayLike<number>): Float64Array {
  const all = new Float64Array(first.length + second.length);
  all.set(first);
  all.set(second, first.length);
  return all;
}

/** What each fitted row says of its linear predictor: w/σ², or the curvature of its log-likelihood at the modes. */
function rowPrecisions(model: Model): Float64Array {
  const { design, n, sigma } = model;
  if (isLinear(model)) return (design.weights ?? ones(n)).map((weight) => weight / (sigma as number) ** 2);
  const { second } = distributionOf(model).expansion(design.outcome, linearPredictor(model, termEffects(model)));
  return second.map((curvature) => Math.max(curvature, 1e-12));
}

/**
 * Salkever's device. The predicted rows are added to the fitted ones, each with a free effect of its own, so that they
 * inform nothing else. For any outcome, that effect's mode is then the row's value less its prediction, and its
 * variance is the prediction's plus the row's own. So the fitter's one factorisation serves every random structure.
 */
function freeEffects(model: Model, random: ModelInput["random"], count: number, largest: number) {
  const { n } = model;
  const precisions = rowPrecisions(model);
  const own = 1 / meanOf(precisions);
  const free = {
    group: rowsAsUnits(n + count),
    columns: [new Float64Array(n + count).fill(Math.sqrt(VAGUE * (own + largest)), n)],
    correlated: false,
  };
  const weights = joined(precisions, ones(count).fill(1 / own));
  const input = { n: n + count, weights, offset: null, fixed: { names: [], blocks: [] }, random: [...random, free] };
  return (outcome: Float64Array) =>
    withLinearModel({ ...input, outcome }, false, (handle) => {
      handle.evaluate(input.random.map((_, term) => handle.termTransform(term)[0] ** -2));
      const { modes, variances } = handle.effects()[random.length];
      const scale = free.columns[0][n];
      return {
        residuals: modes.subarray(n).map((mode) => mode * scale),
        variances: variances.subarray(n).map((variance) => Math.max(0, variance * scale ** 2 - own)),
      };
    });
}

/** `rows` without random terms are predicted from the fixed effects alone, and have only the first part. */
export function predictionError(model: Model, rows: CodedRows, withEffects: boolean): PredictionError {
  const { design, n } = model;
  const width = design.fixed.names.length;
  if ((n + rows.n) * width > MOST_CELLS) {
    const found = `Intervals need all ${grouped(width)} fixed columns of ${grouped(n + rows.n)} fitted and predicted rows`;
    throw new OckhamError("too-large", `${found}, and the limit is ${grouped(MOST_CELLS)} cells. Predict fewer rows.`);
  }
  const columns = fullColumns(rows.fixed, rows.n).map((values) => values ?? ones(rows.n));
  const [prior, unseen] = [new Float64Array(rows.n), new Float64Array(rows.n)];
  const random = (rows.random.length > 0 ? directionsOf(model) : []).map(({ term, columnOf }) => {
    const { group, columns: fittedColumns } = design.random[term];
    const codes = withEffects ? rows.random[term].codes : new Int32Array(rows.n).fill(-1);
    const known = columnOf(rows.random[term].columns, rows.n).map((z, row) => {
      (codes[row] < 0 ? unseen : prior)[row] += z * z;
      return codes[row] < 0 ? 0 : z;
    });
    // A row of an unseen cluster joins the first row's clusters, where its zero changes nothing.
    const all = Int32Array.from(joined(group.codes, codes), (code) => (code < 0 ? group.codes[0] : code));
    const column = joined(columnOf(fittedColumns, n), known);
    return { group: { codes: all, count: group.count }, columns: [column], correlated: false };
  });
  const largest = prior.reduce((most, variance) => Math.max(most, variance), 0);
  if (largest === 0) return { columns, given: prior, prior, unseen };
  const solve = freeEffects(model, random, rows.n, largest);
  fullColumns(design.fixed, n).forEach((values, j) => {
    if (values?.some((value) => value !== 0) ?? true)
      columns[j] = solve(joined(values ?? ones(n), columns[j])).residuals;
  });
  return { columns, given: solve(ones(n + rows.n)).variances, prior, unseen };
}
