/** Reads a study's data files in Node. */
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { OckhamError } from "@ockham/core-wasm";

export function readDataFile(name: string, directory = "."): Promise<Uint8Array> {
  const path = resolve(directory, name);
  return readFile(path).catch(({ code, message }: NodeJS.ErrnoException) => {
    if (code !== "ENOENT") throw new OckhamError("cannot-read", `${path} cannot be read: ${message}`);
    throw new OckhamError(
      "file-not-found",
      `There is no file ${path}. A relative path starts from the directory option.`,
    );
  });
}

export function moduleUrl(module: string | URL): string {
  return module instanceof URL || /^(file|data):/.test(module) ? String(module) : pathToFileURL(module).href;
}
