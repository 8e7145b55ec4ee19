/** A table: named columns of one length, each converted when it is first used. */
import { OckhamError } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { counted } from "../wording.ts";
import { type Column, rowCountOf } from "./column.ts";
import { columnFromValues } from "./from-values.ts";
import { findColumn, matchName } from "./names.ts";

/** A value in a column or a row object. Null, undefined and NaN are missing; text is read as in a file. */
export type Value = number | string | boolean | bigint | Date | null | undefined;

/** An object of columns (arrays or typed arrays), an array of row objects, or a table that the library read. */
export type Data = Table | Readonly<Record<string, ArrayLike<Value>>> | readonly object[];

/** Where a row came from. */
export interface RowOrigin {
  /** Where the file has it, such as "line 14". */
  place?: string;
  /** A word such as "Total" in one of its cells, if it is the file's last row. */
  totalsLabel?: string;
}

/** How many rows a table has, and their numbers in the user's data: from 1, below the header, and before any filter. */
export interface RowNumbering {
  rowCount: number;
  /** Absent where they simply count from 1. */
  rowNumbers?: Int32Array;
}

/** What some models do with a table's columns. */
export interface Use {
  /** The columns of each set of clusters. */
  groupings: Column[][];
  /** The columns that stand alone as a fixed term. */
  predictors: string[];
  isWeighted: boolean;
  hasLastRow: boolean;
}

/** The sheets or other tables that a file holds, and the one that was read. */
export interface Sheets {
  names: readonly string[];
  chosen: string;
}

/** What a table is made from. */
export interface TableSource extends RowNumbering {
  names: readonly string[];
  sheets?: Sheets;
  load(index: number): Column;
  origin?(row: number): RowOrigin;
  /** The two halves of `Table.notes`. A table that is made from this one passes on the first, and looks for slips anew. */
  notes?(names: readonly string[], use?: Use): Note[];
  slips?(names: readonly string[], use?: Use): Note[];
  /** On a standardised table: the same table, but with the columns at these places as they were. */
  unscaled?(indices: number[]): Table;
}

/** Data that the library has read or prepared. It never changes. */
export class Table {
  readonly names: readonly string[];
  readonly rowCount: number;
  readonly rowNumbers?: Int32Array;
  /** Absent for a format that holds only one table. */
  readonly sheets?: Sheets;
  private readonly loaded: Column[] = [];

  constructor(private readonly source: TableSource) {
    this.names = source.names;
    this.rowCount = source.rowCount;
    this.rowNumbers = source.rowNumbers;
    this.sheets = source.sheets;
  }

  /** Whether some column has this name, in any letter case. */
  has(name: string): boolean {
    return matchName(this.names, name).length > 0;
  }

  /** The column of this name, or of this name in another letter case where only one can be meant. */
  column(name: string): Column {
    return this.columnAt(findColumn(this.names, name));
  }

  /** The column at a place in `names`. */
  columnAt(index: number): Column {
    this.loaded[index] ??= this.source.load(index);
    return this.loaded[index];
  }

  /** A row's number in the user's data: from 1, below the header, and before any filter. */
  rowNumber(row: number): number {
    return this.rowNumbers ? this.rowNumbers[row] : row + 1;
  }

  /** Where a row came from. */
  origin(row: number): RowOrigin {
    return this.source.origin?.(row) ?? {};
  }

  /** A row as a message names it, such as "row 12 (line 13)". */
  rowName(row: number): string {
    const [number, { place }] = [this.rowNumber(row), this.origin(row)];
    return place ? `row ${number} (${place})` : `row ${number}`;
  }

  /**
   * How the columns of exactly these names were read, and what in them looks like a slip. A slip that would surely make
   * their `use` by a model wrong is refused.
   */
  notes(names: readonly string[], use?: Use): Note[] {
    return [...this.readingNotes(names, use), ...(this.source.slips?.(names, use) ?? [])];
  }

  /** Only how they were read. */
  readingNotes(names: readonly string[], use?: Use): Note[] {
    return this.source.notes?.(names, use) ?? [];
  }

  /** This table with the named columns exempt from `standardize`. */
  unscaled(names: readonly string[]): Table {
    return this.source.unscaled?.(names.map((name) => findColumn(this.names, name))) ?? this;
  }
}

/** A table of ready columns. Messages name its rows as `numbering` does, if that has as many. */
export function tableOf(columns: readonly Column[], numbering?: RowNumbering | Table | null): Table {
  const rowCount = columns.length > 0 ? rowCountOf(columns[0]) : (numbering?.rowCount ?? 0);
  const same = numbering?.rowCount === rowCount ? numbering : undefined;
  return new Table({
    names: columns.map(({ name }) => name),
    rowCount,
    rowNumbers: same?.rowNumbers,
    load: (index) => columns[index],
    origin: same instanceof Table ? (row) => same.origin(row) : undefined,
  });
}

/** Wraps columns or row objects as a table. Nothing is converted until it is used, and a Float64Array is never copied. */
export function toTable(data: Data): Table {
  if (data instanceof Table) return data;
  if (typeof data !== "object" || data === null || data instanceof Promise) {
    throw invalid(
      "The data must be an object of columns, an array of row objects, or the awaited result of readTable.",
    );
  }
  return Array.isArray(data) ? fromRows(data) : fromColumns(data as Record<string, unknown>);
}

function fromColumns(columns: Record<string, unknown>): Table {
  const names = Object.keys(columns);
  const first = names.find((name) => isList(columns[name]));
  if (first === undefined) throw invalid("The data has no columns. Give each column as an array or a typed array.");
  const rowCount = (columns[first] as unknown[]).length;
  const load = (index: number) => {
    const name = names[index];
    const cells = columns[name];
    if (!isList(cells)) throw invalid(`${name} is not a column. Give it as an array or a typed array.`);
    if (cells.length !== rowCount) {
      const lengths = `${name} has ${counted(cells.length, "value")}, but ${first} has ${rowCount}`;
      throw invalid(`${lengths}. Give the columns one length, with null for a missing value.`);
    }
    return columnFromValues(name, cells);
  };
  return new Table({ names, rowCount, load });
}

/** The columns are the keys of all rows, so a row may leave out what it lacks. */
function fromRows(rows: readonly Record<string, unknown>[]): Table {
  if (rows.length === 0) throw new OckhamError("empty-data", "The data has no rows.");
  const keys = new Set<string>();
  const usual: string[] = [];
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row];
    if (typeof cells !== "object" || cells === null || Array.isArray(cells)) {
      throw invalid(`Row ${row + 1} is not an object. Give each row as { name: value, … }.`);
    }
    let place = 0;
    for (const key in cells) {
      if (usual[place] !== key) {
        usual[place] = key;
        keys.add(key);
      }
      place++;
    }
  }
  const names = [...keys];
  const load = (index: number) => {
    const name = names[index];
    const inherited = name in Object.prototype;
    return columnFromValues(
      name,
      rows.map((cells) => (inherited && !Object.hasOwn(cells, name) ? null : cells[name])),
    );
  };
  return new Table({ names, rowCount: rows.length, load });
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function invalid(message: string): OckhamError {
  return new OckhamError("invalid-data", message);
}
