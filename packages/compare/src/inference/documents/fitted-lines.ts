/** The plot of the data with the fitted lines. */
import type { Block, Mark, Point } from "../../report/document.ts";
import { grouped } from "../../wording.ts";
import type { FittedGroup, FittedView } from "../fitted-lines.ts";
import { only } from "./common.ts";

function caption({ covariate, by, groups }: FittedView, outcome: string): string {
  const start = `${outcome} against ${covariate}, with`;
  const others = "Other predictors keep their own values, and are averaged";
  if (!by?.random) return `${start} the fitted line${by ? ` for each level of ${by.name}` : ""}. ${others}`;
  const some =
    groups.length < by.count
      ? ` for ${groups.length} of the ${grouped(by.count)} clusters, from the lowest mean to the highest`
      : "";
  return `${start} each cluster's fitted line and that of the fixed effects alone (dashed)${some}. ${others}`;
}

/** With no more values of the covariate than this, as with visits, the dots would hide one another. */
const MOST_OCCASIONS = 12;
/** The share of the gap between two values over which their dots are spread. */
const SPREAD = 0.3;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** The dots' places across, with a strip for each group beside each value; null where they need none. */
function spreadDots({ by, groups }: FittedView): number[][] | null {
  const values = [...new Set(groups.flatMap(({ data }) => data.x))].sort((a, b) => a - b);
  if (by?.random || values.length < 2 || values.length > MOST_OCCASIONS) return null;
  const width = SPREAD * Math.min(...values.slice(1).map((value, k) => value - values[k]));
  return groups.map(({ data }, k) =>
    data.x.map((x, row) => x + width * ((k + 0.1 + 0.8 * ((row * GOLDEN) % 1)) / groups.length - 0.5)),
  );
}

/** Clusters get a panel each, and a factor's levels a colour each. */
export function fittedLinesPlot(lines: FittedView, outcome: string): Block {
  const { by, groups } = lines;
  const points = (read: (group: FittedGroup, k: number) => [number[], (number | null)[]]): Point[] =>
    groups.flatMap((group, k) => {
      const place = by?.random ? { panel: `${by.name} = ${group.label}` } : by && { series: group.label };
      const [xs, ys] = read(group, k);
      return ys.flatMap((y, i) => (y === null ? [] : { x: xs[i], y, ...place }));
    });
  const spread = spreadDots(lines);
  const marks: Mark[] = [
    { type: "dot", points: points(({ data }, k) => [spread?.[k] ?? data.x, data.y]) },
    ...only<Mark>(by?.random, { type: "line", points: points(({ line }) => [line.x, line.average]), dashed: true }),
    { type: "line", points: points(({ line }) => [line.x, line.own]) },
  ];
  const id = by?.random ? "fitted-clusters" : "fitted-lines";
  const words = `${caption(lines, outcome)}${spread ? ". The dots are spread sideways a little" : ""}`;
  const axes = { x: { label: lines.covariate }, y: { label: outcome } };
  return { kind: "plot", id, caption: words, ...axes, legend: by?.name, marks };
}
