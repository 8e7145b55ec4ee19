/** Turns a document into any of the report formats, loading only the renderer that is asked for. */

import { checkOptions, checkValue, is } from "../options.ts";
import { withoutHints } from "./blocks.ts";
import type { Document, PlotBlock } from "./document.ts";
import type { PlotOptions } from "./plot.ts";
import { renderText, type TextOptions } from "./text.ts";

/** The formats in which a document can be written as text. */
export type ReportFormat = "text" | "csv" | "markdown" | "html" | "latex";

export const reportFormats = ["text", "csv", "markdown", "html", "latex", "docx"] as const;

/** A document as the text of a file, or the bytes of a Word file. HTML and Word have the plots, and CSV the tables alone. */
export async function render(document: Document, format?: ReportFormat, options?: TextOptions): Promise<string>;
export async function render(document: Document, format: "docx"): Promise<Uint8Array>;
export async function render(
  document: Document,
  format: ReportFormat | "docx",
  options?: TextOptions,
): Promise<string | Uint8Array>;
export async function render(
  document: Document,
  format: ReportFormat | "docx" = "text",
  options: TextOptions = {},
): Promise<string | Uint8Array> {
  checkOptions(options, { width: is.wholeNumber(1), color: is.flag });
  switch (checkValue("format", format, is.oneOf(reportFormats))) {
    case "text":
      return renderText(document, options);
    case "csv":
      return (await import("./csv.ts")).renderCsv(document);
    case "markdown":
      return (await import("./markdown.ts")).renderMarkdown(withoutHints(document));
    case "html":
      return (await import("./html.ts")).renderHtml(withoutHints(document));
    case "latex":
      return (await import("./latex.ts")).renderLatex(withoutHints(document));
    case "docx":
      return (await import("./word.ts")).renderWord(withoutHints(document));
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
