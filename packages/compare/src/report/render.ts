/** Turns a document into any of the report formats, loading only the renderer that is asked for. */

import { OckhamError } from "@ockham/core-wasm";
import { withoutHints } from "./blocks.ts";
import type { Document, PlotBlock } from "./document.ts";
import type { PlotOptions } from "./plot.ts";
import { renderText, type TextOptions } from "./text.ts";

/** The formats in which a document can be written. */
export type ReportFormat = "text" | "csv" | "markdown" | "html";

/** A document as the text of a file. Only HTML has the plots, and CSV has the tables alone. */
export async function render(
  document: Document,
  format: ReportFormat = "text",
  options?: TextOptions,
): Promise<string> {
  switch (format) {
    case "text":
      return renderText(document, options);
    case "csv":
      return (await import("./csv.ts")).renderCsv(document);
    case "markdown":
      return (await import("./markdown.ts")).renderMarkdown(withoutHints(document));
    case "html":
      return (await import("./html.ts")).renderHtml(withoutHints(document));
    default:
      throw new OckhamError("invalid-option", `There is no format "${format}". Use text, csv, markdown or html.`);
  }
}

/** Each of a document's plots as the text of an SVG file, with a name for that file. */
export async function renderPlots({ blocks }: Document): Promise<{ id: string; svg: string }[]> {
  const { renderSvg } = await import("./svg.ts");
  const plots = blocks.filter((block) => block.kind === "plot");
  return Promise.all(plots.map(async (plot) => ({ id: plot.id, svg: await renderSvg(plot) })));
}

/** Loads the plotting code, and gives the function that draws a plot as an element of a page. */
export async function loadPlotter(): Promise<(plot: PlotBlock, options?: PlotOptions) => Promise<SVGSVGElement>> {
  return (await import("./plot.ts")).drawPlot;
}
