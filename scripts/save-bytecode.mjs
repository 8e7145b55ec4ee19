// Runs one of the command's scripts once, and saves the bytecode of every function that it needed.
// Usage: node save-bytecode.mjs SCRIPT ARGUMENT...
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { Script } from "node:vm";

const filename = resolve(process.argv.splice(2, 1)[0]);
const script = new Script(readFileSync(filename, "latin1"), { filename });
const bytecode = `${filename}.${process.platform}-${process.arch}-${process.version}.bytecode`;
process.on("exit", () => writeFileSync(bytecode, script.createCachedData()));
script.runInThisContext()(createRequire(filename), filename);
