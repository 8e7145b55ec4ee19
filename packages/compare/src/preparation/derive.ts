/** What the steps of `prepare` share: each makes a table from the one before, and converts a column on its first use. */
import { invalidOption } from "../options.ts";
import { type Column, takeRows } from "../table/column.ts";
import { withKind } from "../table/interpret.ts";
import { Table, type TableSource } from "../table/table.ts";

/** The same table, but for some changes. */
export function derived(table: Table, changes: Partial<TableSource>): Table {
  return new Table({
    names: table.names,
    rowCount: table.rowCount,
    rowNumbers: table.rowNumbers,
    sheets: table.sheets,
    load: (index) => table.columnAt(index),
    origin: (row) => table.origin(row),
    notes: (names, use) => table.readingNotes(names, use),
    ...changes,
  });
}

/** Some of a table's rows, which may repeat. */
export function onRows(table: Table, rows: Int32Array, changes: Partial<TableSource> = {}): Table {
  return derived(table, {
    rowCount: rows.length,
    rowNumbers: rows.map((row) => table.rowNumber(row)),
    load: (index) => {
      const column = takeRows(table.columnAt(index), rows);
      // Leaving out the only numbers, as with a totals row, leaves a factor. Value labels were judged on all rows.
      return column.kind === "number" && !column.valueLabels ? withKind(column) : column;
    },
    origin: (row) => table.origin(rows[row]),
    ...changes,
  });
}

/** Refuses a new column's name where the table has it. */
export function requireNewName(option: string, name: string, names: readonly string[]): void {
  if (names.includes(name)) throw invalidOption(option, `would add ${name}, but the data has it. Choose another name.`);
}

/** The table with more columns. A slip in one of their `inputs` is a slip in them, and is noted when they are used. */
export function withAdded(table: Table, option: string, added: Column[], inputs: readonly string[]): Table {
  const names = added.map(({ name }) => name);
  for (const name of names) requireNewName(option, name, table.names);
  const count = table.names.length;
  return derived(table, {
    names: [...table.names, ...names],
    load: (index) => (index < count ? table.columnAt(index) : added[index - count]),
    notes: (used, use) =>
      table.readingNotes([...new Set(used.flatMap((name) => (names.includes(name) ? inputs : name)))], use),
  });
}
