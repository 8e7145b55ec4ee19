// `fit`, with the `fitDesign` that searches from a given start. That is not part of the public library, so both are
// bundled from the source.
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { scratchPath } from "./files.mjs";

const outfile = scratchPath("mjs");
const contents = 'export { fit } from "./fit.ts"; export { fitDesign } from "./fit-design.ts";';
const resolveDir = fileURLToPath(new URL("../../packages/compare/src/fit", import.meta.url));
await build({ stdin: { contents, resolveDir }, bundle: true, format: "esm", outfile });

export const { fit, fitDesign } = await import(pathToFileURL(outfile));
