/** A model's predictions for the rows of a table, with their intervals, as a result that can be rendered. */
import type { Model } from "../fit/model.ts";
import { categoryChances, scoredOutcome } from "../fit/outcome-means.ts";
import { type PredictOptions, predictedRows, predictedValues, predictRules } from "../fit/predict.ts";
import type { Design } from "../formula/design.ts";
import { columnsOf } from "../formula/expression.ts";
import { familyOf, linkOf } from "../formula/family.ts";
import { expressionsOf } from "../formula/formula.ts";
import { Frame } from "../formula/frame.ts";
import { clusterLabels, groupingOf } from "../formula/grouping.ts";
import type { CodedRows } from "../formula/new-rows.ts";
import { isLogged } from "../formula/outcome.ts";
import { designTable } from "../formula/rows.ts";
import type { Note } from "../notes.ts";
import { checkOptions, is } from "../options.ts";
import type { LongResult } from "../report/long-result.ts";
import { takeRows } from "../table/column.ts";
import { type Data, Table, toTable } from "../table/table.ts";
import { counted, listed, quoted } from "../wording.ts";
import { predictionDocument } from "./documents/predictions.ts";
import { type DfOption, dfRules, readable, requireConverged } from "./fixed-effects.ts";
import type { LevelOption } from "./heading.ts";
import { type IntervalRequest, intervalKinds, predictionLimits } from "./prediction-intervals.ts";

/** The options of `listPredictions`. `df` applies to the fixed effects' share of an interval. */
export interface PredictionListOptions extends PredictOptions, LevelOption, DfOption {
  /** Adds an interval for each row's mean ("confidence"), or for a new outcome ("prediction"). Default: none. */
  interval?: IntervalRequest["interval"];
}

/** One row's prediction, which is null where a predictor is missing or the data cannot estimate it. */
export interface Prediction {
  /** From 1, below the header. */
  row: number;
  predicted: number | null;
  /** With `interval`. */
  lower?: number | null;
  upper?: number | null;
  /** Only a row that was fitted has an outcome and a residual. */
  observed: number | null;
  residual: number | null;
  /** For an ordinal outcome: the chance of each of the list's `categories`. */
  probabilities?: number[] | null;
}

/** What `listPredictions` returns. */
export interface PredictionList {
  formula: string;
  /** The name of the link scale, where the predictions are on it. */
  scale: string | null;
  /** Whether they have the clusters' effects; null for a model without any. */
  random: boolean | null;
  /** Whether the rows are those of the fitted data, with their outcomes. */
  withOutcomes: boolean;
  interval: { kind: IntervalRequest["interval"]; level: number } | null;
  categories: string[] | null;
  predictions: Prediction[];
  notes: Note[];
}

/** A label that is spelt otherwise than in the fitted data, as 1 is for 01, would pass for a new cluster unseen. */
function newClusterNotes(design: Design, table: Table, { rows, random }: CodedRows): Note[] {
  const frame = new Frame(table, rows);
  const messages = design.random.flatMap(({ group, specification }, term) => {
    if (!random[term].codes.includes(-1)) return [];
    const own = groupingOf(specification.group, frame);
    const unmatched = own.codes.filter((_, row) => random[term].codes[row] < 0);
    const labels = clusterLabels(own);
    const names = [...new Set(unmatched)].map((code) => quoted(labels[code]));
    const known = listed(clusterLabels(group).map(quoted), 3);
    return `In ${counted(unmatched.length, "row")}, ${group.name} is ${listed(names, 5)}, which the model has not seen, so the effects of ${group.name} are taken as 0. Its fitted labels are ${known}.`;
  });
  return [...new Set(messages)].map((message) => ({ code: "new-clusters", message }));
}

