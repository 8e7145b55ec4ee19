/** The one way in for a file. */
import { checkOptions, type OptionRules } from "../options.ts";
import { readSource } from "../table/read/formats.ts";
import type { Source } from "../table/read/input.ts";
import { type FileOptions, fileOptionRules } from "../table/read/options.ts";
import type { Table } from "../table/table.ts";
import { columnsForOptions, type DataOptions, dataOptionRules } from "./options.ts";
import { prepare } from "./prepare.ts";

/** How to read a file, and what to do to its data. */
export interface ReadOptions extends FileOptions, DataOptions {}

export const readOptionRules: OptionRules<ReadOptions> = { ...fileOptionRules, ...dataOptionRules };

/**
 * Reads delimited text, JSON, or a file of Excel, SPSS, Stata, R, SAS or Parquet, also inside gzip or ZIP, and applies the
 * data options. `source` is the file's contents, not its path.
 */
export async function readTable(source: Source, options: ReadOptions = {}): Promise<Table> {
  checkOptions(options, readOptionRules);
  const preparing = Object.fromEntries(Object.entries(options).filter(([name]) => name in dataOptionRules));
  const columns = options.columns && [...options.columns, ...columnsForOptions(preparing)];
  const encoding = typeof source === "string" ? undefined : options.encoding;
  return prepare(await readSource(source, { ...options, columns, encoding }), preparing);
}
