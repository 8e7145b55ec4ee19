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
  ["--optimizeLevel", "3"],
  ["--uncheckedBehavior", "always"],
  ["--noAssert"],
  ["--use", "abort="],
  ["--outFile", "kernel.wasm"],
].flat();

/** The binary and the bindings for `entry`, a path from the package's root. With OCKHAM_PROFILE set, functions keep their names. */
export async function compile(entry) {
  let binary;
  const writeFile = (_name, contents) => {
    binary = contents;
  };
  const names = process.env.OCKHAM_PROFILE ? ["--debug"] : [];
  let program;
  const afterInitialize = (initialized) => {
    program = initialized;
  };
  const { error, stderr } = await asc.main([entry, ...OPTIONS, ...names], {
    writeFile,
    transforms: [{ afterInitialize }],
  });
  if (error) throw new Error(`${entry} does not compile:\n${stderr}`);
  return { base64: Buffer.from(binary).toString("base64"), bindings: bindings(program, entry) };
}
