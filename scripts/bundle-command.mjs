// Bundles the command for a quick start: scripts with their bytecode, and a file for each kernel and heavy dependency.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const HEAVY = /^(@observablehq\/plot|linkedom|zod|yaml|h5wasm|hyparquet.*|@e965\/xlsx|docx|#raster|fflate|papaparse)$/;

const SAVE_BYTECODE = fileURLToPath(new URL("save-bytecode.mjs", import.meta.url));
const EXAMPLE = "examples/schools.csv";
const SLOPE = "score ~ ses + sex + (ses | school)";

/** Each of these subcommands has a script without the others' code, and the bytecode of this call on the example. */
const QUICK = {
  compare: ["score ~ ses", "score ~ ses + (1 | school)", "score ~ ses + sex + (1 | school)", SLOPE],
  fit: [SLOPE],
  bayes: [SLOPE, "--draws", "100", "--workers", "1", "--refits", "0", "--insist"],
};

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

/**
 * As base64 in the script, every binary would be read twice at each start, once more in the bytecode. So a binary's
 * module gives a file's name instead, and to decode it is to read that file.
 */
const kernelsApart = (outdir) => ({
  name: "kernels",
  setup({ onLoad }) {
    onLoad({ filter: /core-wasm[\\/]build[\\/]\w+\.js$/ }, async ({ path }) => {
      const name = `cli-${basename(path, ".js")}.wasm`;
      const { default: base64 } = await import(pathToFileURL(path));
      writeFileSync(`${outdir}/${name}`, base64, "base64");
      return { contents: `export default "${name}";` };
    });
    onLoad({ filter: /decode-node\.ts$/ }, () => ({
      contents: `import { readFileSync } from "node:fs";
        export const decodeBase64 = (name) => readFileSync(new URL(name, import.meta.url));`,
    }));
  },
});

/** The entry imports only the subcommand that is called, so the others can stay unresolved. */
const onlyCommand = (command) => ({
  name: "only",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/commands\// }, ({ path, kind }) =>
      kind === "dynamic-import" && basename(path, ".ts") !== command ? { external: true } : undefined,
    ),
});

/** One character past ASCII, even in a regular expression, would make the engine hold the whole script in UTF-16. */
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Returns esbuild's results. */
export async function bundleCommand(outdir) {
  const heavy = {};
  const apart = ({ path }) => {
    const name = `cli-${path.match(/\w+/g).join("-")}`;
    heavy[name] = path;
    return { path: `./${name}.cjs`, external: true };
  };
  const script = async (name, ...plugins) => {
    const result = await build({
      ...commonJs,
      entryPoints: ["packages/cli/src/main.ts"],
      outfile: `${outdir}/${name}`,
      banner: { js: `(function(require,__filename){"use strict";${moduleUrl}` },
      footer: { js: "})" },
      legalComments: "none",
      write: false,
      plugins: [
        { name: "heavy", setup: ({ onResolve }) => onResolve({ filter: HEAVY }, apart) },
        kernelsApart(outdir),
        ...plugins,
      ],
    });
    writeFileSync(`${outdir}/${name}`, result.outputFiles[0].text.replace(/[\u0080-\uffff]/g, escaped));
    return result;
  };
  const scripts = await Promise.all([
    script("cli-main.js"),
    ...Object.keys(QUICK).map((command) => script(`cli-only-${command}.js`, onlyCommand(command))),
  ]);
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
  const save = (name, command) =>
    execFileSync(process.execPath, [SAVE_BYTECODE, `${outdir}/${name}`, command, EXAMPLE, ...QUICK[command]], {
      stdio: "pipe",
    });
  save("cli-main.js", "compare");
  for (const command of Object.keys(QUICK)) save(`cli-only-${command}.js`, command);
  return [...scripts, ...others];
}
