/** A model's predictions and its random effects, as results that can be rendered. */

import type { Design } from "../formula/design.ts";
import { Frame } from "../formula/frame.ts";
import { clusterLabels, groupingOf } from "../formula/grouping.ts";
import { codeRows } from "../formula/new-rows.ts";
import { designTable } from "../formula/rows.ts";
import type { Note } from "../notes.ts";
import { estimateColumn, noteBlocks } from "../report/blocks.ts";
import type { Block, Document } from "../report/document.ts";
import type { LongResult } from "../report/long-result.ts";
import { type Data, type Table, toTable } from "../table/table.ts";
import { counted, listed, quoted } from "../wording.ts";
import { type RandomEffects, randomEffects } from "./effects.ts";
import type { Model } from "./model.ts";
import { type PredictOptions, predict } from "./predict.ts";

/** A model's prediction for each row of a table. */
export interface PredictionList {
  formula: string;
  /** `row` counts from 1, below the header. Only a row that was fitted has an outcome and a residual. */
  predictions: { row: number; predicted: number | null; observed: number | null; residual: number | null }[];
  notes: Note[];
}

/** A model's random effects. */
export interface EffectList {
  formula: string;
  random: RandomEffects[];
  notes: Note[];
}

/** The result of the `predict` command: for `data`, or for the model's own table with its residuals. */
export function listPredictions(model: Model, data?: Data, options: PredictOptions = {}): PredictionList {
  const long = longPredictions(model, data, options);
  return long.part(0, long.rows);
}

/** The same, with an object for a row only while that row is being written. */
export function longPredictions(model: Model, data?: Data, options: PredictOptions = {}): LongResult<PredictionList> {
  const { design, formula } = model;
  const table = data ? toTable(data) : designTable(design);
  const withOutcomes = !data && (options.scale !== "link" || model.family === "gaussian");
  const outcomes = new Float64Array(withOutcomes ? table.rowCount : 0).fill(Number.NaN);
  if (withOutcomes) for (let i = 0; i < design.n; i++) outcomes[design.rows?.[i] ?? i] = design.outcome[i];
  const values = predict(model, table, options);
  const notes = [...model.notes, ...(data && options.random !== false ? newClusterNotes(design, table) : [])];
  const listRow = (predicted: number | null, row: number) => {
    const observed = withOutcomes && !Number.isNaN(outcomes[row]) ? outcomes[row] : null;
    const residual = observed === null || predicted === null ? null : observed - predicted;
    return { row: table.rowNumber(row), predicted, observed, residual };
  };
  return {
    rows: table.rowCount,
    key: "predictions",
    part: (from, to) => ({
      formula,
      predictions: values.slice(from, to).map((value, i) => listRow(value, from + i)),
      notes,
    }),
    document: (part) => predictionDocument(part, withOutcomes),
  };
}

/** A label that is spelt otherwise than in the fitted data, as 1 is for 01, would pass for a new cluster unseen. */
function newClusterNotes(design: Design, table: Table): Note[] {
  const { rows, random } = codeRows(design, table);
  const frame = new Frame(table, rows);
  const messages = design.random.flatMap(({ group, specification }, term) => {
    const own = groupingOf(specification.group, frame);
    const unmatched = own.codes.filter((_, row) => random[term].codes[row] < 0);
    if (unmatched.length === 0) return [];
    const labels = clusterLabels(own);
    const names = [...new Set(unmatched)].map((code) => quoted(labels[code]));
    const known = listed(clusterLabels(group).map(quoted), 3);
    return `In ${counted(unmatched.length, "row")}, ${group.name} is ${listed(names, 5)}, which the model has not seen, so the effects of ${group.name} are taken as 0. Its fitted labels are ${known}.`;
  });
  return [...new Set(messages)].map((message) => ({ code: "new-clusters", message }));
}

/** The result of the `effects` command. */
export function listEffects(model: Model): EffectList {
  return { formula: model.formula, random: randomEffects(model), notes: model.notes };
}

/** Predictions as a document. */
export function predictionDocument(
  { formula, predictions, notes }: PredictionList,
  withOutcomes = predictions.some(({ observed }) => observed !== null),
): Document {
  const labels = withOutcomes ? ["Predicted", "Observed", "Residual"] : ["Predicted"];
  const table: Block = {
    kind: "table",
    caption: "Predictions",
    columns: [{ label: "Row", format: "integer" }, ...labels.map(estimateColumn)],
    rows: predictions.map(({ row, predicted, observed, residual }) =>
      [row, predicted, observed, residual].slice(0, labels.length + 1),
    ),
  };
  return { title: `Predictions of ${formula}`, blocks: [table, ...noteBlocks(notes)] };
}

/** Random effects as a document. */
export function effectDocument({ formula, random, notes }: EffectList): Document {
  const table: Block = {
    kind: "table",
    caption: "Conditional modes",
    columns: [
      { label: "Group" },
      { label: "Level" },
      { label: "Effect" },
      estimateColumn("Mode"),
      estimateColumn("SD"),
    ],
    rows: random.flatMap(({ group, names, levels, modes, sds }) =>
      names.flatMap((name, j) => levels.map((level, i) => [group, level, name, modes[i][j], sds[i][j]])),
    ),
    footnote: "The SDs take the fixed effects and the variances as known.",
  };
  const none: Block = { kind: "paragraph", text: "This model has no random effects." };
  return { title: `Random effects of ${formula}`, blocks: [random.length ? table : none, ...noteBlocks(notes)] };
}
