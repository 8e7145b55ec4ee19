/** Says how columns were read, and points out what is valid but looks like a slip. It changes nothing. */
import { extremes } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { counted, listed, quoted } from "../wording.ts";
import { parseNumber } from "./cells.ts";
import { type Column, isMissing } from "./column.ts";
import { asClusters } from "./levels.ts";
import type { Table } from "./table.ts";

const notesByColumn = new WeakMap<Column, Note[]>();

export function inspect(columns: Column[], table: Table): Note[] {
  const notes = columns.flatMap((column) => {
    const found = notesByColumn.get(column) ?? [
      ...readingNotes(column),
      ...lookalikeNotes(column, table),
      ...numberNotes(column, table),
    ];
    notesByColumn.set(column, found);
    return found;
  });
  return [...notes, ...totalsNotes(columns, table)];
}

/** Both slips show in a column's extremes, so an ordinary column is not searched for them. */
function numberNotes(column: Column, table: Table): Note[] {
  if (column.values === null) return [];
  const isOdd = (value: number) => usualCodes.has(value) || Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return extremes(column.values).some(isOdd)
    ? [...roundedNotes(column, table), ...missingCodeNotes(column, table)]
    : [];
}

function readingNotes({ name, kind, labels, valueLabels, storedAsText, dateUnit }: Column): Note[] {
  if (dateUnit) return [{ code: "dates-as-numbers", message: `${name} holds dates, which were read as ${dateUnit}.` }];
  if (valueLabels) {
    const message =
      kind === "factor"
        ? `${name} has value labels, and was read as a factor. For its numbers, pass --numeric ${name}.`
        : `${name} has value labels, but was read as numbers. For a factor, pass --factor ${name}.`;
    return [{ code: "value-labels", message }];
  }
  if (storedAsText && kind === "number") {
    const message = `${name} is stored as text, but spells numbers, and was read as numbers. As a predictor with levels, it needs --factor ${name}.`;
    return [{ code: "text-as-numbers", message }];
  }
  if (kind === "factor" && labels.length > 0 && labels.every((label) => /^\d{1,4}([-/.])\d\d?\1\d{2,4}/.test(label))) {
    const message = `${name} holds dates, which were read as labels. A trend over time needs a column of numbers, such as days.`;
    return [{ code: "dates-as-labels", message }];
  }
  return [];
}

/** Equal for labels that differ only in letter case, width, spacing, a last full stop, or a number's spelling. */
function likeness(label: string): string | number {
  const value = parseNumber(label);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  return label.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
}

function lookalikeNotes(column: Column, table: Table): Note[] {
  if (column.valueLabels || (column.kind === "number" && column.codes === null)) return [];
  // Among measurements, 1.10 beside 1.1 is no slip.
  if (column.kind === "number" && column.values?.some((value) => Math.abs(value % 1) > 0)) return [];
  const clusters = asClusters(column);
  const labels = clusters.labels();
  const firsts = new Map<string | number, number>();
  const pairs: [number, number][] = [];
  for (const [code, label] of labels.entries()) {
    const key = likeness(label);
    const first = firsts.get(key);
    if (first === undefined) firsts.set(key, code);
    else pairs.push([first, code]);
  }
  if (pairs.length === 0) return [];
  const placed = (code: number) => `${quoted(labels[code])} in ${table.rowName(clusters.firstRows[code])}`;
  const byCase = pairs.every(([a, b]) => labels[a].toLowerCase() === labels[b].toLowerCase());
  const more = pairs.length > 1 ? `, and ${counted(pairs.length - 1, "more such pair")}` : "";
  const message =
    `${column.name} has levels that differ only by ${byCase ? "letter case" : "spelling"}: ` +
    `${pairs[0].map(placed).join(" and ")}${more}. They were kept apart; if they are the same, correct the cells.`;
  return [{ code: "similar-levels", message }];
}

