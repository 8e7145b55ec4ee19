/** Bytes from wherever the caller has them, as chunks, as text or whole. */
import { OckhamError } from "@ockham/core-wasm";
import { quoted } from "../../wording.ts";
import { limits, tooManyBytes } from "../limits.ts";

/** A stream of bytes. Its `size`, where known, spares a copy of a file that must be held whole. */
export type ByteStream = (AsyncIterable<Uint8Array> | Iterable<Uint8Array>) & { size?: number };

/** A file's contents: a File or Blob, bytes, a stream of bytes, or the text itself. */
export type Source = Blob | ArrayBuffer | Uint8Array | ByteStream | string;

export interface Input {
  /** The first bytes, which tell the format. `chunks` yields them too. */
  head: Uint8Array;
  chunks: AsyncIterable<Uint8Array>;
  size?: number;
  /** Lets go of the source, wherever reading stopped. */
  close(): Promise<unknown>;
}

const chunkBytes = 2 ** 20;
const headBytes = 512;

export async function openInput(source: Source): Promise<Input> {
  const whole = typeof source === "string" ? new TextEncoder().encode(source) : source;
  const bytes = whole instanceof ArrayBuffer ? new Uint8Array(whole) : whole;
  const rest = chunksOf(bytes);
  const first: Uint8Array[] = [];
  for (let length = 0; length < headBytes; ) {
    const next = await rest.next();
    if (next.done) break;
    if (!(next.value instanceof Uint8Array)) throw notASource();
    first.push(next.value);
    length += next.value.length;
  }
  async function* chunks() {
    yield* first;
    yield* rest;
  }
  const head = joined(first.map((chunk) => chunk.subarray(0, headBytes)));
  const size = bytes instanceof Uint8Array ? bytes.length : bytes.size;
  return { head, chunks: chunks(), size, close: () => rest.return() };
}

async function* chunksOf(source: Blob | Uint8Array | ByteStream): AsyncGenerator<Uint8Array, void, void> {
  if (source instanceof Uint8Array) {
    for (let at = 0; at < source.length; at += chunkBytes) yield source.subarray(at, at + chunkBytes);
  } else if (source instanceof Blob) {
    for (let at = 0; at < source.size; at += chunkBytes) {
      yield new Uint8Array(await source.slice(at, at + chunkBytes).arrayBuffer());
    }
  } else if (Symbol.asyncIterator in Object(source) || Symbol.iterator in Object(source)) yield* source;
  else throw notASource();
}

function notASource(): OckhamError {
  return new OckhamError("invalid-data", "Give a file's contents: a File or Blob, bytes, a stream of bytes, or text.");
}

export function joined(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((total, part) => total + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** All the bytes, for a format that cannot be streamed. */
export async function wholeFile({ chunks, size }: Input): Promise<Uint8Array> {
  const refusal = () => tooManyBytes("The file holds", limits.fileBytes);
  if (size !== undefined && size > limits.fileBytes) throw refusal();
  const whole = new Uint8Array(size ?? 0);
  const unforeseen: Uint8Array[] = [];
  let filled = 0;
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    if (length > limits.fileBytes) throw refusal();
    if (length <= whole.length) {
      whole.set(chunk, filled);
      filled = length;
    } else unforeseen.push(chunk);
  }
  return unforeseen.length === 0 ? whole.subarray(0, filled) : joined([whole.subarray(0, filled), ...unforeseen]);
}

/**
 * Decodes bytes. Any that the encoding does not allow are refused if `fatal`, and else become U+FFFD. With `stream`, a
 * character may span two calls.
 */
export function textDecoder(encoding = "utf-8", fatal = true): (bytes?: Uint8Array, stream?: boolean) => string {
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(encoding, { fatal });
  } catch {
    const cure = "Give --encoding a name such as windows-1252, utf-16le or shift_jis.";
    throw new OckhamError("invalid-encoding", `There is no encoding ${quoted(encoding)}. ${cure}`);
  }
  // Engines decode whole UTF-8 several times faster than a stream, and into text of half the size.
  const whole = decoder.encoding === "utf-8" ? new TextDecoder("utf-8", { fatal, ignoreBOM: true }) : null;
  let endedCharacter = false;
  return (bytes, stream = false) => {
    const startsCharacter = endedCharacter;
    endedCharacter = stream && (bytes?.at(-1) ?? 0x80) < 0x80;
    try {
      if (whole && startsCharacter && endedCharacter) return whole.decode(bytes);
      // Node 20 reads Windows-1252 as Latin-1 unless it streams.
      const text = decoder.decode(bytes, { stream: true });
      return stream ? text : text + decoder.decode();
    } catch {
      throw notText(decoder.encoding);
    }
  };
}

/** Decodes a field of fixed width, whose end may cut a character of text that is otherwise in the right encoding. */
export function cellDecoder(encoding = "utf-8"): (bytes: Uint8Array) => string {
  let decode = textDecoder(encoding);
  return (bytes) => {
    let end = bytes.length;
    while (end > 0 && bytes[end - 1] === 32) end--;
    let text = "";
    try {
      text = decode(bytes.subarray(0, end), true);
      return text + decode();
    } catch (error) {
      decode = textDecoder(encoding);
      if (/\P{ASCII}/u.test(text)) return text;
      throw error;
    }
  };
}

export function notText(encoding: string): OckhamError {
  return new OckhamError(
    "invalid-encoding",
    `The file's text is not ${encoding.toUpperCase()}. Save it as UTF-8, or name its encoding: ` +
      "--encoding windows-1252 for most files from Windows, or --encoding utf-16le for Excel's Unicode text.",
  );
}
