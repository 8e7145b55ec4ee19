/** The plots of a model's densities and traces. */
import type { Mark, PlotBlock } from "../../report/document.ts";
import type { Sketches } from "../sketches.ts";

export function densityPlot(plots: Sketches, caption: string, suffix: string): PlotBlock[] {
  const points = plots.densities.flatMap(({ name, from, to, heights }) =>
    heights.map((y, k) => ({ x: from + ((to - from) * k) / (heights.length - 1), y, panel: name })),
  );
  if (points.length === 0) return [];
  const marks: Mark[] = [
    { type: "band", points: points.map(({ y, ...point }) => ({ ...point, y: 0, y2: y })) },
    { type: "line", points },
    { type: "rule", dashed: true, points: [{ x: 0 }] },
  ];
  const axes = { x: { label: "Value", free: true }, y: { label: "Relative density" } };
  return [{ kind: "plot", id: `posteriors${suffix}`, caption, ...axes, marks }];
}

/** `traced` names the main quantities. */
export function tracePlot(plots: Sketches, traced: string, suffix: string): PlotBlock {
  const points = plots.traces.flatMap(({ name, step, chains }) =>
    chains.flatMap((values, c) =>
      values.map((y, k) => ({ x: 1 + k * step, y, panel: name, series: `chain ${c + 1}` })),
    ),
  );
  const caption = `Thinned traces of ${traced}, and of the quantity with the highest R̂. Chains that have converged overlap and show no trend.`;
  return {
    kind: "plot",
    id: `traces${suffix}`,
    caption,
    x: { label: "Draw" },
    y: { label: "Value", free: true },
    marks: [{ type: "line", points }],
  };
}
