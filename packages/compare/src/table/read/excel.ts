/** Finds the table in an Excel workbook. */
import { OckhamError } from "@ockham/core-wasm";
import type { Note } from "../../notes.ts";
import { foldCase, listed, quoted } from "../../wording.ts";
import { valueText } from "../builder.ts";
import { cleanText } from "../cells.ts";
import { matchName } from "../names.ts";
import type { Table } from "../table.ts";
import { collectedTable, defaultNames, fillNames, keepColumns } from "./collect.ts";
import type { FileOptions } from "./options.ts";
import {
  emptyData,
  findHeader,
  findNumberStyle,
  leastSampleRows,
  type SampleRow,
  titleNotes,
  totalsLabel,
} from "./sample.ts";
import { openWorkbook, type Sheet } from "./workbook.ts";

/** A sheet's rows that are not empty, and its header. */
interface Layout {
  sheet: string;
  rows: { line: number; values: unknown[] }[];
  /** The place in a row of the first column that is not empty. */
  left: number;
  sample: SampleRow[];
  /** Data starts at this place in `rows`. */
  start: number;
  names: string[];
}

export async function readExcel(bytes: Uint8Array, options: FileOptions): Promise<Table> {
  const sheets = await openWorkbook(bytes);
  const { layout, notes } = chooseSheet(sheets, options);
  const { sample, start, left, names } = layout;
  const rows = layout.rows.slice(start);
  const texts = rows.slice(0, leastSampleRows).map(({ line, values }) => ({
    line,
    cells: values.filter((value) => typeof value === "string"),
  }));
  const { style } = findNumberStyle(texts, ".", options);
  const columns = keepColumns(names, options, rows.length).map(({ index, builder }) => {
    for (const { values } of rows) builder.addValue(values[left + index]);
    return [index, builder.finish(style)] as const;
  });
  const last = rows.at(-1);
  const totals = last && totalsLabel(asSample(last, left), sample.slice(start));
  return collectedTable({
    names,
    rowCount: rows.length,
    columns: new Map(columns),
    notes: [...notes, ...titleNotes(sample, Math.max(0, start - 1), "row")],
    origin: (row) => ({
      place: `row ${rows[row].line} of the sheet`,
      totalsLabel: row === rows.length - 1 ? totals : undefined,
    }),
  });
}

/** The sheet that the user names; or else the first that has most of the wanted columns, and looks like a table. */
function chooseSheet(sheets: Sheet[], options: FileOptions): { layout: Layout; notes: Note[] } {
  const candidates = options.sheet === undefined ? sheets : [namedSheet(sheets, options.sheet)];
  const layouts = candidates.flatMap((sheet) => layOut(sheet, options) ?? []);
  if (layouts.length === 0) throw emptyData(`The ${options.sheet === undefined ? "workbook" : "sheet"} is empty.`);
  const wanted = new Set(options.columns?.map(foldCase));
  const scores = layouts.map(
    ({ names, rows }) =>
      2 * names.filter((name) => wanted.has(foldCase(name))).length + Number(names.length > 1 && rows.length > 2),
  );
  const layout = layouts[scores.indexOf(scores.reduce((best, score) => Math.max(best, score)))];
  const others = layouts.filter((other) => other !== layout).map(({ sheet }) => quoted(sheet));
  const message = `The sheet ${quoted(layout.sheet)} was read. For another (${listed(others)}), pass --sheet.`;
  return { layout, notes: others.length > 0 ? [{ code: "sheet-chosen", message }] : [] };
}

function namedSheet(sheets: Sheet[], wanted: string | number): Sheet {
  const names = sheets.map(({ sheet }) => sheet);
  const [named] = typeof wanted === "string" ? matchName(names, wanted) : [];
  const sheet = sheets[named ?? Number(wanted) - 1];
  if (sheet) return sheet;
  const message = `The workbook has no sheet ${quoted(String(wanted))}. Its sheets are ${listed(names.map(quoted))}.`;
  throw new OckhamError("unknown-sheet", message);
}

function layOut({ sheet, data }: Sheet, options: FileOptions): Layout | undefined {
  const rows: Layout["rows"] = [];
  let left = Infinity;
  for (let index = options.skip ?? 0; index < data.length; index++) {
    const first = data[index].findIndex((value) => value !== null);
    if (first < 0) continue;
    rows.push({ line: index + 1, values: data[index] });
    left = Math.min(left, first);
  }
  if (rows.length === 0) return undefined;
  const sample = rows.slice(0, 2 * leastSampleRows).map((row) => asSample(row, left));
  const start = options.header === false ? 0 : findHeader(sample, options) + 1;
  const names = start === 0 ? defaultNames(sample[0].cells.length) : fillNames(sample[start - 1].cells);
  return { sheet, rows, left, sample, start, names };
}

function asSample({ line, values }: Layout["rows"][number], left: number): SampleRow {
  return { line, cells: values.slice(left).map((value) => cleanText(valueText(value) ?? "")) };
}
