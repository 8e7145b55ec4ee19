/** The rows that some models use, and the table's columns on those rows. */
import { allFinite, OckhamError } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { gathered } from "../table/arrays.ts";
import { asNumbers, type Column, missingRows } from "../table/column.ts";
import type { Table } from "../table/table.ts";
import { counted, listed } from "../wording.ts";

/** What the fitted rows fixed, by variable: a factor's levels, and the constants of scale() and poly(). */
export interface Learned {
  levels: Map<string, string[]>;
  constants: Map<string, number[]>;
}

export class Frame {
  readonly n: number;
  private readonly made = new Map<string, unknown>();

  /**
   * `rows` are the table's rows in use (null for all), `finite` the columns known to hold only finite numbers, and
   * `fitted` is true for new rows, which are coded with what an earlier frame learned.
   */
  constructor(
    readonly table: Table,
    readonly rows: Int32Array | null,
    readonly finite: ReadonlySet<string> = new Set(),
    readonly learned: Learned = { levels: new Map(), constants: new Map() },
    readonly fitted = false,
  ) {
    this.n = rows?.length ?? table.rowCount;
  }

  /** Makes each thing once, so that all the models of a comparison share its arrays. */
  once<Thing>(key: string, make: () => Thing): Thing {
    let thing = this.made.get(key) as Thing | undefined;
    if (thing === undefined) {
      thing = make();
      this.made.set(key, thing);
    }
    return thing;
  }

  /** A column's numbers. With all rows in use, this is the table's own array. */
  numbers(name: string): Float64Array {
    if (this.rows === null) return asNumbers(this.table.column(name), this.table);
    const { rows } = this;
    return this.once(`numbers ${name}`, () => gathered(asNumbers(this.table.column(name), this.table), rows));
  }

  /** The table's row behind one of the frame's. */
  tableRow(row: number): number {
    return this.rows === null ? row : this.rows[row];
  }

  rowName(row: number): string {
    return this.table.rowName(this.tableRow(row));
  }

  /** The frame of the rows that pass a test. */
  where(keep: (row: number) => boolean): Frame {
    const kept = new Int32Array(this.n);
    let count = 0;
    for (let row = 0; row < this.n; row++) if (keep(row)) kept[count++] = this.tableRow(row);
    return new Frame(this.table, kept.subarray(0, count), this.finite);
  }
}

export interface CompleteRows {
  frame: Frame;
  /** How many cells each incomplete column lacks. */
  gaps: { name: string; missing: number }[];
}

/** The rows that have a value in every one of the columns. A column of finite numbers costs one pass. */
export function completeRows(table: Table, columns: readonly Column[]): CompleteRows {
  const finite = new Set<string>();
  const gaps: CompleteRows["gaps"] = [];
  let incomplete: Uint8Array | undefined;
  for (const column of columns) {
    if (column.codes === null && column.values !== null && allFinite(column.values)) {
      finite.add(column.name);
      continue;
    }
    const missing = missingRows(column);
    if (missing.length === 0) continue;
    gaps.push({ name: column.name, missing: missing.length });
    incomplete ??= new Uint8Array(table.rowCount);
    for (const row of missing) incomplete[row] = 1;
  }
  const whole = new Frame(table, null, finite);
  return { frame: incomplete ? whole.where((row) => incomplete[row] === 0) : whole, gaps };
}

/** Says how many rows went, and for which columns. Refuses data of which none is left. */
export function droppedRowsNotes({ frame, gaps }: CompleteRows, models: number): Note[] {
  const total = frame.table.rowCount;
  if (total === 0) throw new OckhamError("empty-data", "The data has no rows.");
  if (gaps.length === 0) return [];
  const causes = listed(gaps.map(({ name, missing }) => `${name}: ${missing}`));
  if (frame.n === 0) {
    const cure = "Leave out the column with the most missing values, or check --missing.";
    throw new OckhamError("empty-data", `Every row lacks a value in a column in use (${causes}). ${cure}`);
  }
  const dropped = total - frame.n;
  const went = `${counted(dropped, "row")} of ${total} ${dropped === 1 ? "was" : "were"} left out`;
  const rest = models > 1 ? ` Every model was fitted to the same ${counted(frame.n, "row")}.` : "";
  return [{ code: "rows-dropped", message: `${went} for missing values (${causes}).${rest}` }];
}
