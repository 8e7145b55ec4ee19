/** Fitted values, residuals, and predictions for new rows. */

import { addColumns, OckhamError } from "@ockham/core-wasm";
import { familyOf } from "../formula/family.ts";
import { type CodedRows, codeRows, type RowParts } from "../formula/new-rows.ts";
import { isLogged } from "../formula/outcome.ts";
import { designTable } from "../formula/rows.ts";
import { checkOptions, is, type OptionRules } from "../options.ts";
import type { Column } from "../table/column.ts";
import { type Data, type Table, toTable } from "../table/table.ts";
import { termEffects } from "./effects.ts";
import { nullSpace } from "./estimability.ts";
import { linearPredictor } from "./linear-predictor.ts";
import type { Model } from "./model.ts";
import { meanOutcomes, scoredOutcome } from "./outcome-means.ts";
import { hasUnequalSds, otherPrecisions } from "./row-precisions.ts";

/** What a prediction includes. */
export interface PredictOptions {
  /** Whether to add each known cluster's effects. The default is true. A new cluster's effects are 0. */
  random?: boolean;
  /**
   * The outcome's mean (the default), or the linear predictor. A mean counts any extra zeros, and an ordinal outcome's
   * is its mean category.
   */
  scale?: "response" | "link";
}

export const predictRules: OptionRules<PredictOptions> = { random: is.flag, scale: is.oneOf(["response", "link"]) };

/** The fitted value of each row that the model used. */
export function fitted(model: Model, options: PredictOptions = {}): number[] {
  checkOptions(options, predictRules);
  const { random = true, scale } = options;
  const eta = linearPredictor(model, random ? termEffects(model) : []);
  return Array.from(scale === "link" ? eta : meanOutcomes(model, eta));
}

/** The outcome less its fitted value, for each row that the model used. */
export function residuals(model: Model, options: Pick<PredictOptions, "random"> = {}): number[] {
  checkOptions(options, { random: is.flag });
  const outcome = scoredOutcome(model.design);
  return fitted(model, options).map((mean, row) => outcome[row] - mean);
}

/** A missing column is named as the new rows' lack, since the fitted data has it. */
function codeNewRows({ design }: Model, table: Table, parts: RowParts): CodedRows {
  try {
    return codeRows(design, table, parts);
  } catch (error) {
    if (!(error instanceof OckhamError) || error.code !== "unknown-column") throw error;
    throw new OckhamError(error.code, `The rows to predict lack a column that the model needs. ${error.message}`);
  }
}

/** The complete rows of a table, with their linear predictors. */
export interface PredictedRows extends CodedRows {
  eta: Float64Array;
  /** Whether the model has precision weights, and the table does too. */
  weighted: boolean;
  /** Those weights, over the squares of any unequal residual SDs that matter to the prediction. */
  weights: Float64Array | null;
  /** For each of the table's rows, its place among these; −1 where it is incomplete, or cannot be estimated. */
  places: Int32Array;
}

/** `ofOutcome` codes all that a new outcome varies by: the random terms even where their effects are left out, and the SDs. */
export function predictedRows(model: Model, table: Table, options: PredictOptions, ofOutcome = false): PredictedRows {
  const { random = true, scale } = options;
  // A lognormal mean depends on the SD.
  const sigma = hasUnequalSds(model) && (ofOutcome || (isLogged(model) && scale !== "link"));
  const coded = codeNewRows(model, table, { random: random || ofOutcome, zero: scale !== "link", sigma });
  const places = new Int32Array(table.rowCount).fill(-1);
  estimableRows(model, coded).forEach((estimable, row) => {
    if (estimable) places[coded.rows ? coded.rows[row] : row] = row;
  });
  const eta = linearPredictor(model, random ? termEffects(model) : [], coded);
  const given = precisionWeights(model, table, coded);
  const weights = sigma ? otherPrecisions(model, table, coded, given) : given;
  return { ...coded, eta, weighted: given !== null, weights, places };
}

/** A row that has no weight counts as one of weight 1. */
function precisionWeights({ design }: Model, table: Table, { n, rows }: CodedRows): Float64Array | null {
  const { weights, data } = design;
  if (!weights || familyOf(design).weights !== "precision") return null;
  const holdsWeights = ({ values }: Column) => weights.every((own, row) => own === values?.[design.rows?.[row] ?? row]);
  const name = data.columns.findLast(holdsWeights)?.name;
  const values = name !== undefined && table.has(name) ? table.column(name).values : null;
  return values && new Float64Array(n).map((_, row) => Math.max(0, values[rows ? rows[row] : row]) || 1);
}

export const predictedValues = (model: Model, rows: PredictedRows, { scale }: PredictOptions): Float64Array =>
  scale === "link" ? rows.eta : meanOutcomes(model, rows.eta, rows);

/**
 * A prediction for each row of `data`, which by default is the model's own table. It is null where a predictor is
 * missing, and where the data cannot estimate it, as in a cell that was empty. The values must be in the units of the table that was fitted.
 */
export function predict(
  model: Model,
  data: Data = designTable(model.design),
  options: PredictOptions = {},
): (number | null)[] {
  checkOptions(options, predictRules);
  const rows = predictedRows(model, toTable(data), options);
  const values = predictedValues(model, rows, options);
  return Array.from(rows.places, (place) => (place < 0 ? null : values[place]));
}

/** 0 for a row whose prediction would depend on which of some aliased columns was dropped. */
function estimableRows(model: Model, { n, fixed }: CodedRows): Uint8Array {
  const estimable = new Uint8Array(n).fill(1);
  const nulls = nullSpace(model);
  if (nulls.length === 0) return estimable;
  const blocks = fixed.blocks.map(({ values, column }) => ({ values: values?.map(Math.abs) ?? null, column }));
  for (const vector of nulls) {
    const weights = new Float64Array(fixed.names.length);
    for (const { column, weight } of vector) weights[column] = weight;
    const sums = addColumns(new Float64Array(n), fixed.blocks, weights);
    const sizes = addColumns(new Float64Array(n), blocks, weights.map(Math.abs));
    for (let row = 0; row < n; row++) if (Math.abs(sums[row]) > 1e-6 * sizes[row]) estimable[row] = 0;
  }
  return estimable;
}
