/** Predictions as a document. */
import { estimateColumn, noteBlocks } from "../../report/blocks.ts";
import type { Block, Document, TableColumn } from "../../report/document.ts";
import { levelText } from "../../report/format.ts";
import type { PredictionList } from "../predictions.ts";
import { LIMIT_COLUMNS, only } from "./common.ts";

function intervalSentence({ interval, random }: PredictionList): string[] {
  if (!interval) return [];
  const ofMean = interval.kind === "confidence";
  const fixedOnly = ofMean ? ", in a cluster whose random effects are zero" : ", in a new cluster";
  const where = random === null ? "" : random ? ", in its own cluster" : fixedOnly;
  const subject = ofMean ? "the row's mean" : "a new outcome of the row";
  return [`Lower and Upper bound the ${levelText(interval.level)} ${interval.kind} interval of ${subject}${where}.`];
}

/** The report on some predictions. */
export function predictionDocument(list: PredictionList): Document {
  const { formula, scale, withOutcomes, interval, predictions, notes } = list;
  const categories = list.categories ?? [];
  const footnote = [
    ...only(scale, `On the ${scale} scale.`),
    ...only(list.categories, "The prediction is the mean category. Categories that are not numbers count from 1."),
    ...intervalSentence(list),
  ].join(" ");
  const table: Block = {
    kind: "table",
    caption: "Predictions",
    columns: [
      { label: "Row", format: "integer" },
      estimateColumn("Predicted"),
      ...only(interval, ...LIMIT_COLUMNS),
      ...only(withOutcomes, estimateColumn("Observed"), estimateColumn("Residual")),
      ...categories.map((category): TableColumn => ({ label: `P(${category})`, format: "proportion" })),
    ],
    rows: predictions.map(({ row, predicted, lower = null, upper = null, observed, residual, probabilities }) => [
      row,
      predicted,
      ...only(interval, lower, upper),
      ...only(withOutcomes, observed, residual),
      ...categories.map((_, k) => probabilities?.[k] ?? null),
    ]),
    ...(footnote && { footnote }),
  };
  return { title: `Predictions of ${formula}`, blocks: [table, ...noteBlocks(notes)] };
}
