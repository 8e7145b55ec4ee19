/** The open table. The file is read once, and prepared again only when the data options change. */
import { type DataOptions, OckhamError, prepare, readTable, type Table } from "@ockham/compare";
import type { TableRequest } from "../analysis/options.ts";
import { cureOf, placed } from "./failures.ts";

let read: { key: string; table: Promise<Table>; prepared?: { key: string; table: Table } } | undefined;

/** The file as it was read, before any data option. As in the command, a column that cannot be read matters only if used. */
export function fileTable({ file, fileNumber, reading }: TableRequest): Promise<Table> {
  const key = JSON.stringify([fileNumber, reading]);
  if (read?.key !== key) {
    const table = readTable(file, { ...reading, columns: ["."] }).catch((error) => {
      throw placed(error, { option: error.option ?? cureOf(error) });
    });
    read = { key, table };
  }
  return read.table;
}

export async function openTable(request: TableRequest): Promise<Table> {
  const table = await fileTable(request);
  const entry = read as NonNullable<typeof read>;
  const key = JSON.stringify(request.preparing);
  try {
    if (entry.prepared?.key !== key) entry.prepared = { key, table: prepare(table, request.preparing) };
  } catch (error) {
    if (!(error instanceof OckhamError) || error.option) throw error;
    throw placed(error, { option: optionAtFault(table, request.preparing, error.message) });
  }
  return entry.prepared.table;
}

/** Takes the options away, the last to be applied first, until the refusal goes. */
function optionAtFault(table: Table, options: DataOptions, refusal: string): string | undefined {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const curedWithout = (_: unknown, place: number) => {
    try {
      return Boolean(prepare(table, Object.fromEntries(given.slice(0, place))));
    } catch (error) {
      return (error as Error).message !== refusal;
    }
  };
  return given.findLast(curedWithout)?.[0];
}
