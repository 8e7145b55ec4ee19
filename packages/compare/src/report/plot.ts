/** Draws a plot as one SVG element: a legend above a grid of panels. Its text and axes take the page's text colour. */
import * as Plot from "@observablehq/plot";
import { displayWidth, printable } from "./characters.ts";
import type { Axis, Mark, PlotBlock } from "./document.ts";
import { drawMark, seriesStyle } from "./plot-marks.ts";
import { axisDomain, type Direction, numberTexts, type PlacedMark, placeMarks } from "./plot-scales.ts";

/** Where a plot is drawn, and how wide. */
export interface PlotOptions {
  /** The DOM that makes the elements. Default: the page's. */
  document?: globalThis.Document;
  /** In pixels. Default: 680. */
  width?: number;
  /** Stops the drawing of a plot of many panels. */
  signal?: AbortSignal;
}

const SVG = "http://www.w3.org/2000/svg";
const FONT_SIZE = 12;
const CHARACTER_WIDTH = 6.8;
const ROW_HEIGHT = 22;
const MOST_CATEGORY_LABELS = 40;
const MOST_LINES = 6;
const NARROWEST_PANEL = 220;

/** A label cut to `characters`, from the middle, since names that are long tend to differ at their ends. */
function shorten(label: string, characters: number): string {
  const letters = [...printable(label)];
  if (letters.length <= characters) return letters.join("");
  const half = Math.max(1, Math.floor((characters - 1) / 2));
  return `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
}

/** A label broken at its spaces into at most six lines of `characters`. What still does not fit is cut. */
function wrap(label: string, characters: number): string {
  const lines: string[] = [];
  for (const word of printable(label).split(" ")) {
    const last = lines.length - 1;
    const fits = last >= 0 && displayWidth(`${lines[last]} ${word}`) <= characters;
    if (fits || lines.length === MOST_LINES) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines.map((line) => shorten(line, characters)).join("\n");
}

/** An axis's labels as they are drawn. Where cutting would make two alike, all are numbered. */
function fitLabels(labels: string[], fit: (label: string) => string): string[] {
  const fitted = labels.map(fit);
  return new Set(fitted).size === labels.length ? fitted : labels.map((label, i) => fit(`${i + 1}. ${label}`));
}

const linesOf = (labels: string[]): number =>
  labels.reduce((most, label) => Math.max(most, label.split("\n").length), 1);

const textWidth = (labels: string[]): number =>
  CHARACTER_WIDTH *
  labels.flatMap((label) => label.split("\n")).reduce((most, line) => Math.max(most, displayWidth(line)), 0);

function categoryTicks(labels: string[]): { ticks: number[]; tickFormat: (tick: number) => string } {
  const every = Math.ceil(labels.length / MOST_CATEGORY_LABELS);
  return { ticks: labels.flatMap((_, i) => (i % every === 0 ? i : [])), tickFormat: (tick) => labels[tick] };
}

interface Panel {
  title: string | undefined;
  marks: PlacedMark[];
  categories: Record<Direction, string[]>;
}

type PanelOptions = PlotOptions & { namesY: boolean };

function numberTicks(axis: Axis, [low, high]: [number, number]): { tickFormat?: string; ticks?: number } {
  if (axis.log) return { tickFormat: "~g", ticks: 5 };
  const size = Math.max(Math.abs(low), Math.abs(high));
  return size >= 1e6 || size < 1e-3 ? { tickFormat: ".4~g" } : {};
}

function drawPanel(plot: PlotBlock, panel: Panel, all: PlacedMark[], width: number, options: PanelOptions): Element {
  const [x, y] = (["x", "y"] as const).map((direction) => {
    const axis = plot[direction];
    return axisDomain(axis.free ? panel.marks : all, direction, axis, panel.categories[direction].length);
  });
  const across = fitLabels(panel.categories.x, (label) => wrap(label, 26));
  const down = fitLabels(panel.categories.y, (label) => wrap(label, (0.45 * width) / CHARACTER_WIDTH));
  const marginLeft = (down.length > 0 ? textWidth(down) + 12 : 52) + (plot.y.label ? 18 : 0);
  const slanted = textWidth(across) * across.length > width - marginLeft - 20;
  const marginBottom =
    26 + (plot.x.label ? 18 : 0) + (slanted ? 0.7 * textWidth(across) : 0) + (linesOf(across) - 1) * FONT_SIZE;
  const marginTop = panel.title === undefined ? 14 : 30;
  const rows = Math.min(down.length, MOST_CATEGORY_LABELS);
  const height =
    marginTop +
    marginBottom +
    (rows > 0 ? 12 + rows * Math.max(rows > 12 ? 16 : 28, 4 + linesOf(down) * FONT_SIZE) : Math.min(270, 0.62 * width));
  const scale = (axis: Axis, domain: [number, number]): Plot.ScaleOptions => ({
    type: axis.log ? "log" : "linear",
    domain,
    inset: 8,
  });
  const label = (axis: Axis) =>
    ({ label: printable(axis.label) || null, labelAnchor: "center", labelArrow: "none" }) as const;
  const xTicks =
    across.length > 0 ? { ...categoryTicks(across), tickRotate: slanted ? -45 : 0 } : numberTicks(plot.x, x);
  const tickSpacing = Math.min(80, width / 6);
  const faint = { strokeOpacity: 0.09 };
  return Plot.plot({
    document: options.document,
    ...{ width, height, marginLeft, marginBottom, marginTop, marginRight: 18 },
    x: scale(plot.x, x),
    y: scale(plot.y, y),
    marks: [
      down.length > 0
        ? Plot.gridX({ ...faint, tickSpacing, ticks: xTicks.ticks })
        : Plot.gridY({ ...faint, tickSpacing: 45 }),
      Plot.frame({ strokeOpacity: 0.35 }),
      Plot.axisX({
        ...label(plot.x),
        tickSpacing,
        ...xTicks,
      }),
      Plot.axisY({
        ...label(plot.y),
        ...(!options.namesY && { label: null }),
        tickSpacing: 45,
        ...(down.length > 0 ? categoryTicks(down) : numberTicks(plot.y, y)),
      }),
      panel.marks.map((mark) => drawMark(mark, { x, y })),
      Plot.text(panel.title === undefined ? [] : [shorten(panel.title, (width - marginLeft) / CHARACTER_WIDTH)], {
        frameAnchor: "top",
        dy: -18,
        fontWeight: 600,
      }),
    ],
  });
}

function drawLegend(title: string, series: string[], width: number, { document }: PlotOptions): Element {
  const heading = title && `${shorten(title, (width - 50) / CHARACTER_WIDTH)}:`;
  let [left, top] = [heading ? 38 + textWidth([heading]) : 24, ROW_HEIGHT / 2];
  const start = { frameAnchor: "top-left", dx: 20, dy: top, lineAnchor: "middle", fontWeight: 600 } as const;
  const marks = series.slice(0, MOST_CATEGORY_LABELS).map((name, i) => {
    const label = shorten(name, (width - 50) / CHARACTER_WIDTH);
    const needed = textWidth([label]) + 30;
    if (left + needed > width) [left, top] = [24, top + ROW_HEIGHT];
    const { color, symbol } = seriesStyle(i);
    const place = { frameAnchor: "top-left", dx: left, dy: top } as const;
    left += needed;
    return [
      Plot.dot([0], { ...place, fill: color, symbol, r: 4 }),
      Plot.text([label], { ...place, dx: place.dx + 10, lineAnchor: "middle" }),
    ];
  });
  return Plot.plot({
    document,
    width,
    height: top + ROW_HEIGHT / 2,
    margin: 0,
    marks: [Plot.text([heading], start), marks],
  });
}

/** A point with no panel, such as a reference line, belongs to every panel. */
function splitPanels(plot: PlotBlock, series: Map<string, number>): Panel[] {
  const titles = [...numberTexts(plot.marks, "panel").keys()];
  const shared = { x: numberTexts(plot.marks, "x"), y: numberTexts(plot.marks, "y") };
  return (titles.length > 0 ? titles : [undefined]).map((title) => {
    const marks: Mark[] = plot.marks.map((mark) => ({
      ...mark,
      points: mark.points.filter(({ panel }) => panel === undefined || panel === title),
    }));
    const x = plot.x.free ? numberTexts(marks, "x") : shared.x;
    const y = plot.y.free ? numberTexts(marks, "y") : shared.y;
    return { title, marks: placeMarks(marks, { x, y }, series), categories: { x: [...x.keys()], y: [...y.keys()] } };
  });
}

/** A plot as an `svg` element that needs no style sheet. It pauses between rows of panels, so that a page stays live. */
export async function drawPlot(plot: PlotBlock, options: PlotOptions = {}): Promise<SVGSVGElement> {
  const { document = globalThis.document, width = 680 } = options;
  const svg = document.createElementNS(SVG, "svg");
  svg.appendChild(document.createElementNS(SVG, "title")).textContent = printable(plot.caption);
  const append = (part: Element, left: number, top: number): number => {
    const group = svg.appendChild(document.createElementNS(SVG, "g"));
    group.setAttribute("transform", `translate(${left},${top})`);
    group.append(...[...part.children].filter((child) => child.localName !== "style"));
    // The whole is one image with a title, and ARIA allows no labels on plain shapes.
    for (const shape of group.querySelectorAll("[aria-label]")) shape.removeAttribute("aria-label");
    return top + Number(part.getAttribute("height"));
  };

  const series = numberTexts(plot.marks, "series");
  const panels = splitPanels(plot, series);
  const all = panels.flatMap(({ marks }) => marks);
  const labels = panels[0].categories.y;
  const room = Math.floor(
    width / (labels.length > 0 ? Math.max(1.5 * NARROWEST_PANEL, 2.2 * textWidth(labels)) : NARROWEST_PANEL),
  );
  const columns = Math.max(1, Math.min(panels.length === 4 ? 2 : 3, panels.length, room));
  const panelWidth = Math.floor(width / columns);
  let height = series.size > 1 ? append(drawLegend(plot.legend ?? "", [...series.keys()], width, options), 0, 0) : 0;
  for (let first = 0; first < panels.length; first += columns) {
    if (first > 0) await new Promise((resume) => setTimeout(resume));
    options.signal?.throwIfAborted();
    const row = panels.slice(first, first + columns).map((panel, j) => {
      // An axis's name stands once, at the edge of the grid.
      const x = first + j + columns >= panels.length ? plot.x : { ...plot.x, label: "" };
      return drawPanel({ ...plot, x }, panel, all, panelWidth, { ...options, namesY: j === 0 });
    });
    height = Math.ceil(Math.max(...row.map((part, j) => append(part, j * panelWidth, height))));
  }

  const attributes = {
    role: "img",
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    fill: "currentColor",
    "font-family": "system-ui, Helvetica, Arial, sans-serif",
    "font-size": FONT_SIZE,
    "text-anchor": "middle",
  };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, String(value));
  return svg;
}
