// Compiles assembly/NAME.ts to build/NAME.js, a module that carries the binary as base64 so that it ships in any bundle,
// and describes it in build/NAME.bindings.ts. With `checked`, the binary is the tests' and goes to build/checked.
import { mkdirSync, writeFileSync } from "node:fs";
import { CHECKED, compile, SHIPPED } from "./assemble.mjs";

const [name, checked] = process.argv.slice(2);
const { base64, bindings, sources } = await compile(`assembly/${name}.ts`, checked ? CHECKED : SHIPPED);
const folder = checked ? "build/checked" : "build";
mkdirSync(folder, { recursive: true });
writeFileSync(`${folder}/${name}.js`, `export default "${base64}";\n`);
writeFileSync(`build/${name}.d.ts`, "declare const base64: string;\nexport default base64;\n");
writeFileSync(`build/${name}.bindings.ts`, bindings);
if (checked) writeFileSync(`${folder}/${name}.sources.json`, JSON.stringify(sources));
