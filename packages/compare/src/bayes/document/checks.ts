/** The table and the plots of a model's predictive checks. */
import type { Mark, PlotBlock, TableBlock, TableColumn } from "../../report/document.ts";
import { formatInterval } from "../../report/format.ts";
import { STATISTIC_WORDS } from "../notes.ts";
import type { PredictiveCheck, Replicated } from "../predictive.ts";

const interval = ({ lower, upper }: Replicated): string => formatInterval(lower, upper);

const hasPosterior = (checks: PredictiveCheck[]): boolean => checks[0].bins[0].posterior !== undefined;

/** `ordinal` names an outcome whose values are categories. */
export function checksTable(checks: PredictiveCheck[], ordinal: string | null): TableBlock {
  const kind = hasPosterior(checks) ? "posterior" : "prior";
  const columns: TableColumn[] = [
    { label: "Variable" },
    { label: "Statistic" },
    { label: "Observed", format: "estimate" },
    { label: "Prior 90%" },
    ...(kind === "posterior" ? [{ label: "Posterior 90%" }] : []),
    { label: "Share above", format: "proportion" },
  ];
  const rows = checks.flatMap(({ variable, statistics }) =>
    statistics.map(({ statistic, observed, prior, posterior }) => [
      variable,
      STATISTIC_WORDS[statistic],
      observed,
      interval(prior),
      ...(posterior ? [interval(posterior)] : []),
      (posterior ?? prior).p,
    ]),
  );
  const counting = ordinal === null ? "" : ` The categories of ${ordinal} count from 0.`;
  const footnote = `The tails lie beyond the observed 5th and 95th percentiles. A share of ${kind} replicates above the observed value that is near 0 or 1 marks a misfit.${counting}`;
  return { kind: "table", caption: "Predictive checks", columns, rows, footnote };
}

/** `rows` is what the rows are, such as "trials". */
export function checkPlots(checks: PredictiveCheck[], rows: string, suffix: string): PlotBlock[] {
  const bins = checks.flatMap(({ variable, bins: own }) =>
    own.map((bin) => ({ ...bin, x: (bin.from + bin.to) / 2, panel: variable })),
  );
  return (["prior", "posterior"] as const).slice(0, hasPosterior(checks) ? 2 : 1).map((kind) => {
    const replicates = bins.map((bin) => ({ ...bin, ...(bin[kind] as Replicated) }));
    const marks: Mark[] = [
      {
        type: "bin",
        points: bins.map(({ from, to, observed, panel }) => ({
          x: from,
          x2: to,
          y: observed,
          panel,
          series: "observed",
        })),
      },
      {
        type: "segment",
        points: replicates.map(({ x, panel, lower, upper }) => ({
          x,
          y: lower,
          y2: upper,
          panel,
          series: "replicated",
        })),
      },
      {
        type: "dot",
        points: replicates.map(({ x, panel, median }) => ({ x, y: median, panel, series: "replicated" })),
      },
    ];
    const caption = `The observed distributions, with the median and the central 90% of ${kind} replicates. The outer bins take in all values beyond them.`;
    return {
      kind: "plot",
      id: `${kind}-predictive${suffix}`,
      caption,
      x: { label: "Value", free: true },
      y: { label: `Share of ${rows}`, free: true },
      marks,
    };
  });
}
