/** Finds, from the first lines of delimited text, its separator, its header and where its draws begin. */
import { OckhamError } from "@ockham/core-wasm";
import type { Note } from "../../notes.ts";
import { cleanText, isMissingNumber, isNumberUnder } from "../../table/cells.ts";
import { quoted } from "../../wording.ts";
import { readBytes } from "../files/stored-file.ts";
import type { NamedFile } from "./source.ts";
import { isLineEnd, LONGEST_LINE, pastLineEnd, type RowFormat } from "./text-rows.ts";

/** Enough to get past a few titles and a header to two rows of draws. */
const SAMPLE_LINES = 12;
const SAMPLE_BYTES = 2 ** 20;
/** How many fields at the end of a row show whether it holds draws. */
const TESTED_FIELDS = 64;

export interface TextLayout extends Pick<RowFormat, "separator" | "mark"> {
  /** A name for each field, if the file has a header. */
  names?: string[];
  fields: number;
  /** Whether the first field numbers or names the draws. */
  rowNames: boolean;
  /** The fields of the first few draws. */
  sample: string[][];
  /** The comments above the first draw. */
  comments: string[];
  /** The byte and the line (from 1) of the first draw. */
  start: number;
  startLine: number;
  notes: Note[];
}

interface Line {
  text: string;
  start: number;
  number: number;
}

const unreadable = (message: string) => new OckhamError("unsupported-format", message);

/** Long lines are enough once the last three are of a like length, which a title is not. */
function showsLayout(lines: Line[]): boolean {
  if (lines.length < 3) return false;
  const [earlier, , last] = lines.slice(-3);
  return (
    lines.length === SAMPLE_LINES ||
    (last.start - lines[0].start > SAMPLE_BYTES && last.text.length < 4 * earlier.text.length)
  );
}

/** The first lines that are neither empty nor comments, and the comments among them. */
async function readHead({ name, file }: NamedFile) {
  const decoder = new TextDecoder();
  for (let length = 2 ** 16; length <= LONGEST_LINE; length *= 4) {
    const bytes = await readBytes(file, 0, length);
    if (bytes.subarray(0, 1024).includes(0))
      throw unreadable(`${name} is not UTF-8 text, .npy or NetCDF-4. Save it as one of those.`);
    const whole = bytes.length === file.size;
    const lines: Line[] = [];
    const comments: Line[] = [];
    for (let start = 0, number = 1; start < bytes.length; number++) {
      let end = start;
      while (end < bytes.length && !isLineEnd(bytes[end])) end++;
      if (end === bytes.length && !whole) break;
      const text = decoder.decode(bytes.subarray(start, end));
      if (text.startsWith("#")) comments.push({ text, start, number });
      else if (/[^\s,;|]/.test(text)) lines.push({ text, start, number });
      if (showsLayout(lines)) return { lines, comments };
      start = pastLineEnd(bytes, end);
    }
    if (whole) return { lines, comments };
  }
  throw new OckhamError(
    "too-large",
    `The first lines of ${name} run past ${LONGEST_LINE / 2 ** 20} MB. Save the values as .npy.`,
  );
}

/** A comma comes late, as it may be a decimal mark; spaces between numbers separate them whatever else does. */
function separatorOf(draws: string): string {
  const bare = draws.replace(/"[^"]*"/g, "0");
  const found = ["\t", ";", "|"].find((separator) => bare.includes(separator));
  return found ?? (bare.includes(",") && !/\d +[-\d]/.test(bare) ? "," : " ");
}

