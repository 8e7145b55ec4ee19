/** Streams a shard's per-replicate results to a CSV file, and takes that file up again after a stop. */
import { createHash, type Hash } from "node:crypto";
import {
  closeSync,
  constants,
  fsyncSync,
  ftruncateSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { OckhamError } from "@ockham/compare";
import { reading } from "../data.ts";
import { destination, isStream, status, writing } from "../targets.ts";

const CHUNK_BYTES = 1 << 16;
const NEWLINE = 10;

/** What a checkpoint knows of the file. */
export interface Written {
  /** How much of it the tallies cover, and the hash of that part. The first form of folder has no hash. */
  bytes: number;
  digest?: string;
  /** Whether an earlier file has the name, so that the rows gather beside it until they are complete. */
  replacing?: boolean;
}

/** A file's bytes from `start` up to `end`, or as far as it goes. */
export function* chunksOf(path: string, start: number, end: number): Generator<Buffer> {
  const file = reading(path, () => openSync(path, "r"));
  try {
    for (let at = start, length = 1; at < end && length > 0; at += length) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - at));
      length = reading(path, () => readSync(file, chunk, 0, chunk.length, at));
      if (length > 0) yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

/** The end of each of a chunk's first `most` lines. */
export function lineEnds(chunk: Buffer, most = Number.POSITIVE_INFINITY): number[] {
  const ends: number[] = [];
  for (let at = chunk.indexOf(NEWLINE); at >= 0 && ends.length < most; at = chunk.indexOf(NEWLINE, at + 1)) {
    ends.push(at + 1);
  }
  return ends;
}

function draftOf(path: string): string {
  const place = destination(path);
  return join(dirname(place), `.${basename(place)}.partial`);
}

export function foreignRows(path: string): OckhamError {
  const cure = "Put the right file back, or pass --force to run its shard again.";
  const found = `${path} no longer holds this study's rows: it was changed or removed, or another study wrote to it`;
  return new OckhamError("damaged-checkpoint", `${found}. ${cure}`);
}

/** A shard's rows are the same on every run, so each write goes to its own place, over whatever followed the checkpoint. */
export class ReplicateFile {
  private descriptor: number | undefined;

  private constructor(
    private readonly path: string,
    /** Where the rows are now: the path, or its draft. */
    private readonly working: string,
    private readonly header: string,
    private bytes: number,
    private readonly hash: Hash,
  ) {}

  static start(path: string, header: string): ReplicateFile {
    const working = status(path) && !isStream(path) ? draftOf(path) : path;
    return new ReplicateFile(path, working, header, 0, createHash("sha256"));
  }

  /** Undefined unless the file starts with the `rows` that the checkpoint covers, and has no more if it is `finished`. */
  static resume(
    path: string,
    header: string,
    saved: Written,
    rows: number,
    finished: boolean,
  ): ReplicateFile | undefined {
    const working = saved.replacing && (!finished || status(draftOf(path))) ? draftOf(path) : path;
    const size = status(working)?.size ?? 0;
    if (size < saved.bytes || (finished && size > saved.bytes)) return undefined;
    const hash = createHash("sha256");
    let [lines, whole] = [0, true];
    for (const chunk of saved.bytes > 0 ? chunksOf(working, 0, saved.bytes) : []) {
      hash.update(chunk);
      lines += lineEnds(chunk).length;
      whole = chunk.at(-1) === NEWLINE;
    }
    const expected = saved.bytes === 0 ? 0 : rows + lineEnds(Buffer.from(header)).length;
    const isOurs = saved.digest ? saved.digest === hash.copy().digest("hex") : whole && lines === expected;
    return isOurs ? new ReplicateFile(path, working, header, saved.bytes, hash) : undefined;
  }

  append(text: string): void {
    const buffer = Buffer.from(this.bytes === 0 ? this.header + text : text);
    if (this.bytes === 0 && this.working === this.path) this.requireOwnStart(buffer);
    writing(this.path, () => {
      this.descriptor ??= openSync(this.working, constants.O_WRONLY | constants.O_CREAT, status(this.path)?.mode);
      for (let done = 0; done < buffer.length; ) {
        const position = this.isFile ? this.bytes + done : null;
        done += writeSync(this.descriptor, buffer, done, buffer.length - done, position);
      }
    });
    this.bytes += buffer.length;
    this.hash.update(buffer);
  }

  /** Flushes the rows to the disk. With `last`, nothing is left after them. */
  flush(last: boolean): Written {
    if (last) this.append("");
    writing(this.path, () => {
      if (this.descriptor === undefined || !this.isFile) return;
      if (last) ftruncateSync(this.descriptor, this.bytes);
      fsyncSync(this.descriptor);
    });
    return { bytes: this.bytes, digest: this.hash.copy().digest("hex"), replacing: this.working !== this.path };
  }

  /** A draft takes the file's place once it is finished. An unfinished one is kept only if it can be resumed. */
  close(finished: boolean, resumable: boolean): void {
    writing(this.path, () => {
      if (this.descriptor !== undefined) closeSync(this.descriptor);
      if (this.working === this.path) return;
      if (finished) renameSync(this.working, destination(this.path));
      else if (!resumable) rmSync(this.working, { force: true });
    });
  }

  private get isFile(): boolean {
    return !isStream(this.working);
  }

  /** Before the first rows no hash vouches for the file, so whatever it holds must be the start of those rows. */
  private requireOwnStart(start: Buffer): void {
    if (!this.isFile || !status(this.path)) return;
    const found = Buffer.concat([...chunksOf(this.path, 0, start.length)]);
    if (!found.equals(start.subarray(0, found.length))) throw foreignRows(this.path);
  }
}
