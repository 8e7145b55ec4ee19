/** Fitted values, residuals, and predictions for new rows. */

import { addColumns } from "@ockham/core-wasm";
import { linkOf, linkTable } from "../formula/family.ts";
import { type CodedRows, codeRows } from "../formula/new-rows.ts";
import { designTable } from "../formula/rows.ts";
import { checkOptions, is, type OptionRules } from "../options.ts";
import { type Data, toTable } from "../table/table.ts";
import { termEffects } from "./effects.ts";
import { nullSpace } from "./estimability.ts";
import { linearPredictor } from "./linear-predictor.ts";
import type { Model } from "./model.ts";

/** What a prediction includes. */
export interface PredictOptions {
  /** Whether to add each known cluster's effects. The default is true. A new cluster's effects are 0. */
  random?: boolean;
  /** The outcome's scale (the default), or that of the linear predictor. They differ outside the Gaussian family. */
  scale?: "response" | "link";
}

export const predictRules: OptionRules<PredictOptions> = { random: is.flag, scale: is.oneOf(["response", "link"]) };

/** The fitted value of each row that the model used. */
export function fitted(model: Model, options: PredictOptions = {}): number[] {
  checkOptions(options, predictRules);
  const { random = true, scale } = options;
  return Array.from(linearPredictor(model, random ? termEffects(model) : []), onScale(model, scale));
}

/** The outcome less its fitted value, for each row that the model used. */
export function residuals(model: Model, options: Pick<PredictOptions, "random"> = {}): number[] {
  checkOptions(options, { random: is.flag });
  return fitted(model, options).map((mean, row) => model.design.outcome[row] - mean);
}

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
  const { random = true, scale } = options;
  const table = toTable(data);
  const coded = codeRows(model.design, table, { random });
  const transform = onScale(model, scale);
  const estimable = estimableRows(model, coded);
  const predictions = new Array<number | null>(table.rowCount).fill(null);
  linearPredictor(model, random ? termEffects(model) : [], coded).forEach((eta, row) => {
    if (estimable[row]) predictions[coded.rows ? coded.rows[row] : row] = transform(eta);
  });
  return predictions;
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

function onScale(model: Model, scale: PredictOptions["scale"]): (eta: number) => number {
  return (scale === "link" ? linkTable.identity : linkOf(model)).inverse;
}
