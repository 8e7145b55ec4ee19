/** Reads the columns in use of a Parquet file, one row group at a time. */
import { OckhamError } from "@ockham/core-wasm";
import {
  type Compressors,
  type ParquetReadOptions,
  parquetMetadataAsync,
  parquetRead,
  parquetScan,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { cleanText } from "../cells.ts";
import type { Column } from "../column.ts";
import { limits, tooManyBytes } from "../limits.ts";
import type { Table } from "../table.ts";
import { orderedColumns } from "./arrow-schema.ts";
import { collectedTable, corrupt, fillNames, keepColumns, unlessCorrupt } from "./collect.ts";
import type { FileOptions } from "./options.ts";

export function readParquet(bytes: Uint8Array, options: FileOptions): Promise<Table> {
  return unlessCorrupt("Parquet", () => readColumns(bytes, options));
}

async function readColumns(bytes: Uint8Array, options: FileOptions): Promise<Table> {
  const slice = (start: number, end?: number) => new Uint8Array(bytes.subarray(start, end)).buffer;
  const file = { byteLength: bytes.length, slice };
  const metadata = await parquetMetadataAsync(file);
  const fields = parquetSchema(metadata).children;
  const names = fillNames(fields.map(({ element }) => cleanText(element.name)));
  const rowCount = metadata.row_groups.reduce((total, group) => total + Number(group.num_rows), 0);
  if (rowCount !== Number(metadata.num_rows)) throw corrupt("Parquet", "its counts of rows disagree");
  const kept = keepColumns(names, options, rowCount);
  const source = { file, metadata, compressors: withinLimit(compressors) };
  const scan = await parquetScan(source);
  const arrow = metadata.key_value_metadata?.find(({ key }) => key === "ARROW:schema")?.value;
  const isOrdered = arrow ? orderedColumns(arrow) : [];

  const columns = new Map<number, Column | OckhamError>();
  for (const { index, builder } of kept) {
    const { element, children } = fields[index];
    if (children.length > 0 || element.repetition_type === "REPEATED" || element.converted_type === "JSON") {
      const message = `${names[index]} holds lists or records. Save the part that you need as a column of its own.`;
      columns.set(index, new OckhamError("invalid-data", message));
      continue;
    }
    for (const range of scan.ranges) {
      const cells = await scan.readColumn({ column: element.name, ...range });
      if (cells.length !== range.rowEnd - range.rowStart) throw corrupt("Parquet", "a column has too few rows");
      for (let row = 0; row < cells.length; row++) {
        builder.addValue(cells[row] instanceof Uint8Array ? hexadecimal(cells[row]) : cells[row]);
      }
    }
    const storedAsText = element.converted_type === "UTF8" || element.logical_type?.type === "STRING";
    const column = { ...builder.finish(), storedAsText, singlePrecision: element.type === "FLOAT" };
    const order = isOrdered[index] && storedAsText ? await categoriesOf(source, element.name) : undefined;
    columns.set(index, order ? { ...column, kind: "factor", order } : column);
  }
  return collectedTable({ names, rowCount, columns });
}

/** Arrow writes the categories, in their order, as the column's dictionary, which is the first text to be decoded. */
async function categoriesOf(source: ParquetReadOptions, name: string): Promise<string[]> {
  const decoder = new TextDecoder();
  const categories = new Set<string>();
  const stringFromBytes = (bytes: Uint8Array) => categories.add(cleanText(decoder.decode(bytes))) && "";
  await parquetRead({ ...source, columns: [name], parsers: { stringFromBytes } });
  return [...categories];
}

/** Binary identifiers can still group rows. */
function hexadecimal(bytes: Uint8Array): string {
  return bytes.reduce((text, byte) => text + byte.toString(16).padStart(2, "0"), "0x");
}

/** Counts each page's stated size before the page is unpacked. */
function withinLimit(codecs: Compressors): Compressors {
  let total = 0;
  const limited = Object.entries(codecs).map(([codec, unpack]) => [
    codec,
    (input: Uint8Array, length: number) => {
      total += Math.abs(length);
      if (total > limits.unpackedBytes) throw tooManyBytes("The columns in use unpack to", limits.unpackedBytes);
      return unpack(input, length);
    },
  ]);
  return Object.fromEntries(limited);
}
