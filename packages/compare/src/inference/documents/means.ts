/** Marginal means, or simple slopes, and their comparisons as a document. */
import { estimateColumn } from "../../report/blocks.ts";
import type { Block, Document, Mark, TableColumn } from "../../report/document.ts";
import { formatEstimate, formatList, levelText } from "../../report/format.ts";
import type { Means } from "../means.ts";
import type { GridDescription } from "../means-grid.ts";
import {
  dfSentence,
  forestMarks,
  LIMIT_COLUMNS,
  nestingSentences,
  only,
  openingBlocks,
  SE_COLUMN,
  testCells,
  testColumns,
} from "./common.ts";
import { byCells, byColumns, contrastBlocks, panelOf, partSentence } from "./contrasts.ts";

/** Past this number, means are plotted one a line. */
const MOST_ACROSS = 12;

function subject({ trend, outcome }: Means): string {
  return trend === null ? `Marginal means of ${outcome}` : `Slopes of ${outcome} on ${trend}`;
}

/** How the other columns were treated. */
export function gridSentences({ averaged, held, probed, nested }: GridDescription): string[] {
  return [
    ...only(averaged.length, `Averaged with equal weights over ${formatList(averaged)}.`),
    ...only(probed.length, `The values of ${formatList(probed)} are the mean and 1 SD either side.`),
    ...nestingSentences(nested),
    ...only(held.length, `Held at ${formatList(held.map(({ name, value }) => `${name} = ${value}`))}.`),
  ];
}

function meansTable(result: Means): Block {
  const slopes = result.trend !== null;
  // A mean is not tested against zero, so of the test's columns it keeps only any df.
  const kept = <T>(items: T[]): T[] => (slopes ? items : items.slice(0, -2));
  return {
    kind: "table",
    caption: subject(result),
    columns: [
      ...byColumns(result),
      { label: result.of.join(", ") },
      ...kept(testColumns(result, slopes ? "Slope" : "Mean")),
    ],
    rows: result.means.map((mean) => [...byCells(mean), mean.level, ...kept(testCells(result, mean))]),
    footnote: [
      ...gridSentences(result),
      ...only(result.scale, `On the ${result.scale?.link} scale.`),
      ...only(result.means[0].probabilities, "Zero is the mean of the thresholds."),
      ...partSentence(result),
      `Lower and Upper bound the ${levelText(result.level)} confidence interval.`,
      ...dfSentence(result),
    ].join(" "),
  };
}

function responseTable(result: Means): Block[] {
  const { scale, trend, of, means, mixed } = result;
  if (!scale || trend !== null) return [];
  const footnote = `Transformed back after averaging.${mixed ? " They are for a cluster whose random effects are zero." : ""}`;
  const table: Block = {
    kind: "table",
    caption: `Marginal means of ${scale.outcome} on the response scale`,
    columns: [...byColumns(result), { label: of.join(", ") }, estimateColumn(scale.mean), SE_COLUMN, ...LIMIT_COLUMNS],
    rows: means.map((mean) => [
      ...[...byCells(mean), mean.level],
      ...(["estimate", "se", "lower", "upper"] as const).map((field) => mean.response?.[field] ?? null),
    ]),
    footnote: [...only(result.zeroPart, "They count the zeros."), footnote].join(" "),
  };
  const rows = means.flatMap((mean) =>
    (mean.probabilities ?? []).map(({ category, estimate, se, lower, upper }) => [
      ...byCells(mean),
      mean.level,
      category,
      estimate,
      se,
      lower,
      upper,
    ]),
  );
  const shares = ["Probability", SE_COLUMN.label, "Lower", "Upper"].map(
    (label): TableColumn => ({ label, format: "proportion" }),
  );
  const columns = [...byColumns(result), { label: of.join(", ") }, { label: scale.outcome }, ...shares];
  return [
    table,
    ...only<Block>(rows.length, { kind: "table", caption: "Probabilities of the categories", columns, rows, footnote }),
  ];
}

function valueLabel({ trend, scale, outcome }: Means): string {
  if (trend !== null) return `Slope on ${trend}`;
  return scale ? `${scale.mean} of ${scale.outcome}` : outcome;
}

