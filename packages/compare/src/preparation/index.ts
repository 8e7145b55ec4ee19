export { type ColumnDescription, type Description, describe, describeDocument } from "./describe.ts";
export { prepareNew } from "./new-rows.ts";
export type { DataOptions } from "./options.ts";
export { prepare } from "./prepare.ts";
export { type ReadOptions, readTable } from "./read-table.ts";
export { toCsv } from "./save.ts";
