/** Finds the ordered categories in the Arrow schema that pandas, R and Polars store in a Parquet file. */
import { ByteReader } from "./bytes.ts";

/** The places of the fields that are read, in the FlatBuffers tables of Arrow's Message.fbs and Schema.fbs. */
const [MESSAGE_HEADER, SCHEMA_FIELDS, FIELD_DICTIONARY, DICTIONARY_IS_ORDERED] = [2, 1, 4, 2];

/** Whether each of the schema's columns is an ordered category. */
export function orderedColumns(base64: string): boolean[] {
  const file = new ByteReader(
    Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)),
    "Parquet",
  );
  const read = (at: number, length: number) => {
    file.seek(at);
    return file.unsigned(length);
  };
  const follow = (at: number) => at && at + read(at, 4);
  /** Where a table keeps a field, or 0 if it has none. */
  const field = (table: number, place: number) => {
    const layout = table && table - (read(table, 4) | 0);
    const offset = table && 4 + 2 * place < read(layout, 2) ? read(layout + 4 + 2 * place, 2) : 0;
    return offset && table + offset;
  };
  const message = follow(read(0, 4) === 0xffffffff ? 8 : 4);
  const fields = follow(field(follow(field(message, MESSAGE_HEADER)), SCHEMA_FIELDS));
  const count = fields && read(fields, 4);
  file.check(4 * count <= file.remaining, "its Arrow schema ends too soon");
  return Array.from({ length: count }, (_, index) => {
    const flag = field(follow(field(follow(fields + 4 + 4 * index), FIELD_DICTIONARY)), DICTIONARY_IS_ORDERED);
    return flag > 0 && read(flag, 1) === 1;
  });
}
