/** A mediation analysis as a document. */
import type { LooComparison } from "../../loo/comparison.ts";
import { looBlocks } from "../../loo/document.ts";
import { looParagraph } from "../../loo/paragraph.ts";
import { noteBlocks } from "../../report/blocks.ts";
import type { Block, Document, Text } from "../../report/document.ts";
import { counted } from "../../wording.ts";
import type { MediationFit, MediationResult } from "../result.ts";
import { checkPlots, checksTable } from "./checks.ts";
import { conditionalTable, effectsTable, naturalTable, parametersTable, participantsTable } from "./estimates.ts";
import { candidatesTable, conclusionsTable, convergenceTable, droppedTable, sharesTable } from "./overview.ts";
import { conclusionParagraph, fitParagraph, methodParagraph } from "./paragraphs.ts";
import { candidatesPlot, participantsPlot, posteriorPlot, tracePlot } from "./plots.ts";

/** What a mediation report includes. */
export interface MediationDocumentOptions {
  /** Adds a table of each participant's own indirect effect. */
  participants?: boolean;
}

const heading = (text: string): Block => ({ kind: "heading", text });
const paragraph = (text: Text): Block => ({ kind: "paragraph", text });

/** The fits that have effects, in the form that PSIS-LOO's own tables take. */
function looComparison(shown: MediationFit[], { comparison, n }: MediationResult): LooComparison {
  const alone = { elpdDiff: 0, seDiff: 0, stackingWeight: 1 };
  const models = shown.map(({ name, loo }, i) => ({ ...loo, name, ...(comparison?.models[i] ?? alone) }));
  return {
    observations: n,
    reference: Math.max(
      0,
      models.findIndex(({ name }) => name === comparison?.reference),
    ),
    models,
    notes: [],
  };
}

function predictionBlocks(shown: MediationFit[], loo: LooComparison): Block[] {
  const [totals, ...details] = looBlocks(loo);
  return [heading("Predictive accuracy"), totals, sharesTable(shown, loo), ...details];
}

function fitBlocks(fit: MediationFit, suffix: string, { participants }: MediationDocumentOptions): Block[] {
  return [
    ...naturalTable(fit),
    ...effectsTable(fit),
    ...conditionalTable(fit),
    ...posteriorPlot(fit, suffix),
    ...(participants ? participantsTable(fit) : []),
    ...participantsPlot(fit, suffix),
    parametersTable(fit),
    tracePlot(fit, suffix),
    checksTable(fit),
    ...checkPlots(fit, suffix),
  ];
}

/** The report on a result of `mediate` or `compareMediations`. */
export function mediationDocument(result: MediationResult, options: MediationDocumentOptions = {}): Document {
  const { models, comparison, n, participants } = result;
  const { x, mediators, outcome } = models[0].specification;
  const several = models.length > 1;
  const shown = models.filter(({ effects }) => effects !== null);
  const loo = shown.length > 0 ? looComparison(shown, result) : null;
  const prediction = loo ? predictionBlocks(shown, loo) : [];
  return {
    title: `Multilevel mediation, ${[x, ...mediators, outcome].join(" → ")}: ${counted(n, "trial")} from ${counted(participants, "participant")}`,
    blocks: [
      candidatesTable(models),
      convergenceTable(models),
      ...(comparison ? [conclusionsTable(shown, comparison), candidatesPlot(shown), ...prediction] : []),
      ...models.flatMap((fit, i) => [
        heading(several ? `Candidate: ${fit.name}` : "Estimates"),
        ...fitBlocks(fit, several ? `-${i + 1}` : "", options),
      ]),
      ...(comparison ? [] : prediction),
      ...droppedTable(result),
      ...noteBlocks(result.notes),
      heading("Report"),
      paragraph(methodParagraph(result)),
      ...models.map((fit) => paragraph(fitParagraph(fit, several))),
      ...(loo ? [paragraph(looParagraph(loo))] : []),
      ...(comparison ? [paragraph(conclusionParagraph(comparison))] : []),
    ],
  };
}
