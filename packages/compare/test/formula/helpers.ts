import type { BlockMatrix } from "@ockham/core-wasm";
import { buildDesigns, type DesignOptions } from "../../src/formula/build-designs.ts";
import { fullColumns } from "../../src/formula/columns.ts";
import type { Data } from "../../src/table/table.ts";

export const designOf = (data: Data, formula: string, options?: DesignOptions) =>
  buildDesigns(data, [formula], options)[0];

export const plainColumns = (columns: (Float64Array | null)[], n: number) =>
  columns.map((column) => (column ? [...column] : new Array(n).fill(1)));

export const denseColumns = (matrix: BlockMatrix, n: number) => plainColumns(fullColumns(matrix, n), n);

export const sequence = <Value>(n: number, at: (row: number) => Value) =>
  Array.from({ length: n }, (_, row) => at(row));

/** The code and the message with which a call is refused. */
export function refusal(call: () => unknown): string {
  try {
    call();
  } catch (error) {
    const { code, message } = error as { code?: string; message: string };
    return `${code}: ${message}`;
  }
  return "not refused";
}
