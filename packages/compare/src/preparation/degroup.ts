/** Splits a column into its cluster means and the deviations from them. */
import { type Clusters, OckhamError } from "@ockham/core-wasm";
import { crossClusters } from "../formula/clusters.ts";
import { invalidOption } from "../options.ts";
import { type Column, numberColumn } from "../table/column.ts";
import { asClusters } from "../table/levels.ts";
import type { Table } from "../table/table.ts";
import { quoted } from "../wording.ts";
import { asNumberColumn } from "./coding.ts";
import { derived, withAdded } from "./derive.ts";

/** `x:hospital/ward`. `names` has all that can be meant, since a column's own name may hold a slash. */
export function parseDegrouping(text: string): { column: string; clusters: string; names: string[] } {
  const [column, ...rest] = text.split(":").map((name) => name.trim());
  const clusters = rest.join("/");
  if (column && clusters) return { column, clusters, names: [column, clusters, ...nestedNames(clusters)] };
  throw invalidOption("degroup", `needs a column and its clusters, such as ses:school, not ${quoted(text)}.`);
}

const nestedNames = (clusters: string): string[] => clusters.split("/").map((name) => name.trim());

export function withDegrouped(table: Table, text: string): Table {
  const { column: name, clusters } = parseDegrouping(text);
  const column = table.column(name);
  const groups = (table.has(clusters) ? [clusters] : nestedNames(clusters)).map((group) => table.column(group));
  const added = degrouped(column, clustersOf(groups), table);
  const groupNames = groups.map((group) => group.name);
  const whole = withAdded(table, "degroup", added, [column.name, ...groupNames]);
  return derived(whole, {
    notes: (names, use) => {
      if (use && added.some((part) => names.includes(part.name)))
        requireSameClusters(column.name, groups, use.groupings);
      return whole.readingNotes(names, use);
    },
  });
}

/** The cells of the columns, with the code −1 where any is missing. */
function clustersOf(groups: Column[]): Clusters {
  const parts = groups.map((group) => asClusters(group));
  if (parts.length === 1) return parts[0];
  const shifted = parts.map(
    ({ codes, count }): Clusters => ({ codes: codes.map((code) => code + 1), count: count + 1 }),
  );
  const { codes, count } = shifted.reduce((cells, part) => crossClusters(cells, part));
  return { codes: codes.map((code, row) => (parts.some((part) => part.codes[row] < 0) ? -1 : code)), count };
}

/** Refuses means over "ward 1" of every hospital, in a model whose wards lie within hospitals. */
function requireSameClusters(name: string, groups: Column[], groupings: Column[][]): void {
  const within = (inner: Column[], outer: Column[]) =>
    inner.every((own) => outer.some(({ name }) => name === own.name));
  const isGrouping = (columns: Column[]) => groupings.some((own) => within(own, columns) && within(columns, own));
  if (isGrouping(groups)) return;
  for (const finer of groupings.filter((grouping) => within(groups, grouping))) {
    const outer = finer.filter((column) => !within([column], groups));
    const own = finer.filter((column) => within([column], groups));
    if (!isGrouping(outer) || occupied(finer) === occupied(own)) continue;
    const [inside, around] = [groups, outer].map((columns) => columns.map((column) => column.name).join("/"));
    const found = `${name}:${inside} pools each ${inside} label across ${around}, but the formula nests ${inside} within ${around}`;
    throw invalidOption("degroup", `${found}. Write ${name}:${around}/${inside}.`);
  }
}

/** The number of clusters that have a row with every label. */
function occupied(groups: Column[]): number {
  return new Set(clustersOf(groups).codes).add(-1).size - 1;
}

/** A mean is over the cluster's rows that have a value, and a row that has no cluster has neither part. */
function degrouped(column: Column, { codes, count }: Clusters, table: Table): [between: Column, within: Column] {
  const values = asNumberColumn(column, table).values as Float64Array;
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
