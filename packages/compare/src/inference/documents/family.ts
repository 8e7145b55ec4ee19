/** The tables and sentences on a family's own parameters. */
import { familyOf, linkOf } from "../../formula/family.ts";
import { estimateColumn } from "../../report/blocks.ts";
import type { Block, Cell } from "../../report/document.ts";
import { formatEstimate, formatPercent, levelText } from "../../report/format.ts";
import type { ParameterTest } from "../family-summary.ts";
import type { Summary } from "../summary.ts";
import { LIMIT_COLUMNS, SE_COLUMN, testCells, testColumns } from "./common.ts";

export function familyBlocks(summary: Summary): Block[] {
  return [...thresholdTable(summary), ...zeroTable(summary), ...dispersionParagraph(summary)];
}

const namedRow = ({ name, separated }: ParameterTest, cells: Cell[]): Cell[] => [
  name,
  ...(separated ? cells.with(0, "diverges") : cells),
];

function thresholdTable(summary: Summary): Block[] {
  const { thresholds, outcome } = summary;
  if (!thresholds) return [];
  const rule = `On the ${linkOf(summary).scale} scale, the probability of being at or below a category is its threshold less the predictors' effects`;
  return [
    {
      kind: "table",
      caption: "Thresholds",
      columns: [{ label: "Between" }, estimateColumn("Estimate"), SE_COLUMN, ...LIMIT_COLUMNS],
      rows: thresholds.map((test) => namedRow(test, [test.estimate, test.se, test.lower, test.upper])),
      footnote: `${rule}. So a positive coefficient moves ${outcome} towards its higher categories.`,
    },
  ];
}

/** With no extra zeros there is nothing to tabulate, and a note says so. */
function zeroTable(summary: Summary): Block[] {
  const { zero, zeroShare, zeroPart, outcome } = summary;
  if (!zero || !zeroShare) return [];
  const extra = zeroPart === "zero";
  const odds = `Estimates are log odds of ${extra ? "an extra zero" : "a zero"}, whose probability averages ${formatPercent(zeroShare)}.`;
  const rest = `The other coefficients describe ${outcome} ${extra ? "apart from those zeros" : "where it is above 0"}.`;
  return [
    {
      kind: "table",
      caption: extra ? "Zero inflation" : "Hurdle",
      columns: [{ label: "Term" }, ...testColumns(summary, "Estimate"), estimateColumn("Odds ratio")],
      rows: zero.map((test) => namedRow(test, [...testCells(summary, test), test.ratio?.estimate ?? null])),
      footnote: `${odds} ${rest}`,
    },
  ];
}

function dispersionParagraph(summary: Summary): Block[] {
  const { label, dispersion } = familyOf(summary);
  const { estimate, lower = null, upper = null } = summary.dispersion ?? {};
  if (!dispersion || !estimate) return [];
  const { noun, symbol, meaning } = dispersion;
  const limits = lower === null || upper === null ? [] : [lower, upper].map((limit) => formatEstimate(limit));
  const interval = limits.length > 0 ? `, ${levelText(summary.level)} CI [${limits.join(", ")}]` : "";
  const text = `The ${label} ${noun} is ${symbol} = ${formatEstimate(estimate)}${interval}: ${meaning}.`;
  return [{ kind: "paragraph", text }];
}
