/** The data options, each a step from one table to the next. A column goes through the steps when it is first used. */
import { OckhamError } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { listed, quoted } from "../wording.ts";
import { type Column, takeRows } from "./column.ts";
import { filterRows } from "./filter.ts";
import { filterColumns, parseFilter } from "./filter-syntax.ts";
import { inspect } from "./inspect.ts";
import { withKind } from "./interpret.ts";
import { findColumn } from "./names.ts";
import { type Data, Table, type TableSource, toTable } from "./table.ts";
import { asNumberColumn, centered, degrouped, standardized, withoutCodes, withReference } from "./transforms.ts";

/** What to do to data before it is modelled, in the order in which it is done. */
export interface DataOptions {
  /** Numbers or words that stand for a missing value: `999` in every column, or `"age=999"` in one. */
  missing?: readonly (string | number)[];
  /** Keeps the rows that meet a condition, such as `"age >= 18 and region == 'north'"`. */
  where?: string;
  /** Each `"ses:school"` adds `ses_between`, the school's mean, and `ses_within`, the deviation from it. */
  degroup?: readonly string[];
  /** Columns to read as labels. */
  factor?: readonly string[];
  /** Columns to read as numbers, whatever their value labels. */
  numeric?: readonly string[];
  /** The reference level by column, such as `{ smoker: "no" }`. The column becomes a factor. */
  reference?: Readonly<Record<string, string | number | boolean>>;
  /** Number columns from which to subtract their mean. */
  center?: readonly string[];
  /** Z-scores the number columns. A model exempts its grouping columns, weights, offsets and non-Gaussian outcome. */
  standardize?: boolean;
}

/** Applies the data options. Models of the table that it returns also point out likely slips in the columns they use. */
export function prepare(data: Data, options: DataOptions = {}): Table {
  let table = toTable(data);
  if (options.missing?.length) table = withMissing(table, asList(options.missing).map(String));
  if (options.where !== undefined) table = filtered(table, options.where);
  const sources = new Map<string, Column[]>();
  for (const pair of new Set(asList(options.degroup))) table = withDegrouped(table, pair, sources);
  const typed = withTypes(table, options);
  const notes = (columns: readonly Column[]) => {
    const originals = columns.flatMap(
      (column) => sources.get(column.name) ?? (column.scaling ? typed.column(column.name) : column),
    );
    return [...typed.notes([]), ...inspect([...new Set(originals)], typed), ...scalingNotes(columns, options)];
  };
  return withScales(typed, options, notes);
}

/** The columns of a file that the options need. */
export function columnsForOptions(options: DataOptions): string[] {
  return [
    ...(options.where === undefined ? [] : filterColumns(parseFilter(options.where))),
    ...asList(options.degroup).flatMap(splitPair),
    ...asList(options.factor),
    ...asList(options.numeric),
    ...asList(options.center),
    ...Object.keys(options.reference ?? {}),
  ];
}

/** JavaScript callers often give one item without its brackets. */
function asList<Item>(items: readonly Item[] | undefined): readonly Item[] {
  return items === undefined ? [] : Array.isArray(items) ? items : [items as Item];
}

function derived(table: Table, changes: Partial<TableSource>): Table {
  return new Table({
    names: table.names,
    rowCount: table.rowCount,
    rowNumbers: table.rowNumbers,
    load: (index) => table.columnAt(index),
    origin: (row) => table.origin(row),
    notes: () => table.notes([]),
    ...changes,
  });
}

/** Splits a list such as `999,-1` for the option `missing`. In `age=998,999`, both codes are for age. */
export function parseMissingCodes(text: string): string[] {
  let prefix = "";
  const items = text.split(",").map((item) => item.trim());
  return items.filter(Boolean).map((item) => {
    const name = columnCode.exec(item)?.[1];
    if (name !== undefined) prefix = `${name}=`;
    return name === undefined ? prefix + item : item;
  });
}

const columnCode = /^([\p{L}_][^=]*)=(.+)$/u;

