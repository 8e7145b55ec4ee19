// Bundles the command for a quick start: one script with its bytecode, and a file for each heavy dependency.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const HEAVY = /^(@observablehq\/plot|linkedom|zod|yaml|h5wasm|hyparquet.*|@e965\/xlsx|docx|#raster|fflate|papaparse)$/;

/** Files that are imported as their bytes. */
export const ASSET_LOADERS = { ".wasm": "binary", ".ttf": "binary" };

const commonJs = {
  platform: "node",
  target: "node20",
  format: "cjs",
  bundle: true,
  minify: true,
  metafile: true,
  loader: ASSET_LOADERS,
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "moduleUrl" },
};
const moduleUrl = 'const moduleUrl=require("node:url").pathToFileURL(__filename).href;';

/** A default import of the file gets all of its exports, so a default that is a function has to carry the others. */
const reexport = (path) =>
  `import * as all from "${path}"; const { default: main } = { ...all };
  module.exports = typeof main === "function" ? Object.assign(main, all) : all;`;

/** Returns esbuild's results. */
export async function bundleCommand(outdir) {
  const heavy = {};
  const apart = ({ path }) => {
    const name = `cli-${path.match(/\w+/g).join("-")}`;
    heavy[name] = path;
    return { path: `./${name}.cjs`, external: true };
  };
  const main = await build({
    ...commonJs,
    entryPoints: ["packages/cli/src/main.ts"],
    outfile: `${outdir}/cli-main.js`,
    banner: { js: `(function(require,__filename){"use strict";${moduleUrl}` },
    footer: { js: "})" },
    legalComments: "none",
    write: false,
    plugins: [{ name: "heavy", setup: ({ onResolve }) => onResolve({ filter: HEAVY }, apart) }],
  });
  // One character past ASCII, even in a regular expression, would make the engine hold the whole script in UTF-16.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(`${outdir}/cli-main.js`, main.outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped));
  const others = await Promise.all([
    build({ ...commonJs, entryPoints: ["packages/cli/src/launch.ts"], outfile: `${outdir}/cli.cjs` }),
    ...Object.entries(heavy).map(([name, path]) => {
      const stdin = { contents: reexport(path), resolveDir: "packages/compare" };
      return build({
        ...commonJs,
        stdin,
        outfile: `${outdir}/${name}.cjs`,
        banner: { js: `"use strict";${moduleUrl}` },
      });
    }),
  ]);
  execFileSync(process.execPath, [fileURLToPath(new URL("save-bytecode.mjs", import.meta.url)), outdir]);
  return [main, ...others];
}
