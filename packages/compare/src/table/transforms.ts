/** The data options that work on one column. Each returns a new column, and leaves its argument as it was. */
import { OckhamError } from "@ockham/core-wasm";
import { foldCase, listed, quoted } from "../wording.ts";
import { cleanText, parseNumber } from "./cells.ts";
import { asNumbers, asStored, type Column, numberColumn, type RowNamer, wordRows } from "./column.ts";
import { withKind } from "./interpret.ts";
import { asClusters, asFactor } from "./levels.ts";
import { matchName } from "./names.ts";

/** Makes missing each cell whose number or label is one of `missing`. */
export function withoutCodes(column: Column, missing: readonly string[]): Column {
  const texts = new Set(missing.map(cleanText));
  const numbers = new Set(
    [...texts].map((text) => asStored(column, parseNumber(text))).filter((value) => !Number.isNaN(value)),
  );
  const gone = column.labels.map((label) => texts.has(label));
  const values = column.values?.slice() ?? null;
  const codes = column.codes?.slice() ?? null;
  const rowCount = (values ?? codes)?.length ?? 0;
  let changed = false;
  for (let row = 0; row < rowCount; row++) {
    if (!(values && numbers.has(values[row])) && !(codes && codes[row] >= 0 && gone[codes[row]])) continue;
    if (values) values[row] = Number.NaN;
    if (codes) codes[row] = -1;
    changed = true;
  }
  return changed ? withKind({ ...column, values, codes }) : column;
}

/** The column as numbers: the values behind value labels, or 0 and 1 for FALSE and TRUE. */
export function asNumberColumn(column: Column, table: RowNamer): Column {
  const { name, codes, labels } = column;
  if (codes !== null && column.values === null && labels.every((label) => /^(?:true|false)$/i.test(label))) {
    const truth = labels.map((label) => Number(foldCase(label) === "true"));
    return numberColumn(
      name,
      Float64Array.from(codes, (code) => (code < 0 ? Number.NaN : truth[code])),
    );
  }
  return { ...column, kind: "number", values: asNumbers(column, table) };
}

/** Puts a level first, which is named by its label in any letter case, or by its number. */
export function withReference(column: Column, level: string): Column {
  const { levels, codes } = asFactor(column);
  const matches = matchName(levels, cleanText(level));
  const row = matches.length === 0 ? (column.values?.indexOf(parseNumber(cleanText(level))) ?? -1) : -1;
  if (matches.length === 1 || row >= 0) return { ...column, reference: levels[row >= 0 ? codes[row] : matches[0]] };
  const found = `${column.name} has no level ${quoted(level)} to be its reference`;
  throw new OckhamError("unknown-level", `${found}. Its levels are ${listed(levels.map(quoted))}.`);
}

/**
 * Splits a column into its cluster means and the deviations from them. A mean is over the cluster's rows that have a
 * value, and a row that has no cluster has neither part.
 */
export function degrouped(column: Column, group: Column, table: RowNamer): [between: Column, within: Column] {
  const values = asNumberColumn(column, table).values as Float64Array;
  const { codes, count } = asClusters(group);
  // Summing deviations from a cluster's first value leaves a constant cluster with exact zeros within.
  const firsts = new Float64Array(count);
  const sums = new Float64Array(count);
  const sizes = new Int32Array(count);
  for (let row = 0; row < values.length; row++) {
    const code = codes[row];
    if (code < 0 || Number.isNaN(values[row])) continue;
    if (!Number.isFinite(values[row])) {
      const found = `${column.name} is infinite in ${table.rowName(row)}, so its cluster has no mean`;
      throw new OckhamError("not-a-number", `${found}. Correct the cell, or pass --missing Inf,-Inf.`);
    }
    if (sizes[code]++ === 0) firsts[code] = values[row];
    sums[code] += values[row] - firsts[code];
  }
  const between = new Float64Array(values.length);
  const within = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const code = codes[row];
    between[row] = code < 0 ? Number.NaN : firsts[code] + sums[code] / sizes[code];
    within[row] = values[row] - between[row];
  }
  return [numberColumn(`${column.name}_between`, between), numberColumn(`${column.name}_within`, within)];
}

/** The count, mean and n − 1 standard deviation of the values that are present. */
export function moments(values: Float64Array): { count: number; mean: number; sd: number } {
  const first = values.find((value) => !Number.isNaN(value)) ?? Number.NaN;
  let count = 0;
  let sum = 0;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    count++;
    sum += values[row] - first;
  }
  const mean = first + sum / count;
  let squares = 0;
  for (let row = 0; row < values.length; row++) if (!Number.isNaN(values[row])) squares += (values[row] - mean) ** 2;
  return { count, mean, sd: count > 1 ? Math.sqrt(squares / (count - 1)) : Number.NaN };
}

/** Z-scores. A constant becomes zero. A column with a word or an infinity stays as it is, to be refused when used. */
export function standardized(column: Column): Column {
  if (column.kind !== "number" || column.values === null || wordRows(column).length > 0) return column;
  const { mean: center, sd } = moments(column.values);
  if (!Number.isFinite(center)) return column;
  return rescaled(column.name, column.values, { center, scale: sd > 0 ? sd : 1 });
}

/** Deviations from the mean. */
export function centered(column: Column, table: RowNamer): Column {
  if (column.kind === "factor") {
    throw new OckhamError("invalid-option", `${column.name} is a factor, so it has no mean to be centred on.`);
  }
  const values = asNumbers(column, table);
  const { mean } = moments(values);
  return Number.isFinite(mean) ? rescaled(column.name, values, { center: mean, scale: 1 }) : column;
}

export function rescaled(name: string, values: Float64Array, scaling: NonNullable<Column["scaling"]>): Column {
  const scores = new Float64Array(values.length);
  for (let row = 0; row < scores.length; row++) scores[row] = (values[row] - scaling.center) / scaling.scale;
  return { ...numberColumn(name, scores), scaling };
}
