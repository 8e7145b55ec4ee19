/** Streams the per-replicate results to a CSV file. */
import { closeSync, constants, fstatSync, fsyncSync, openSync, writeSync } from "node:fs";
import { OckhamError, render } from "@ockham/compare";
import { writing } from "../targets.ts";

/**
 * A shard's rows are the same on every run, so each write goes to its own place in the file. A resumed run writes
 * over whatever followed the last checkpoint.
 */
export class ReplicateFile {
  private constructor(
    private readonly path: string,
    private readonly descriptor: number,
    private readonly width: number,
    /** How much of the file is complete. */
    public bytes: number,
  ) {}

  /** Starts the file afresh, or takes it up after its first `bytes`. */
  static async open(path: string, columns: string[], bytes: number): Promise<ReplicateFile> {
    const flags = constants.O_WRONLY | constants.O_CREAT | (bytes === 0 ? constants.O_TRUNC : 0);
    const descriptor = writing(path, () => openSync(path, flags));
    if (fstatSync(descriptor).size < bytes) {
      const message = `${path} has lost rows since the last checkpoint. Put it back, or start again in another folder.`;
      throw new OckhamError("damaged-checkpoint", message);
    }
    const file = new ReplicateFile(path, descriptor, columns.length, bytes);
    const heading = { kind: "table" as const, caption: "", columns: columns.map((label) => ({ label })), rows: [] };
    if (bytes === 0) file.write(await render({ title: "", blocks: [heading] }, "csv"));
    return file;
  }

  /** Adds rows that lie end to end. NaN becomes an empty cell. */
  append(rows: Float64Array): void {
    let text = "";
    for (let at = 0; at < rows.length; at += this.width) text += `${rows.subarray(at, at + this.width).join(",")}\n`;
    this.write(text.replaceAll("NaN", ""));
  }

  flush(): void {
    writing(this.path, () => fsyncSync(this.descriptor));
  }

  close(): void {
    writing(this.path, () => closeSync(this.descriptor));
  }

  private write(text: string): void {
    const buffer = Buffer.from(text);
    for (let done = 0; done < buffer.length; ) {
      done += writing(this.path, () =>
        writeSync(this.descriptor, buffer, done, buffer.length - done, this.bytes + done),
      );
    }
    this.bytes += buffer.length;
  }
}
