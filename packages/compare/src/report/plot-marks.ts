/** The document's marks as Observable Plot's, in colours that suit light and dark pages and colour-blind readers. */
import * as Plot from "@observablehq/plot";
import { printable } from "./characters.ts";
import { type Direction, type Placed, type PlacedMark, thinPoints } from "./plot-scales.ts";

/** Okabe and Ito's palette, with a lighter blue that shows on a dark page, and grey in place of yellow and black. */
const COLORS = ["#1f7fc4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c8c8c"];

/** Series differ in shape too, for print without colour and for more series than colours. */
const SYMBOLS = ["circle", "square", "triangle", "diamond", "cross", "star"] as const;

export function seriesStyle(series: number): { color: string; symbol: (typeof SYMBOLS)[number] } {
  const index = Math.max(0, series);
  return { color: COLORS[index % COLORS.length], symbol: SYMBOLS[index % SYMBOLS.length] };
}

const LINE_CELLS = 600;

/** The more dots there are, the smaller and fainter each is. */
function dotLook(count: number): { r: number; fillOpacity: number } {
  if (count > 600) return { r: 1.9, fillOpacity: 0.45 };
  return count > 55 ? { r: 2.4, fillOpacity: 0.7 } : { r: 3.4, fillOpacity: 1 };
}

function drawSeries({ type, dashed }: PlacedMark, points: Placed[], count: number): Plot.Markish {
  const { color, symbol } = seriesStyle(points[0].series);
  const strokeDasharray = dashed ? "5,4" : undefined;
  const xy = { x: "x", y: "y" };
  switch (type) {
    case "dot":
      return Plot.dot(points, { ...xy, symbol, fill: color, ...dotLook(count) });
    case "line": {
      // A line that belongs to no series is a guide: a smooth through dots, or a curve from theory.
      const stroke = points[0].series < 0 ? "currentColor" : color;
      return Plot.line(points, { ...xy, stroke, strokeWidth: 1.5, strokeDasharray });
    }
    case "segment": {
      const ends = { x1: "x", y1: "y", x2: (p: Placed) => p.x2 ?? p.x, y2: (p: Placed) => p.y2 ?? p.y };
      const weight = points.length > 40 ? { strokeWidth: 1, strokeOpacity: 0.45 } : { strokeWidth: 1.5 };
      return Plot.link(points, { ...ends, ...weight, stroke: color, strokeDasharray });
    }
    case "band":
      return Plot.areaY(points, { x: "x", y1: "y", y2: "y2", fill: color, fillOpacity: 0.18 });
    case "bar":
    case "bin":
      return Plot.rect(points, {
        x1: "x",
        x2: "x2",
        y1: "y",
        y2: "y2",
        fill: color,
        fillOpacity: type === "bin" ? 0.55 : 0.9,
      });
    case "rule": {
      const look = { stroke: points[0].series < 0 ? "currentColor" : color, strokeOpacity: 0.55, strokeDasharray };
      const at = (direction: Direction): number[] => points.flatMap((point) => point[direction] ?? []);
      return [Plot.ruleX(at("x"), look), Plot.ruleY(at("y"), look)];
    }
    case "text":
      return Plot.text(points, { ...xy, text: (p: Placed) => printable(p.label), dy: -9, fontSize: 10 });
  }
}

/** One of Plot's marks for each series of a mark. */
export function drawMark(mark: PlacedMark, domains: Record<Direction, [number, number]>): Plot.Markish[] {
  const points = thinPoints(
    mark.points,
    domains,
    mark.type === "line" || mark.type === "band" ? LINE_CELLS : undefined,
  );
  const bySeries = new Map<number, Placed[]>();
  for (const point of points) bySeries.get(point.series)?.push(point) ?? bySeries.set(point.series, [point]);
  return [...bySeries.values()].map((series) => drawSeries(mark, series, mark.points.length));
}
