/** Opens an .xlsx workbook as sheets of plain values. */
import { type CellObject, type Range, read, SSF, type WorkSheet } from "@e965/xlsx";
import { strFromU8, strToU8, zipSync } from "fflate";
import { limits, tooLarge } from "../limits.ts";
import { unlessCorrupt } from "./collect.ts";
import type { ZipArchive } from "./zip.ts";

/** A cell whose formula has no stored result, as when a program wrote it and no spreadsheet has opened the file. */
export const UNCALCULATED = "(uncalculated formula)";

export interface Sheet {
  name: string;
  hidden: boolean;
  /** The rows that have a value, by their number from 1. Each is sparse, from column A. */
  rows: { line: number; values: unknown[] }[];
  /** A merged cell's value is in its first cell only. */
  merges: Range[];
}

const DAY = 86_400_000;

export function openWorkbook(archive: ZipArchive): Promise<Sheet[]> {
  return unlessCorrupt("Excel", async () => {
    const { bytes, awaitsCalculation } = repacked(archive);
    const settings = { dense: true, cellNF: true, cellText: false, cellHTML: false, sheetStubs: true };
    const { SheetNames, Sheets, Workbook } = read(bytes, settings);
    const origin = Workbook?.WBProps?.date1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
    return SheetNames.map((name, place) => ({
      name,
      hidden: Boolean(Workbook?.Sheets?.[place]?.Hidden),
      rows: rowsOf(Sheets[name], origin, awaitsCalculation),
      merges: Sheets[name]?.["!merges"] ?? [],
    }));
  });
}

/** The parts that hold values, checked against the limits and stored again without compression. */
function repacked(archive: ZipArchive): { bytes: Uint8Array; awaitsCalculation: boolean } {
  const isNeeded = (name: string) =>
    /\.(xml|rels)$/i.test(name) && !/calcChain|pivotCache|externalLink|drawing|comment/i.test(name);
  const parts = archive.extract(isNeeded, limits.workbookBytes);
  let awaitsCalculation = false;
  for (const [name, part] of Object.entries(parts)) {
    if (name.endsWith(".rels") && /sheet/i.test(name)) delete parts[name];
    const xml = strFromU8(part);
    awaitsCalculation ||= /fullCalcOnLoad="(1|true)"/.test(xml);
    if (!xml.includes("sheetData")) continue;
    if (cellsSpanned(xml) > limits.workbookCells) {
      throw tooLarge(
        "A sheet",
        limits.workbookCells,
        "cell",
        "Delete any stray cells far from the table, or save it as CSV.",
      );
    }
    if (longInteger.test(xml)) parts[name] = strToU8(xml.replace(new RegExp(longInteger, "g"), '<$1$2$3 t="str">'));
  }
  return { bytes: zipSync(parts, { level: 0 }), awaitsCalculation };
}

/** A whole number too long for a double is read as text, so that such identifiers stay distinct. */
const longInteger = /<((?:\w+:)?c)((?: [rs]="\w+"){0,2})(?: t="n")?((?: [rs]="\w+"){0,2})>(?=<(?:\w+:)?v>\d{16,}<)/;
const address = /\sr\s*=\s*["']([^"'<>\d]*)([^"'<>]*)["']([^<>]{0,200}\/>)?/g;

/** The rectangle around all values, and a few cells' worth for each row. A cell written <c …/> has only a style. */
function cellsSpanned(xml: string): number {
  let [rows, filledRows, columns] = [0, 0, 0];
  for (const [, letters, digits, empty] of xml.matchAll(address)) {
    rows = Math.max(rows, Number(digits) || 0);
    if (empty || letters === "") continue;
    filledRows = rows;
    let column = 0;
    for (const letter of letters) column = 26 * column + Math.abs(letter.charCodeAt(0) - 64);
    columns = Math.max(columns, column);
  }
  return filledRows * columns + 4 * rows;
}

function rowsOf(sheet: WorkSheet | undefined, origin: number, awaitsCalculation: boolean): Sheet["rows"] {
  const data: CellObject[][] = (sheet?.["!type"] !== "chart" && sheet?.["!data"]) || [];
  // Some writers store 0 for every formula, and ask for a calculation on opening.
  const hasResults = !awaitsCalculation || data.some((cells) => cells.some(({ f, v }) => f !== undefined && v));
  return data.flatMap((cells, index) => {
    const values: unknown[] = [];
    cells.forEach((cell, column) => {
      const lacksResult = cell.f !== undefined && (cell.t === "z" || cell.v === undefined || !hasResults);
      const value = lacksResult ? UNCALCULATED : cellValue(cell, origin);
      if (value !== undefined && value !== "") values[column] = value;
    });
    return values.length > 0 ? [{ line: index + 1, values }] : [];
  });
}

/** An error such as #DIV/0! stays a word, to be refused like any other among numbers. A time of day has no date. */
function cellValue({ t: type, v: value, w: text, z: format }: CellObject, origin: number): unknown {
  if (type === "z") return undefined;
  if (type === "e") return text ?? errorNames.get(Number(value)) ?? "#N/A";
  if (typeof value !== "number" || typeof format !== "string" || format === "General" || !SSF.is_date(format))
    return value;
  if (!/[dy]/i.test(format.replace(/\[[^\]]*\]|"[^"]*"/g, "")) && value >= 0) return SSF.format("[hh]:mm:ss", value);
  return new Date(origin + Math.round(value * DAY));
}

const errorNames = new Map([
  [0x00, "#NULL!"],
  [0x07, "#DIV/0!"],
  [0x0f, "#VALUE!"],
  [0x17, "#REF!"],
  [0x1d, "#NAME?"],
  [0x24, "#NUM!"],
]);
