// Compiles assembly/NAME.ts to build/NAME.js, a module that carries the binary as base64 so that it ships in any bundle.
import { mkdirSync, writeFileSync } from "node:fs";
import { compile } from "./assemble.mjs";

const name = process.argv[2];
const { base64, bindings } = await compile(`assembly/${name}.ts`);
mkdirSync("build", { recursive: true });
writeFileSync(`build/${name}.js`, `export default "${base64}";\n`);
writeFileSync(`build/${name}.d.ts`, "declare const base64: string;\nexport default base64;\n");
writeFileSync(`build/${name}.bindings.ts`, bindings);
