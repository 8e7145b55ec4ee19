/**
 * Splits delimited text into records, chunk by chunk. A field is a span of the chunk, so that a column which is not in
 * use costs no string, and a number is parsed in place.
 */

import { OckhamError } from "@ockham/core-wasm";
import { grown } from "../arrays.ts";
import { checkColumnCount, limits, tooLarge } from "../limits.ts";
import { Ascii } from "./ascii.ts";

const incomplete = -1;

/** Holds one record at a time, and calls `onRecord` for each. */
export class RecordScanner {
  text = "";
  /** `text` as one byte a character, with "?" for any beyond ASCII. Engines index bytes several times faster than text. */
  ascii = new Uint8Array();
  /** The record's number of fields. */
  count = 0;
  /** The line on which the record starts, from 1. */
  line = 1;
  /** The line breaks inside the record's quoted fields. */
  innerLines = 0;
  /** Each field's span in `text`, without its quotes or the spaces around it. */
  starts = new Int32Array(64);
  ends = new Int32Array(64);
  private readonly separator: number;
  /** R's write.table escapes a quote with a backslash. */
  private readonly backslashes: boolean;
  /** 1 at the code of each character that ends a field. */
  private readonly endsField = new Uint8Array(128);
  private pending = "";
  private triedLength = 0;
  private insideQuotes = false;
  private stopped = false;

  /** A space as the separator stands for any run of spaces and tabs. */
  constructor(
    separator: string,
    private readonly onRecord: (record: RecordScanner) => void,
  ) {
    this.separator = separator.charCodeAt(0);
    for (const end of `\n\r${separator === " " ? " \t" : separator}`) this.endsField[end.charCodeAt(0)] = 1;
    this.backslashes = this.separator === Ascii.Space || this.separator === Ascii.Tab;
  }

  /** Takes more text. An unfinished record is tried again only when its text has doubled, which keeps time linear. */
  push(chunk: string): void {
    this.pending += chunk;
    if (this.pending.length >= 2 * this.triedLength) this.drain(false);
  }

  end(): void {
    this.drain(true);
  }

  /** Ends the scan after this record. */
  stop(): void {
    this.stopped = true;
  }

  isQuoted(field: number): boolean {
    return this.starts[field] > 0 && this.ascii[this.starts[field] - 1] === Ascii.Quote;
  }

  field(field: number): string {
    const text = this.text.slice(this.starts[field], this.ends[field]);
    if (!this.isQuoted(field) || !text.includes('"')) return text;
    return text.replace(this.backslashes ? /["\\]"/g : /""/g, '"');
  }

  fields(): string[] {
    return Array.from({ length: this.count }, (_, field) => this.field(field));
  }

  /** Whether every field from this one on is empty. */
  isEmptyFrom(first: number): boolean {
    for (let field = first; field < this.count; field++) if (this.ends[field] > this.starts[field]) return false;
    return true;
  }

  private drain(final: boolean): void {
    // The line feed ends the last line, and so bounds every loop of the scan.
    this.text = `${this.pending}\n`;
    if (this.ascii.length < this.text.length) this.ascii = new Uint8Array(2 * this.text.length);
    const encoder = new TextEncoder();
    const { read, written } = encoder.encodeInto(this.text, this.ascii);
    if (read < this.text.length || written > read)
      encoder.encodeInto(this.text.replace(/[\u0080-\uffff]/g, "?"), this.ascii);
    const length = this.pending.length;
    let position = 0;
    while (position < length && !this.stopped) {
      const next = this.scan(position, final);
      if (next === incomplete || (next > length && !final)) break;
      this.onRecord(this);
      this.line += 1 + this.innerLines;
      position = next;
    }
    this.pending = this.stopped ? "" : this.text.slice(position, length);
    this.triedLength = this.pending.length;
    if (this.triedLength <= limits.rowCharacters) return;
    if (this.insideQuotes) throw this.unclosedQuote();
    throw tooLarge(`Line ${this.line}`, limits.rowCharacters, "character", "Check that the file is a table.");
  }

  /** Reads the record at `position`, and returns where the next one starts. */
  private scan(position: number, final: boolean): number {
    const { ascii, separator, endsField } = this;
    const padding = separator === Ascii.Tab ? Ascii.Space : Ascii.Tab;
    let at = position;
    let count = 0;
    this.innerLines = 0;
    this.insideQuotes = false;
    for (;;) {
      let char = ascii[at];
      while (char === Ascii.Space || char === padding) char = ascii[++at];
      const first = at;
      let closing = first;
      if (char === Ascii.Quote) {
        closing = this.closingQuote(first);
        if (closing === incomplete) {
          if (final) throw this.unclosedQuote();
          this.insideQuotes = true;
          return incomplete;
        }
        at = closing + 1;
        char = ascii[at];
      }
      while (endsField[char] === 0) char = ascii[++at];
      let end = at;
      while (end > first && (ascii[end - 1] === Ascii.Space || ascii[end - 1] === padding)) end--;

      if (count === this.starts.length) this.widen();
      const quoted = closing > first && closing === end - 1;
      this.starts[count] = quoted ? first + 1 : first;
      this.ends[count] = quoted ? closing : end;
      if (closing > first) {
        const breaks = lineBreaks(ascii, first, closing);
        // Text after a closing quote is kept as it is, unless the quotes span lines: then the first was never closed.
        if (breaks > 0 && !quoted) throw this.unclosedQuote();
        this.innerLines += breaks;
      }
      if (separator !== Ascii.Space || end > first) count++;
      at++;
      if (char === Ascii.LineFeed || char === Ascii.CarriageReturn) {
        this.count = count;
        return char === Ascii.CarriageReturn && ascii[at] === Ascii.LineFeed ? at + 1 : at;
      }
    }
  }

  private closingQuote(opening: number): number {
    const { text, ascii } = this;
    for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
      const next = ascii[at + 1];
      if (this.backslashes && ascii[at - 1] === Ascii.Backslash && next >= Ascii.Space) continue;
      if (next !== Ascii.Quote) return at;
      at++;
    }
    return incomplete;
  }

  private widen(): void {
    checkColumnCount(this.starts.length);
    this.starts = grown(this.starts, 2 * this.starts.length);
    this.ends = grown(this.ends, 2 * this.ends.length);
  }

  private unclosedQuote(): OckhamError {
    const found = `A quote opens on line ${this.line + this.innerLines} and is not closed.`;
    return new OckhamError("unclosed-quote", `${found} Close it, or remove it; inside quotes, a quote is written "".`);
  }
}

function lineBreaks(ascii: Uint8Array, start: number, end: number): number {
  let breaks = 0;
  for (let at = start; at < end; at++) {
    const char = ascii[at];
    if (char === Ascii.LineFeed || (char === Ascii.CarriageReturn && ascii[at + 1] !== Ascii.LineFeed)) breaks++;
  }
  return breaks;
}
