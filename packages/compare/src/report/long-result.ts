/** A result with a row for each row of the data, written a piece at a time so that it is never in memory whole. */
import { withoutHints } from "./blocks.ts";
import type { Document } from "./document.ts";
import { renderText, type TextOptions } from "./text.ts";

export interface LongResult<Result> {
  rows: number;
  /** The field of the result that lists the rows. */
  key: keyof Result & string;
  /** The result with only the rows from `from` up to `to`. */
  part(from: number, to: number): Result;
  /** The same as a document with one table. */
  document(part: Result): Document;
}

export const PIECE_ROWS = 50_000;

/** JSON and CSV come out as they would in one piece. Text and Markdown have a table for each piece, and the notes last. */
export async function renderPieces<Result>(
  long: LongResult<Result>,
  format: "json" | "csv" | "text" | "markdown",
  options: TextOptions,
): Promise<Iterable<string>> {
  if (format === "json") return jsonPieces(long);
  if (format === "text") return tablePieces(long, (document) => renderText(document, options));
  if (format === "markdown") {
    const { renderMarkdown } = await import("./markdown.ts");
    return tablePieces(long, (document) => renderMarkdown(withoutHints(document)));
  }
  const { renderCsv } = await import("./csv.ts");
  return pieces(long, (part, first) => {
    const text = renderCsv(long.document(part));
    return first ? text : text.slice(text.indexOf("\n") + 1);
  });
}

function* pieces<Result>(
  long: LongResult<Result>,
  write: (part: Result, first: boolean, last: boolean) => string,
): Generator<string> {
  for (let from = 0; from < long.rows; from += PIECE_ROWS) {
    const to = Math.min(long.rows, from + PIECE_ROWS);
    yield write(long.part(from, to), from === 0, to === long.rows);
  }
}

function tablePieces<Result>(long: LongResult<Result>, render: (document: Document) => string): Iterable<string> {
  return pieces(long, (part, first, last) => {
    const { title, blocks } = long.document(part);
    const shown = last ? blocks : blocks.filter(({ kind }) => kind === "table");
    return first ? render({ title, blocks: shown }) : `\n${render({ title: `${title}, continued`, blocks: shown })}`;
  });
}

/** A line break cannot stand within a JSON string, so the list's ends are known by their indentation. */
function jsonPieces<Result>(long: LongResult<Result>): Iterable<string> {
  const opening = `\n  ${JSON.stringify(long.key)}: [`;
  return pieces(long, (part, first, last) => {
    const text = `${JSON.stringify(part, null, 2)}\n`;
    const start = text.indexOf(opening) + opening.length;
    const end = text.indexOf("\n  ]", start);
    return (first ? text.slice(0, start) : ",") + text.slice(start, last ? undefined : end);
  });
}
