/** What the page shows of a table: its columns and its first rows. */
import { cellText, describe, describeDocument, OckhamError, type Table, toCsv } from "@ockham/compare";
import type { TableRequest } from "../analysis/options.ts";
import { fileTable, openTable } from "./tables.ts";

const PREVIEW_ROWS = 8;
const PREVIEW_COLUMNS = 60;
const LONGEST_CELL = 40;

/** Enough to fill in a form. It converts no column, so it is quick for any table. */
export async function outline(request: TableRequest) {
  const { names, rowCount, sheets } = await openTable(request);
  return { names, rowCount, sheets, fileNames: (await fileTable(request)).names };
}

export async function preparedCsv(request: TableRequest): Promise<Blob> {
  return new Blob([...(await toCsv(await openTable(request)))]);
}

function firstRows(table: Table, index: number): string[] {
  const rows = Array.from({ length: Math.min(PREVIEW_ROWS, table.rowCount) }, (_, row) => row);
  try {
    const column = table.columnAt(index);
    return rows.map((row) => shortened(cellText(column, row)));
  } catch (error) {
    // The description says why this column cannot be read.
    if (error instanceof OckhamError) return rows.map(() => "");
    throw error;
  }
}

/** Computed columns have sixteen digits, of which a preview needs few. */
function shortened(text: string): string {
  const short = text.replace(/^(-?\d+\.0*\d{4})\d{6,}$/, "$1…");
  return short.length > LONGEST_CELL ? `${short.slice(0, LONGEST_CELL)}…` : short;
}

export async function description(request: TableRequest) {
  const table = await openTable(request);
  const result = describe(table);
  const preview = table.names.slice(0, PREVIEW_COLUMNS).map((_, index) => firstRows(table, index));
  return { document: describeDocument(result), columns: result.columns, preview };
}
