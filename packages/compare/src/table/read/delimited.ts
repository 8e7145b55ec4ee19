/** Reads delimited text as a stream, keeping only the columns in use. */
import { OckhamError } from "@ockham/core-wasm";
import { counted, quoted } from "../../wording.ts";
import { isMissingText, missingInFiles } from "../cells.ts";
import type { Column } from "../column.ts";
import { checkRowCount, limits } from "../limits.ts";
import { matchName } from "../names.ts";
import type { RowOrigin, Table } from "../table.ts";
import { byteString } from "./bytes.ts";
import { collectedTable, fillNames, type KeptColumn, keepColumns, unsupportedFormat } from "./collect.ts";
import { type Dialect, findDialect } from "./dialect.ts";
import { type Input, notText, textDecoder } from "./input.ts";
import { addNumberField } from "./number-field.ts";
import type { FileOptions } from "./options.ts";
import { RecordScanner } from "./records.ts";
import { isNumeric, leastSampleRows, totalsLabel } from "./sample.ts";

const leastHead = 2 ** 18;

/** Where the columns in use are known, bytes that are not UTF-8 matter only in those. A stated encoding must hold throughout. */
const sparesUnused = ({ columns, encoding }: FileOptions): boolean => columns !== undefined && encoding === undefined;
const isGarbled = (text: string): boolean => text.includes("\ufffd");

/** Text has tabs and line ends, but hardly any other control character. */
const isBinary = (head: Uint8Array): boolean => head.filter((byte) => byte < 9 || (byte > 13 && byte < 26)).length > 6;

export async function readDelimited(input: Input, options: FileOptions): Promise<Table> {
  if (options.encoding === undefined && isBinary(input.head)) {
    // UTF-16 has a NUL beside each Latin letter.
    if (/^(?:\xff\xfe|\xfe\xff|(?:\0[ -~]){4}|(?:[ -~]\0){4})/.test(byteString(input.head))) throw notText("utf-8");
    throw unsupportedFormat("in an unknown binary format", "Export the data as CSV");
  }
  const decode = textDecoder(options.encoding, !sparesUnused(options));
  let head = "";
  let enough = leastHead;
  let bytes = 0;
  let reader: RowReader | undefined;
  for await (const chunk of input.chunks) {
    bytes += chunk.length;
    const text = decode(chunk, true);
    if (reader) reader.scanner.push(text);
    else {
      head += text;
      if (head.length < enough) continue;
      enough = 2 * head.length;
      const lines = head.split(/[\r\n]+/, leastSampleRows + (options.skip ?? 0)).length - (options.skip ?? 0);
      if (lines !== leastSampleRows && head.length <= limits.rowCharacters) continue;
      reader = new RowReader(head, false, options);
      if (input.size) reader.expect(input.size / bytes);
    }
  }
  decode();
  return (reader ?? new RowReader(head, true, options)).finish();
}

/** The place of the last of some ascending numbers that is at most `limit`. */
function lastAtMost(ascending: number[], limit: number): number {
  let low = 0;
  for (let high = ascending.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (ascending[middle] <= limit) low = middle;
    else high = middle;
  }
  return low;
}

class RowReader {
  readonly scanner: RecordScanner;
  private readonly dialect: Dialect;
  private readonly names: string[];
  private readonly kept: KeptColumn[];
  private readonly mark: number;
  private readonly mostRows: number;
  private rowCount = 0;
  /** Rows that do not follow the one before by one line, and their lines. */
  private readonly jumps = { rows: [] as number[], lines: [] as number[] };
  private last = { line: -1, text: "", start: 0, end: 0 };

  constructor(
    head: string,
    whole: boolean,
    private readonly options: FileOptions,
  ) {
    // UTF-16 under another stated encoding may well decode, with a NUL beside each letter.
    if (/\0[^\0]\0[^\0]\0/.test(head.slice(0, 64))) throw notText(options.encoding ?? "utf-8");
    this.dialect = findDialect(head, whole, options);
    this.names = fillNames(this.dialect.names);
    if (sparesUnused(options) && this.names.some(isGarbled)) {
      // A name that is not found may be one of the garbled ones.
      if (options.columns?.some((name) => name !== "." && matchName(this.names, name).length === 0))
        throw notText("utf-8");
    }
    this.kept = keepColumns(this.names, options, undefined, missingInFiles(options.notMissing));
    this.mark = this.dialect.style.mark.charCodeAt(0);
    this.mostRows = Math.min(limits.rows, Math.floor(limits.cells / this.kept.length));
    this.scanner = new RecordScanner(this.dialect.separator, (record) => this.add(record));
    this.scanner.push(head);
  }

  /** Makes room for a file that is `multiple` times what has been read, so that its columns need not be copied as they grow. */
  expect(multiple: number): void {
    const rows = Math.min(this.mostRows, Math.ceil(1.05 * multiple * this.rowCount));
    for (const { builder } of this.kept) builder.reserve(rows);
  }

