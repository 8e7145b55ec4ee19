/** More or fewer clusters than a table has, so that a pilot's rows can answer how many are needed. */
import { liesWithin, rowsAsUnits } from "../../formula/clusters.ts";
import { type Column, numberColumn, takeRows } from "../../table/column.ts";
import { asClusters } from "../../table/levels.ts";
import { tooLarge } from "../../table/limits.ts";
import type { Table } from "../../table/table.ts";
import { FieldError, inField } from "../study/fault.ts";
import { MOST_ROWS } from "./layout.ts";

/**
 * Takes every cluster of `unit` as often as fits into `wanted`, and the rest at even steps through the clusters in the
 * order of their own predictors, so that arms keep their shares. Each copy is a new cluster, of `unit` and of every
 * one of `groupings` inside it. The unit `rows` makes each row a cluster.
 */
export function extended(columns: Column[], table: Table, groupings: Column[], unit: string, wanted: number): Column[] {
  const path = ["design", "extend", unit];
  const byRow = unit === "rows" && !table.has(unit);
  const own = byRow ? null : inField(path, () => table.column(unit));
  const clusters = own ? asClusters(own) : rowsAsUnits(table.rowCount);
  const members = Array.from({ length: clusters.count }, (): number[] => []);
  for (const [row, code] of clusters.codes.entries()) members[code]?.push(row);
  if (members.length === 0) throw new FieldError(path, "This column has no values.");
  if ((wanted / clusters.count) * table.rowCount > MOST_ROWS)
    throw tooLarge("The design", MOST_ROWS, "row", "Use fewer units.");

  const traits = columns
    .filter((column) => column !== own)
    .map((column) => asClusters(column))
    .filter((trait) => members.every((rows) => rows.every((row) => trait.codes[row] === trait.codes[rows[0]])))
    .sort((a, b) => a.count - b.count);
  members.sort(
    (a, b) => traits.reduce((order, { codes }) => order || codes[a[0]] - codes[b[0]], 0) || a.length - b.length,
  );
  const rest = wanted % members.length;
  const taken = Array.from({ length: wanted }, (_, i) =>
    i < wanted - rest
      ? members[i % members.length]
      : members[Math.floor(((i - (wanted - rest) + 0.5) * members.length) / rest)],
  );
  const rows = Int32Array.from(taken.flat());
  const copies = taken.flatMap((cluster, i) => cluster.map(() => Math.floor(i / members.length)));
  return columns.map((column) => {
    const inner = column === own || groupings.includes(column) ? asClusters(column) : null;
    if (!inner || !liesWithin(inner, clusters)) return takeRows(column, rows);
    const number = (row: number, i: number) =>
      inner.codes[row] < 0 ? Number.NaN : copies[i] * inner.count + inner.codes[row] + 1;
    return numberColumn(column.name, Float64Array.from(rows, number));
  });
}
