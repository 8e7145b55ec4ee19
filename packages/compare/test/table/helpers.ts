/** Shorthand for the tests of tables. */
import { readFileSync } from "node:fs";
import { OckhamError } from "@ockham/core-wasm";
import { expect } from "vitest";
import { asNumbers, cellText, isMissing } from "../../src/table/column.ts";
import { asFactor } from "../../src/table/levels.ts";

export const fixture = (name) => new Uint8Array(readFileSync(new URL(`fixtures/${name}`, import.meta.url)));

export const numbers = (table, name) => [...asNumbers(table.column(name), table)];

export const levels = (table, name) => asFactor(table.column(name)).levels;

/** A column as a model sees it: labels for a factor, else numbers, with null for missing. */
export function cells(table, name) {
  const column = table.column(name);
  const values = column.kind === "number" ? asNumbers(column, table) : null;
  return Array.from({ length: table.rowCount }, (_, row) =>
    isMissing(column, row) ? null : (values?.[row] ?? cellText(column, row)),
  );
}

export const contents = (table, names = table.names) =>
  Object.fromEntries(names.map((name) => [name, cells(table, name)]));

export const notesOn = (table, ...names) => table.notes(names.map((name) => table.column(name).name));

export const noteCodes = (table, ...names) => notesOn(table, ...names).map(({ code }) => code);

/** The refusal that an action ends in, as "code: message". */
export async function refusal(action) {
  const error = await Promise.resolve()
    .then(action)
    .then(
      () => "no refusal",
      (thrown) => thrown,
    );
  expect(error).toBeInstanceOf(OckhamError);
  return `${error.code}: ${error.message}`;
}
