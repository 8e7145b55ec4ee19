/** A browser has no files to read by name. */
import { OckhamError } from "@ockham/core-wasm";

export function readDataFile(name: string): Promise<Uint8Array> {
  const cure = "Put the data itself in this field, generate the design, or pass a readFile option.";
  return Promise.reject(new OckhamError("file-not-found", `A browser cannot open ${name} by its name. ${cure}`));
}

export function moduleUrl(module: string | URL): string {
  return new URL(module, location.href).href;
}