/** The table with every row in one cluster, for predictions that need the random slopes' columns but no clusters. */
function inOneCluster(design: Design, table: Table): Table {
  const fitted = designTable(design);
  const predictors = columnsOf(expressionsOf([design, ...design.random].flatMap(({ terms }) => terms)));
  const groups = columnsOf(expressionsOf(design.random.map(({ specification }) => specification.group)));
  const replaced = groups.filter((name) => !predictors.includes(name));
  const kept = table.names.filter((name) => !replaced.includes(name));
  const example = new Int32Array(table.rowCount).fill(design.rows?.[0] ?? 0);
  return new Table({
    names: [...kept, ...replaced],
    rowCount: table.rowCount,
    rowNumbers: table.rowNumbers,
    load: (index) =>
      index < kept.length ? table.column(kept[index]) : takeRows(fitted.column(replaced[index - kept.length]), example),
  });
}

function ownOutcomes(design: Design): Float64Array {
  const outcomes = new Float64Array(design.data.rowCount).fill(Number.NaN);
  scoredOutcome(design).forEach((value, row) => {
    outcomes[design.rows?.[row] ?? row] = value;
  });
  return outcomes;
}

/** `listPredictions`, with an object for a row only while that row is being written. */
export function longPredictions(
  fitted: Model,
  data?: Data,
  options: PredictionListOptions = {},
): LongResult<PredictionList> {
  checkOptions(options, { ...predictRules, ...dfRules, level: is.probability, interval: is.oneOf(intervalKinds) });
  const { random = true, interval, level = 0.95 } = options;
  const reading = interval && readable(fitted, options);
  const model = reading?.model ?? fitted;
  if (interval) requireConverged(model);
  const { design, formula } = model;
  const link = options.scale === "link" && model.link !== "identity";
  const table = data ? toTable(data) : designTable(design);
  const newClusters = !random && interval === "prediction";
  const rows = predictedRows(
    model,
    newClusters ? inOneCluster(design, table) : table,
    options,
    interval === "prediction",
  );
  const values = predictedValues(model, rows, options);
  const limits = reading && interval && predictionLimits(reading, rows, { interval, level, random, link });
  const chances = design.categories && !link ? categoryChances(model, rows.eta) : null;
  const outcomes = data || link ? null : ownOutcomes(design);

  const notes = [...model.notes, ...(data && random ? newClusterNotes(design, table, rows) : [])];
  // A lognormal mean depends on the row's variance.
  const usesWeights = interval === "prediction" || (isLogged(model) && !link);
  if (usesWeights && design.weights && familyOf(model).weights === "precision" && !rows.weighted) {
    const message = "These are for rows of weight 1. Give the new rows the column of weights to use their own.";
    notes.push({ code: "unit-weights", message });
  }
  const listRow = (row: number): Prediction => {
    const place = rows.places[row];
    const at = (column: Float64Array): number | null => (place < 0 ? null : column[place]);
    const observed = outcomes && !Number.isNaN(outcomes[row]) ? outcomes[row] : null;
    return {
      row: table.rowNumber(row),
      predicted: at(values),
      ...(limits && { lower: at(limits.lower), upper: at(limits.upper) }),
      observed,
      residual: observed === null || place < 0 ? null : observed - values[place],
      ...(chances && { probabilities: place < 0 ? null : chances.map((column) => column[place]) }),
    };
  };
  return {
    rows: table.rowCount,
    key: "predictions",
    part: (from, to) => ({
      formula,
      scale: link ? linkOf(model).scale : null,
      random: design.random.length > 0 ? random : null,
      withOutcomes: outcomes !== null,
      interval: interval ? { kind: interval, level } : null,
      categories: chances && design.categories,
      predictions: Array.from({ length: to - from }, (_, k) => listRow(from + k)),
      notes,
    }),
    document: predictionDocument,
  };
}

/** A prediction for each row of `data`, or for the model's own table with its residuals. */
export function listPredictions(model: Model, data?: Data, options: PredictionListOptions = {}): PredictionList {
  const long = longPredictions(model, data, options);
  return long.part(0, long.rows);
}
