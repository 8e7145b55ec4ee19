/** The output options that every command shares, and the writing of its result. */
import { mkdirSync } from "node:fs";
import { extname, join } from "node:path";
import { type Document, render, renderPlots } from "@ockham/compare";
import { plainText, printable, reportFormats } from "@ockham/compare/internal";
import { type Command, Option } from "commander";
import { checkEnding, checkFolder, checkTarget, checkTargets, TargetOption, writeWhole, writing } from "./targets.ts";

type Format = (typeof reportFormats)[number] | "json";

export interface OutputOptions {
  format?: Format;
  output?: string;
  plots?: string;
  force?: boolean;
}

const FORMATS: Format[] = [...reportFormats, "json"];

const FORMAT_OF_ENDING: Record<string, Format> = {
  ".json": "json",
  ".csv": "csv",
  ".md": "markdown",
  ".html": "html",
  ".htm": "html",
  ".tex": "latex",
  ".docx": "docx",
};

/** Adds --format, --output, --plots and --force. A file that cannot be written is refused before any work is done. */
export function addOutputOptions(command: Command): Command {
  return command
    .optionsGroup("Output:")
    .addOption(
      new Option("--format <format>", "text, unless the name of the output file says otherwise").choices(FORMATS),
    )
    .addOption(new TargetOption("-o, --output <file>", "write the result to a file"))
    .option("--plots <folder>", "save each plot as an SVG file")
    .option("--force", "replace files that exist")
    .optionsGroup("Options:")
    .hook("preAction", (_, called) => {
      const { output, format, plots } = called.opts<OutputOptions>();
      if (output !== undefined && !format) checkEnding(output, Object.keys(FORMAT_OF_ENDING), ", or pass --format");
      if (format === "docx" && output === undefined && process.stdout.isTTY) {
        called.error("error: A Word file cannot be shown in a terminal. Name one with --output report.docx.");
      }
      checkTargets(called);
      if (plots !== undefined) checkFolder(plots);
    });
}

async function savePlots(document: Document, folder: string, force?: boolean): Promise<void> {
  const files = (await renderPlots(document)).map(({ id, svg }) => ({ path: join(folder, `${id}.svg`), svg }));
  if (files.length === 0) return void process.stderr.write("This result has no plots to save.\n");
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  for (const { path } of files) checkTarget(path, force);
  for (const { path, svg } of files) writeWhole(path, svg);
}

/** JSON would write a typed array as an object. */
function asArray(_key: string, value: unknown): unknown {
  return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
}

/** The format that was asked for, or else the one that the output file's name suggests. */
export function chosenFormat({ format, output }: OutputOptions, fallback: Format = "text"): Format {
  return format ?? FORMAT_OF_ENDING[extname(output ?? "").toLowerCase()] ?? fallback;
}

/** Writes a command's result as its output options ask. `toDocument` is not called for JSON alone. */
export async function emit<Result>(
  result: Result,
  toDocument: (result: Result) => Document,
  options: OutputOptions,
): Promise<void> {
  const { output, plots, force } = options;
  const format = chosenFormat(options);
  const { stdout, stderr, env } = process;
  const terminal = output === undefined && stdout.isTTY;
  const look = terminal ? { width: stdout.columns || undefined, color: !env.NO_COLOR && env.TERM !== "dumb" } : {};
  const document = format === "json" ? undefined : toDocument(result);
  const content: string | Uint8Array = document
    ? await render(document, format as Exclude<Format, "json">, look)
    : `${JSON.stringify(result, asArray, 2)}\n`;
  if (output === undefined) stdout.write(content);
  else writeWhole(output, content);
  // CSV has no place for notes, and they must not go unseen.
  for (const block of format === "csv" && document ? document.blocks : []) {
    if (block.kind === "note") stderr.write(`Note: ${printable(plainText(block.text))}\n`);
  }
  if (plots !== undefined) await savePlots(document ?? toDocument(result), plots, force);
}
