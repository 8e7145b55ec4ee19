/** The stability of a choice, as a section of a report and as a sentence for a paper. */
import { forestMarks, LIMIT_COLUMNS } from "../../inference/documents/common.ts";
import { estimateColumn } from "../../report/blocks.ts";
import type { Block, TableColumn, Text } from "../../report/document.ts";
import { formatList, formatPercent, levelText } from "../../report/format.ts";
import { counted } from "../../wording.ts";
import type { Stability } from "../stability.ts";

function resamplesText({ resamples, failed, groups }: Stability): string {
  const units = groups.length > 0 ? `the clusters of ${formatList(groups)}` : "the rows";
  return `${counted(resamples - failed, "resample")} of ${units}`;
}

export function stabilitySentence(stability: Stability): string {
  return `When the whole choice was repeated on ${resamplesText(stability)}, it was chosen in ${formatPercent(stability.chosenShare, 0)} of them.`;
}

export function stabilityBlocks(stability: Stability, winners: { model: Text; share: number }[]): Block[] {
  const { terms, coefficients, level, seed } = stability;
  const share: TableColumn = { label: "Share", format: "proportion" };
  const effects = coefficients
    .filter(({ name }) => name !== "(Intercept)")
    .map((effect) => ({ label: effect.name, ...effect }));
  const blocks: Block[] = [
    { kind: "heading", text: "How stable the choice is" },
    {
      kind: "paragraph",
      text: `The whole choice was repeated on ${resamplesText(stability)}, drawn with replacement (seed ${seed}).`,
    },
    {
      kind: "table",
      caption: "How often each model wins",
      columns: [{ label: "Model" }, share],
      rows: winners.map((winner) => [winner.model, winner.share]),
      footnote: "Resamples repeat the data's own chance patterns, so they lean to larger models than new data would.",
    },
    {
      kind: "table",
      caption: "How often the winner has each term",
      columns: [{ label: "Term" }, share],
      rows: terms.map((term) => [term.term, term.share]),
    },
    {
      kind: "table",
      caption: "Coefficients after selection",
      columns: [{ label: "Term" }, estimateColumn("Estimate"), ...LIMIT_COLUMNS],
      rows: coefficients.map(({ name, estimate, lower, upper }) => [name, estimate, lower, upper]),
      footnote: `Lower and Upper bound the middle ${levelText(level)} of the winners' estimates, which are 0 where the winner lacks the term. These intervals allow for the choosing. The chosen model's own intervals and p-values do not.`,
    },
    {
      kind: "plot",
      id: "after-selection",
      caption: `Coefficients with ${levelText(level)} intervals that allow for the choosing`,
      x: { label: "Estimate" },
      y: { label: "" },
      marks: forestMarks(effects, 0),
    },
  ];
  return blocks.filter((block) =>
    block.kind === "table" ? block.rows.length > 0 : block.kind !== "plot" || effects.length > 0,
  );
}
