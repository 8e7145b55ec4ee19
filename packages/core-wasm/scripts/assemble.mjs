// The one set of compiler options, for the shipped kernels and for the tests' own entry files.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";
import { bindings } from "./bindings.mjs";

// The arena takes the stub runtime's place. Given as a custom runtime, it would be treated as a garbage collector: every
// function would keep a shadow stack, and the standard library would not zero new arrays.
asc.libraryFiles["rt/index-stub"] = readFileSync(new URL("../assembly/memory/runtime.ts", import.meta.url), "utf8");

const OPTIONS = [
  ["--baseDir", fileURLToPath(new URL("..", import.meta.url))],
  ["--runtime", "stub"],
  ["--enable", "simd"],
  ["--use", "abort="],
  ["--outFile", "kernel.wasm"],
].flat();

/** With OCKHAM_PROFILE set, functions keep their names. */
export const SHIPPED = ["--optimizeLevel", "3", "--uncheckedBehavior", "always", "--noAssert"].concat(
  process.env.OCKHAM_PROFILE ? ["--debug"] : [],
);

/** Quick to compile. An index out of bounds or a false assertion traps, and the stack trace names the function. */
export const CHECKED = ["--optimizeLevel", "0", "--uncheckedBehavior", "never", "--debug"];

/** The binary, the bindings and the source files of `entry`, a path from the package's root. */
export async function compile(entry, build) {
  let binary;
  const writeFile = (_name, contents) => {
    binary = contents;
  };
  let program;
  const afterInitialize = (initialized) => {
    program = initialized;
  };
  const { error, stderr } = await asc.main([entry, ...OPTIONS, ...build], {
    writeFile,
    transforms: [{ afterInitialize }],
  });
  if (error) throw new Error(`${entry} does not compile:\n${stderr}`);
  const sources = program.sources.map((source) => source.normalizedPath).filter((path) => !path.startsWith("~lib"));
  return { base64: Buffer.from(binary).toString("base64"), bindings: bindings(program, entry), sources };
}