/** A spreadsheet or a double has already merged identifiers this long, and no reader can part them again. */
function roundedNotes({ name, values, codes }: Column, table: Table): Note[] {
  if (values === null || codes !== null) return [];
  let row = 0;
  while (row < values.length && !(values[row] > Number.MAX_SAFE_INTEGER && values[row] < 1e30)) row++;
  if (row === values.length) return [];
  const message =
    `${name} is ${values[row].toPrecision(6)} in ${table.rowName(row)}, which is stored without all its digits. ` +
    "If it identifies clusters, some may have merged: export the column as text.";
  return [{ code: "rounded-identifiers", message }];
}

const usualCodes = new Set([
  ...[77, 88, 97, 98, 99, 666, 777, 888, 997, 998, 999, 8888, 9998, 9999, 99999, 999999, 9999999, 99.9, 99.99, 999.9],
  ...[1, 7, 8, 9, 66, 77, 88, 97, 98, 99, 888, 997, 998, 999, 9999, 99999, 99.9, 99.99, 999.9].map((code) => -code),
]);

/** The range of the ordinary values, and the count of each usual code. A code inside the range may go uncounted. */
function tallyCodes(values: Float64Array) {
  const found = new Map<number, number>();
  let least = Infinity;
  let most = -Infinity;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if ((value >= least && value <= most) || !Number.isFinite(value)) continue;
    if (usualCodes.has(value)) found.set(value, (found.get(value) ?? 0) + 1);
    else {
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
  }
  return { found, least, most };
}

/** A usual code is suspect when it lies far outside the other values, or is the only kind of negative value. */
function missingCodeNotes({ name, values, valueLabels, kind }: Column, table: Table): Note[] {
  if (values === null || (valueLabels && kind === "factor")) return [];
  const { found, least, most } = tallyCodes(values);
  const range = most - least;
  const suspects = [...found.keys()].filter((code) => {
    if (!(range > 0)) return false;
    if (code > 0) return code - most > range / (code < 99 ? 1 : 2) && code - most > 10;
    if (least >= 0) return code < -1 || least > 0 || most > 3;
    return code <= -66 && least - code > range / 2;
  });
  if (suspects.length === 0) return [];
  const rows = suspects.reduce((total, code) => total + (found.get(code) ?? 0), 0);
  const first = table.rowName(values.findIndex((value) => suspects.includes(value)));
  const [from, to] = [least, most].map((value) => Number(value.toPrecision(6)));
  const message =
    `${name} is ${listed(suspects.map(String))} in ${rows === 1 ? first : `${counted(rows, "row")}, first in ${first}`}, ` +
    `and otherwise ${from} to ${to}. If that stands for a missing value, pass --missing ${suspects.join(",")}.`;
  return [{ code: "likely-missing-code", message }];
}

function totalsNotes(columns: Column[], table: Table): Note[] {
  const last = table.rowCount - 1;
  if (last < 3 || columns.every((column) => isMissing(column, last))) return [];
  const label = table.origin(last).totalsLabel;
  const summed = columns.find(endsInItsSum);
  if (label === undefined && summed === undefined) return [];
  const sign = label === undefined ? `its ${summed?.name} is the sum of the rows above` : `it says ${quoted(label)}`;
  const message = `The last row, ${table.rowName(last)}, looks like a totals row: ${sign}. If it is one, remove it from the data.`;
  return [{ code: "likely-totals-row", message }];
}

/** A centred or sparse column can end in its sum by chance, so the sum must also stand well clear of the other values. */
function endsInItsSum({ values, kind }: Column): boolean {
  if (values === null || kind === "factor") return false;
  const last = values[values.length - 1];
  let sum = 0;
  for (let row = 0; row < values.length - 1; row++) {
    if (2 * Math.abs(values[row]) >= Math.abs(last)) return false;
    if (!Number.isNaN(values[row])) sum += values[row];
  }
  return Math.abs(sum - last) <= 1e-3 * Math.abs(last);
}