  private add(record: RecordScanner): void {
    const { dialect, kept, last } = this;
    const { text, starts, ends, line, count } = record;
    if (line <= dialect.headerLine || record.isEmptyFrom(0)) return;
    const width = this.names.length;
    if ((count !== dialect.fieldCount && count !== width) || !record.isEmptyFrom(width)) {
      // A table pasted from a chat or a README ends in a code fence.
      if (count === 1 && record.field(0) === "```") return;
      throw this.ragged(record);
    }
    if (this.rowCount === this.mostRows) checkRowCount(this.rowCount + 1, kept.length);
    if (record.innerLines > 0) this.requireOneRow(record);

    for (let place = 0; place < kept.length; place++) {
      const { index, builder } = kept[place];
      if (!addNumberField(builder, record, index, this.mark)) builder.addText(record.field(index));
    }
    if (line !== last.line + 1) {
      this.jumps.rows.push(this.rowCount);
      this.jumps.lines.push(line);
    }
    this.rowCount++;
    last.line = line;
    last.text = text;
    last.start = starts[0];
    last.end = ends[count - 1];
  }

  finish(): Table {
    this.scanner.end();
    const { names, rowCount, jumps, dialect } = this;
    const columns = new Map<number, Column | OckhamError>();
    for (const { index, builder } of this.kept) {
      const column = builder.finish(dialect.style);
      const garbled = sparesUnused(this.options) && (isGarbled(column.name) || column.labels.some(isGarbled));
      if (garbled && !this.options.columns?.includes(".")) throw notText("utf-8");
      columns.set(index, garbled ? notText("utf-8") : column);
    }
    const lastCells = this.last.text.slice(this.last.start, this.last.end).split(dialect.separator);
    const cells = lastCells.map((cell) => cell.replaceAll('"', "").trim());
    const totals = totalsLabel({ line: this.last.line, cells }, dialect.body);
    const origin = (row: number): RowOrigin => {
      const jump = lastAtMost(jumps.rows, row);
      const place = `line ${jumps.lines[jump] + row - jumps.rows[jump]}`;
      return { place, totalsLabel: row === rowCount - 1 ? totals : undefined };
    };
    return collectedTable({ names, rowCount, columns, notes: dialect.notes, origin });
  }

  private ragged(record: RecordScanner): OckhamError {
    const { separator } = this.dialect;
    const start = quoted(record.text.slice(record.starts[0], record.ends[record.count - 1]));
    const found = `Line ${record.line} has ${counted(record.count, "field")}, but the table has ${counted(this.names.length, "column")}`;
    const cure =
      record.innerLines > 0
        ? "Check that each quote on that line is closed."
        : record.count > this.names.length
          ? `Name every column in the header, and put quotes around a value that holds ${quoted(separator)}.`
          : "Give every row all its fields, with NA for a missing value, or remove the line.";
    return new OckhamError("ragged-row", `${found}: ${start}. ${cure}`);
  }

  /** Two stray quotes in one column make a valid field of the rows between them. It then holds whole rows' separators. */
  private requireOneRow(record: RecordScanner): void {
    const { separator, fieldCount } = this.dialect;
    const holdsRows = (field: string) => {
      const lines = field.split(/\r\n|[\r\n]/).map((line) => line.split(separator).length - 1);
      const inside = lines.reduce((sum, count) => sum + count, 0);
      return (
        lines.length > 1 &&
        inside === (lines.length - 1) * (fieldCount - 1) &&
        lines.slice(1, -1).every((count) => count === fieldCount - 1)
      );
    };
    const swallowed = record.fields().findIndex(holdsRows);
    if (fieldCount < 2 || swallowed < 0 || !looksLikeRow(record.field(swallowed), swallowed, this.dialect)) return;
    const found = `A quote opens on line ${record.line} and closes on line ${record.line + record.innerLines}, so these lines would be read as one row`;
    const cure = 'They look like separate rows: remove both quotes, or write each as "" inside a quoted value.';
    throw new OckhamError("quoted-rows", `${found}. ${cure}`);
  }
}

/**
 * A typed answer of two lines may have just enough commas. The swallowed rest of a row also has its numbers where the
 * other rows have theirs, if they have any.
 */
function looksLikeRow(field: string, column: number, { separator, fieldCount, body }: Dialect): boolean {
  const cells = field.split(/\r\n|[\r\n]/).flatMap((line) => line.split(separator));
  return cells.slice(1, fieldCount).every((cell, place) => {
    const own = (column + 1 + place) % fieldCount;
    return (
      isNumeric(cell.trim()) || isMissingText(cell.trim()) || !body.every((row) => isNumeric(row.cells[own] ?? ""))
    );
  });
}
