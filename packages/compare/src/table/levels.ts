/** A column as clusters or as a factor. */
import { type Clusters, numberValues } from "@ockham/core-wasm";
import { type Column, cellText, rowCountOf, takeRows } from "./column.ts";

/** Clusters numbered in order of first appearance. A missing cell has the code −1. */
export interface LabelledClusters extends Clusters {
  /** The first row that each cluster has, among the rows that were coded. */
  firstRows: number[];
  /** The labels by code, made on request. */
  labels(): string[];
}

/** Codes into sorted levels, each of which has a row. A missing cell has the code −1. */
export interface Factor {
  codes: Int32Array;
  levels: string[];
}

/** Groups the given rows (or all) by their cells. Nothing is sorted, and no label is made until it is asked for. */
export function asClusters(whole: Column, rows: Int32Array | null = null): LabelledClusters {
  const column = rows === null ? whole : takeRows(whole, rows);
  const codes = new Int32Array(rowCountOf(column));
  let firstRows: number[] = [];
  if (column.values === null) codeLabels(column, codes, firstRows);
  else if (column.codes === null && !column.trailingZeros) firstRows = numberValues(column.values, codes);
  else codeSpellings(column, column.values, codes, firstRows);
  return { codes, count: firstRows.length, firstRows, labels: () => firstRows.map((row) => cellText(column, row)) };
}

/** The code of a key, which is the next free one when the key is new. `seen` holds each code plus one. */
function codeAt(seen: Int32Array, key: number, row: number, firstRows: number[]): number {
  if (seen[key] === 0) seen[key] = firstRows.push(row);
  return seen[key] - 1;
}

function codeLabels(column: Column, codes: Int32Array, firstRows: number[]): void {
  const source = column.codes ?? codes;
  const seen = new Int32Array(column.labels.length);
  for (let row = 0; row < codes.length; row++) {
    const label = source[row];
    codes[row] = label < 0 ? -1 : codeAt(seen, label, row, firstRows);
  }
}

/** Cells are the same when they have one label, or else one number written one way. */
function codeSpellings(column: Column, values: Float64Array, codes: Int32Array, firstRows: number[]): void {
  const byLabel = new Int32Array(column.labels.length);
  const byZeros: Map<number, number>[] = [];
  for (let row = 0; row < codes.length; row++) {
    const label = column.codes === null ? -1 : column.codes[row];
    if (label >= 0) {
      codes[row] = codeAt(byLabel, label, row, firstRows);
    } else if (Number.isNaN(values[row])) {
      codes[row] = -1;
    } else {
      const zeros = column.trailingZeros?.[row] ?? 0;
      byZeros[zeros] ??= new Map();
      let code = byZeros[zeros].get(values[row]);
      if (code === undefined) {
        code = firstRows.push(row) - 1;
        byZeros[zeros].set(values[row], code);
      }
      codes[row] = code;
    }
  }
}

/**
 * The given rows (or all) as a factor. Levels take their stated order, or else sort as numbers if all have one, or
 * else by English collation. A chosen reference level then moves to the front.
 */
export function asFactor(column: Column, rows: Int32Array | null = null): Factor {
  const { codes, firstRows, labels: labelsByCode } = asClusters(column, rows);
  const labels = labelsByCode();
  const stated = column.order && new Map(column.order.map((level, place) => [level, place]));
  const numbers = firstRows.map(
    (row, code) => (stated ? stated.get(labels[code]) : column.values?.[rows === null ? row : rows[row]]) ?? Number.NaN,
  );
  const numeric = !numbers.some(Number.isNaN);
  const order = labels.map((_, code) => code);
  order.sort((a, b) => (numeric && numbers[a] - numbers[b]) || collate(labels[a], labels[b]));
  const reference = order.findIndex((code) => labels[code] === column.reference);
  if (reference > 0) order.unshift(...order.splice(reference, 1));

  const ranks: number[] = new Array(order.length).fill(0);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank;
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) codes[row] = ranks[codes[row]];
  return { codes, levels: order.map((code) => labels[code]) };
}

const plainWord = /^[A-Za-z0-9 ]*$/;

/** English collation. Plain words are ordered without it, as loading its tables takes longer than a small fit. */
function collate(a: string, b: string): number {
  if (plainWord.test(a) && plainWord.test(b)) {
    const [left, right] = [a.toLowerCase(), b.toLowerCase()];
    if (left !== right) return left < right ? -1 : 1;
  }
  return a.localeCompare(b, "en");
}
