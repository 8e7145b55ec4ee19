export { type Column, type Contrasts, cellText } from "./column.ts";
export type { ByteStream, Source } from "./read/input.ts";
export { type Data, Table, toTable, type Value } from "./table.ts";
