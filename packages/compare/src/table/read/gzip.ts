/** Unpacks gzip as a stream, so that a large text file is never held whole. */
import { OckhamError } from "@ockham/core-wasm";
import { limits, tooManyBytes } from "../limits.ts";
import { corrupt } from "./collect.ts";
import type { Input } from "./input.ts";

export async function* gunzipped({ chunks }: Input): AsyncGenerator<Uint8Array> {
  const source = chunks[Symbol.asyncIterator]();
  let [packed, unpacked] = [0, 0];
  const pull = async (controller: ReadableStreamDefaultController) => {
    const { done, value } = await source.next();
    if (done) return controller.close();
    packed += value.length;
    controller.enqueue(value);
  };
  const reader = new ReadableStream({ pull }).pipeThrough(new DecompressionStream("gzip")).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      unpacked += next.value.length;
      const most = Math.min(limits.streamedBytes, Math.max(limits.workbookBytes, limits.packing * packed));
      if (unpacked > most)
        throw tooManyBytes("The file unpacks to", most, "Unpack it yourself, and check what it holds.");
      yield next.value;
    }
  } catch (error) {
    throw error instanceof OckhamError ? error : corrupt("gzip", "it does not unpack");
  } finally {
    await reader.cancel().catch(() => {});
  }
}
