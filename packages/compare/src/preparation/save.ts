/** Writes a table as CSV. */
import { type Column, cellText, isMissing } from "../table/column.ts";
import { findColumn } from "../table/names.ts";
import { type Data, toTable } from "../table/table.ts";

const CHUNK_CELLS = 100_000;

/** A factor's cell is its label, and another's is its number at full precision. A missing one is empty. */
function savedCell(column: Column, row: number): string | number {
  if (isMissing(column, row)) return "";
  const value = column.values?.[row] ?? Number.NaN;
  const isNumber = column.kind === "number" && !Number.isNaN(value) && column.valueLabels;
  return isNumber ? value : cellText(column, row);
}

/** The named columns, or all, as pieces of one CSV file. Text that a spreadsheet would run as a formula gets a leading '. */
export async function toCsv(data: Data, names?: readonly string[]): Promise<Iterable<string>> {
  const { csvRows } = await import("../report/csv.ts");
  const table = toTable(data);
  const indices = names?.map((name) => findColumn(table.names, name)) ?? [...table.names.keys()];
  const columns = indices.map((index) => table.columnAt(index));
  return (function* () {
    yield csvRows([indices.map((index) => table.names[index])]);
    const step = Math.ceil(CHUNK_CELLS / columns.length);
    for (let start = 0; start < table.rowCount; start += step) {
      const length = Math.min(step, table.rowCount - start);
      yield csvRows(Array.from({ length }, (_, row) => columns.map((column) => savedCell(column, start + row))));
    }
  })();
}
