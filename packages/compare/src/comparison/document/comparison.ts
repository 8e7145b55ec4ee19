/** A comparison as a document. */
import { summaryBlocks } from "../../inference/documents/summary.ts";
import type { Summary } from "../../inference/summary.ts";
import type { Note } from "../../notes.ts";
import { noteBlocks } from "../../report/blocks.ts";
import type { Block, Document, Span } from "../../report/document.ts";
import { sentence } from "../../report/format.ts";
import { labeller } from "../names.ts";
import type { Comparison } from "../result.ts";
import { apaParagraph } from "./apa.ts";
import { evidenceBlocks, verdictSentence } from "./conclusion.ts";
import { sideBySideTable } from "./side-by-side.ts";
import { stabilityBlocks } from "./stability.ts";
import { criteriaPlots, criteriaTables, nestedTable, nestingTable, overviewTable, vuongTable } from "./tables.ts";
import { capitalized, estimatorText, inWords, joined, modelKinds, sampleText } from "./wording.ts";

/** The section on the chosen model. Of its notes, it repeats none that the report has already given. */
export function detailBlocks(
  heading: string,
  details: Summary | null,
  comparedByReml: boolean,
  given: Note[],
): Block[] {
  if (!details) return [];
  const reason = ", which estimates variances and standard errors with less bias than ML";
  const estimator = details.reml
    ? `${comparedByReml ? "fitted" : "fitted again"} by REML${comparedByReml ? "" : reason}`
    : `fitted by ML${details.quadrature > 1 ? `, with ${details.quadrature} nodes of adaptive quadrature` : ""}`;
  const success = details.success === null ? "" : ` It predicts that ${details.outcome} is ${details.success}.`;
  return [
    { kind: "heading", text: heading },
    { kind: "paragraph", text: sentence`${{ code: details.formula }}, ${estimator}.${success}` },
    ...noteBlocks(details.notes.filter((note) => !given.some(({ message }) => message.endsWith(note.message)))),
    ...summaryBlocks(details),
  ];
}

export function writeUpBlocks(text: Span[]): Block[] {
  return [
    { kind: "heading", text: "For a paper" },
    { kind: "paragraph", text },
  ];
}

/** The report on a comparison: the verdict and one table, then the tests and criteria, the best model, and an APA paragraph. */
export function comparisonDocument(comparison: Comparison): Document {
  const { models, pairs, best, alpha, outcome, details, reml, notes, table, stability, labels } = comparison;
  const subject = `${capitalized(inWords(models.length))} ${modelKinds(models)}`;
  const opening = `${subject} were fitted by ${estimatorText(comparison, models)} to the same ${sampleText(comparison, "row")}.`;
  const winners = stability?.models.map(({ share }, place) => ({ model: models[place].name, share })) ?? [];
  return {
    title: `Comparing models of ${labeller(labels)(outcome)}`,
    blocks: [
      { kind: "paragraph", text: joined([verdictSentence(comparison), opening]) },
      ...overviewTable(comparison),
      ...(table ? [sideBySideTable(comparison, table)] : []),
      ...noteBlocks(notes),
      { kind: "heading", text: "The evidence" },
      ...evidenceBlocks(comparison),
      ...nestedTable(models, pairs, alpha),
      ...vuongTable(models, pairs),
      ...nestingTable(models, comparison.nesting),
      ...criteriaTables(models, best, reml),
      ...criteriaPlots(models, best),
      ...(stability ? stabilityBlocks(stability, winners) : []),
      ...detailBlocks(`${models[best.overall].name} in detail`, details, reml, notes),
      ...writeUpBlocks(apaParagraph(comparison)),
    ],
  };
}