/** Neither quotes nor an index's brackets, as in log_lik[1,2], are split. Empty fields at the end are dropped. */
function splitFields(text: string, separator: string): string[] {
  const fields: string[] = [];
  const padded = separator === " " ? text.trim().replace(/\s+/g, " ") : text;
  let start = 0;
  let closer = "";
  for (let at = 0; at <= padded.length; at++) {
    const char = padded[at];
    if (at === padded.length || (char === separator && !closer)) {
      fields.push(cleanText(padded.slice(start, at)).replace(/^"(.*)"$/, (_, inner) => inner.replaceAll('""', '"')));
      start = at + 1;
    } else if (closer) closer = char === closer ? "" : closer;
    else if (char === '"' || char === "[") closer = char === "[" ? "]" : char;
  }
  while (fields.at(-1) === "") fields.pop();
  return fields;
}

const isValue = (cell: string): boolean =>
  isNumberUnder(cell, ".") || isNumberUnder(cell, ",") || isMissingNumber(cell);
const isCount = (cell: string): boolean => /^\d+$/.test(cell);

/** Has a negative fraction, or is mostly numbers other than the distinct counts that name columns in pandas. */
function holdsDraws(fields: string[]): boolean {
  const tested = fields.slice(-TESTED_FIELDS);
  const values = tested.filter(isValue);
  const areLabels = values.every(isCount) && new Set(values).size === values.length;
  return values.some((value) => /^-\d*[.,]/.test(value)) || (2 * values.length >= tested.length && !areLabels);
}

/** Words, or counts that rise or start again at a new chain, are no log-likelihoods. */
function startsWithNames(rows: string[][]): boolean {
  const firsts = rows.map(([first]) => first);
  const counting = firsts.every((first, i) => isCount(first) && (i === 0 || Number(first) > Number(firsts[i - 1])));
  return rows[0].length > 1 && rows.length > 1 && (counting || !firsts.some(isValue));
}

/**
 * The header among the rows above the draws, or −1. It is the first that is as wide as they are, so that a spoilt draw
 * below it is not passed over. Failing that it is the last, unless that is as short as a title.
 */
function findHeader(above: string[][], fields: number): number {
  const fitting = above.findIndex(({ length }) => length === fields || (length === fields - 1 && length > 1));
  if (fitting >= 0 && fields > 1) return fitting;
  return 2 * (above.at(-1)?.length ?? 0) >= fields ? above.length - 1 : -1;
}

export async function readLayout(input: NamedFile): Promise<TextLayout> {
  const { name } = input;
  const { lines, comments } = await readHead(input);
  const separator = separatorOf(lines.at(-1)?.text ?? "");
  const rows = lines.map(({ text }) => splitFields(text, separator));
  const numeric = rows.findIndex(holdsDraws);
  if (numeric < 0) {
    throw new OckhamError(
      "empty-data",
      `${name} has no rows of numbers. It needs a row for each draw, and a column for each observation.`,
    );
  }
  const body = rows.slice(numeric);
  // A short first row is a fault of that row, which the parser will name.
  const fields = Math.max(body[0].length, Math.min(body[1]?.length ?? 0, body[2]?.length ?? Infinity));
  const header = findHeader(rows.slice(0, numeric), fields);
  const names = header < 0 ? undefined : rows[header];
  const first = header < 0 ? numeric : header + 1;
  const rowNames = startsWithNames(body) || names?.[0] === "";
  // R's write.table gives the row names no heading.
  if (rowNames && names?.length === fields - 1) names.unshift("");
  const notes: Note[] = [];
  const top = header < 0 ? first : header;
  if (top > 0) {
    const message = `What is above line ${lines[top].number} of ${name}, from ${quoted(lines[0].text)}, was left out.`;
    notes.push({ code: "title-skipped", message });
  }
  const { start, number: startLine } = lines[first];
  const hasCommas = body.some((row) => row.slice(-TESTED_FIELDS).some((cell) => /^-?\d*,\d/.test(cell)));
  return {
    separator,
    mark: hasCommas ? "," : ".",
    names,
    fields: names?.length ?? fields,
    rowNames,
    sample: body,
    comments: comments.filter((comment) => comment.start < start).map(({ text }) => text),
    start,
    startLine,
    notes,
  };
}