/** A probed covariate's values are named for what they are. */
function seriesNamer({ by, probed, means }: Means): (label: string | null) => string | undefined {
  if (by.length !== 1 || !probed.includes(by[0])) return (label) => label ?? undefined;
  const labels = [...new Set(means.map((mean) => mean.by))];
  return (label) => `${["mean − SD", "mean", "mean + SD"][labels.indexOf(label)]} (${formatEstimate(Number(label))})`;
}

function probabilityPlot(result: Means): Block[] {
  const { means, of, scale, outcome } = result;
  const points = means.flatMap((mean) =>
    (mean.probabilities ?? []).map((own) => ({
      ...own,
      x: own.category,
      series: mean.level,
      panel: panelOf(result, mean),
    })),
  );
  if (points.length === 0 || new Set(means.map(({ level }) => level)).size > MOST_ACROSS) return [];
  const marks: Mark[] = [
    { type: "rule", points: [{ y: 0 }] },
    {
      type: "segment",
      points: points.map(({ x, lower, upper, series, panel }) => ({ x, y: lower, y2: upper, series, panel })),
    },
    { type: "dot", points: points.map(({ x, estimate, series, panel }) => ({ x, y: estimate, series, panel })) },
  ];
  const caption = `Probabilities of the categories with their ${levelText(result.level)} intervals`;
  const axes = { x: { label: scale?.outcome ?? outcome }, y: { label: "Probability" } };
  return [{ kind: "plot", id: "probabilities", caption, ...axes, legend: of.join(", "), marks }];
}

function meansPlot(result: Means): Block[] {
  const shown = result.means.flatMap((mean) => {
    const { estimate, lower, upper } = mean.response ?? mean;
    if (estimate === null || lower === null || upper === null) return [];
    return { label: mean.level, x: mean.value ?? mean.level, by: mean.by, estimate, lower, upper };
  });
  if (shown.length === 0) return [];
  const slopes = result.trend !== null;
  const [value, category] = [{ label: valueLabel(result) }, { label: result.of.join(", ") }];
  const by = result.by.length > 0 ? `, by ${formatList(result.by)}` : "";
  const caption = `${subject({ ...result, outcome: slopes ? result.outcome : (result.scale?.outcome ?? result.outcome) })} with their ${levelText(result.level)} intervals${by}`;
  const plot = { kind: "plot", id: "means", caption } as const;
  const numeric = typeof shown[0].x === "number";
  if (!numeric && new Set(shown.map(({ label }) => label)).size > MOST_ACROSS) {
    const marks = forestMarks(
      shown.map((mean) => ({ ...mean, panel: panelOf(result, mean) })),
      0,
    );
    return [{ ...plot, x: value, y: category, marks: marks.slice(slopes ? 0 : 1) }];
  }
  if (numeric) shown.sort((a, b) => (a.x as number) - (b.x as number));
  const seriesOf = seriesNamer(result);
  const centres = shown.map(({ x, by, estimate }) => ({ x, y: estimate, series: seriesOf(by) }));
  const ranges = shown.map(({ x, by, lower, upper }) => ({ x, y: lower, y2: upper, series: seriesOf(by) }));
  const curve = numeric && new Set(shown.map(({ x }) => x)).size > 1;
  const marks: Mark[] = [
    ...only<Mark>(slopes, { type: "rule", points: [{ y: 0 }], dashed: true }),
    { type: curve ? "band" : "segment", points: ranges },
    ...only<Mark>(by || curve, { type: "line", points: centres }),
    { type: "dot", points: centres },
  ];
  return [{ ...plot, x: category, y: value, legend: result.by.join(", "), marks }];
}

/** The report on marginal means or simple slopes. */
export function meansDocument(result: Means): Document {
  const of = result.of.length > 0 ? ` by ${formatList([...result.of, ...result.by])}` : "";
  return {
    title: subject(result) + of,
    blocks: [
      ...openingBlocks(result),
      meansTable(result),
      ...responseTable(result),
      ...meansPlot(result),
      ...probabilityPlot(result),
      ...contrastBlocks(result),
    ],
  };
}
