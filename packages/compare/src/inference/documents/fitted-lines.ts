/** The plot of the data with the fitted lines. */
import type { Block, Mark, Point } from "../../report/document.ts";
import { grouped } from "../../wording.ts";
import type { FittedView } from "../fitted-lines.ts";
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

/** Clusters get a panel each, and a factor's levels a colour each. */
export function fittedLinesPlot(lines: FittedView, outcome: string): Block {
  const { by, groups } = lines;
  const points = (read: (group: FittedView["groups"][number]) => [number[], (number | null)[]]): Point[] =>
    groups.flatMap((group) => {
      const place = by?.random ? { panel: `${by.name} = ${group.label}` } : by && { series: group.label };
      const [xs, ys] = read(group);
      return ys.flatMap((y, i) => (y === null ? [] : { x: xs[i], y, ...place }));
    });
  const marks: Mark[] = [
    { type: "dot", points: points(({ data }) => [data.x, data.y]) },
    ...only<Mark>(by?.random, { type: "line", points: points(({ line }) => [line.x, line.average]), dashed: true }),
    { type: "line", points: points(({ line }) => [line.x, line.own]) },
  ];
  const id = by?.random ? "fitted-clusters" : "fitted-lines";
  const axes = { x: { label: lines.covariate }, y: { label: outcome } };
  return { kind: "plot", id, caption: caption(lines, outcome), ...axes, legend: by?.name, marks };
}