function withMissing(table: Table, missing: string[]): Table {
  const codes = missing.map((text) => {
    const [, name, code] = columnCode.exec(text) ?? [];
    return name === undefined ? { code: text } : { code, index: findColumn(table.names, name) };
  });
  const codesOf = (index: number) => codes.filter((item) => (item.index ?? index) === index).map(({ code }) => code);
  return derived(table, { load: (index) => withoutCodes(table.columnAt(index), codesOf(index)) });
}

function filtered(table: Table, filter: string): Table {
  const { rows, notes } = filterRows(table, filter);
  return derived(table, {
    rowCount: rows.length,
    rowNumbers: rows.map((row) => table.rowNumber(row)),
    load: (index) => {
      const column = takeRows(table.columnAt(index), rows);
      // Leaving out the only numbers, as with a totals row, leaves a factor. Value labels were judged on all rows.
      return column.kind === "number" && !column.valueLabels ? withKind(column) : column;
    },
    origin: (row) => table.origin(rows[row]),
    notes: () => [...table.notes([]), ...notes],
  });
}

function splitPair(pair: string): string[] {
  const names = pair.split(":").map((name) => name.trim());
  if (names.length === 2 && !names.includes("")) return names;
  throw invalid(`--degroup needs a column and its clusters, such as ses:school, not ${quoted(pair)}.`);
}

/** `sources` records what each new column was made from, since a slip there is a slip in it. */
function withDegrouped(table: Table, pair: string, sources: Map<string, Column[]>): Table {
  const [column, group] = splitPair(pair).map((name) => table.column(name));
  const added = degrouped(column, group, table);
  for (const { name } of added) {
    if (table.names.includes(name))
      throw invalid(`--degroup would add ${name}, but the data has it. Rename that column.`);
    sources.set(name, [column, group]);
  }
  const count = table.names.length;
  return derived(table, {
    names: [...table.names, ...added.map(({ name }) => name)],
    load: (index) => (index < count ? table.columnAt(index) : added[index - count]),
  });
}

function withTypes(table: Table, options: DataOptions): Table {
  const changed = new Map<number, Column>();
  const factors = [...asList(options.factor), ...Object.keys(options.reference ?? {})];
  for (const name of factors) changed.set(findColumn(table.names, name), { ...table.column(name), kind: "factor" });
  for (const [name, level] of Object.entries(options.reference ?? {})) {
    changed.set(findColumn(table.names, name), { ...withReference(table.column(name), String(level)), kind: "factor" });
  }
  for (const name of asList(options.numeric)) {
    const index = findColumn(table.names, name);
    if (changed.get(index)?.kind === "factor") {
      throw invalid(`${table.names[index]} cannot be both --numeric and a factor (--factor, --reference). Choose one.`);
    }
    changed.set(index, asNumberColumn(table.columnAt(index), table));
  }
  return derived(table, { load: (index) => changed.get(index) ?? table.columnAt(index) });
}

/** A column named in `center` stays centred where a model exempts it from `standardize`. */
function withScales(table: Table, { center, standardize }: DataOptions, notes: TableSource["notes"]): Table {
  const indices = asList(center).map((name) => findColumn(table.names, name));
  const centeredColumns = new Map(indices.map((index) => [index, centered(table.columnAt(index), table)]));
  const plain = (index: number) => centeredColumns.get(index) ?? table.columnAt(index);
  const exempting = (exempt: Set<number>): Table =>
    derived(table, {
      load: (index) => (exempt.has(index) ? plain(index) : standardized(table.columnAt(index))),
      unscaled: (more) => exempting(new Set([...exempt, ...more])),
      notes,
    });
  return standardize ? exempting(new Set()) : derived(table, { load: plain, notes });
}

function scalingNotes(columns: readonly Column[], { standardize }: DataOptions): Note[] {
  const names = [...new Set(columns.filter((column) => column.scaling).map(({ name }) => name))];
  if (names.length === 0) return [];
  return standardize
    ? [{ code: "standardized", message: `Standardised as z-scores: ${listed(names)}.` }]
    : [{ code: "centered", message: `Centred on the mean: ${listed(names)}.` }];
}

function invalid(message: string): OckhamError {
  return new OckhamError("invalid-option", message);
}
