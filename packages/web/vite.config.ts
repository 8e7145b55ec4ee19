import { deflateRawSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";
import { NOTICES_FILE, thirdPartyNotices } from "../../scripts/notices.mjs";

/** The source files of the page and of its workers, which are bundled first. Vite's own `license` omits the workers. */
const sources = new Set<string>();

function notices({ emit }: { emit: boolean }): Plugin {
  return {
    name: "notices",
    generateBundle(_, bundle) {
      for (const file of Object.values(bundle)) {
        for (const path of file.type === "chunk" ? file.moduleIds : file.originalFileNames) sources.add(path);
      }
      if (emit) this.emitFile({ type: "asset", fileName: NOTICES_FILE, source: thirdPartyNotices(sources) });
    },
  };
}

/** A host's gzip finds few repeats in base64, so the kernels are compressed before they are encoded. */
const packedKernels: Plugin = {
  name: "packed-kernels",
  transform(code, id) {
    if (!/core-wasm\/build\/\w+\.js$/.test(id)) return;
    const packed = deflateRawSync(Buffer.from(code.split('"')[1], "base64"), { level: 9 }).toString("base64");
    return `import { inflateSync, strFromU8, strToU8 } from "fflate";
      export default btoa(strFromU8(inflateSync(strToU8(atob("${packed}"), true)), true));`;
  },
};

/** @stdlib and Zod each try `eval` as they load. The policy refuses that, and Firefox reports each refusal. */
const withoutEval: Plugin = {
  name: "without-eval",
  load: (id) => (id.endsWith("assert-has-generator-support/lib/index.js") ? "module.exports = () => true;" : null),
  transform: (code, id) => (id.endsWith("zod/v4/core/core.js") ? `${code}\nconfig({ jitless: true });` : null),
};

export default defineConfig({
  // Relative addresses let the folder work under any path.
  base: "./",
  assetsInclude: ["**/*.npy"],
  plugins: [notices({ emit: true })],
  build: {
    outDir: "../../dist/web",
    emptyOutDir: true,
    target: "es2023",
    // The policy allows no data: addresses, and no fetch, which the polyfill would use.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // The NetCDF reader is over 4 MB, and loads only for such a file.
    chunkSizeWarningLimit: 6000,
  },
  // As modules, workers load file formats and the larger analyses when they first need them.
  worker: { format: "es", plugins: () => [packedKernels, withoutEval, notices({ emit: false })] },
});
