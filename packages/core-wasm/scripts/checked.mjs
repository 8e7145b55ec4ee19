// Gives the tests the bounds-checked kernels, and compiles each again when one of its sources has changed.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const BINARIES = ["models", "bayes"];

/** A plugin for Vitest. */
export const checkedKernels = {
  name: "checked-kernels",
  enforce: "pre",
  resolveId(source) {
    const name = BINARIES.find((binary) => source.endsWith(`/build/${binary}.js`));
    return name && join(PACKAGE, `build/checked/${name}.js`);
  },
  config: () => ({ test: { globalSetup: fileURLToPath(import.meta.url) } }),
};

export function setup(project) {
  compileStale();
  project.onTestsRerun(compileStale);
}

function compileStale() {
  for (const name of BINARIES.filter(isStale)) {
    execFileSync(process.execPath, ["scripts/compile.mjs", name, "checked"], { cwd: PACKAGE, stdio: "inherit" });
  }
}

function isStale(name) {
  const record = join(PACKAGE, `build/checked/${name}.sources.json`);
  if (!existsSync(record)) return true;
  const scripts = readdirSync(join(PACKAGE, "scripts")).map((file) => `scripts/${file}`);
  const sources = [...JSON.parse(readFileSync(record, "utf8")), ...scripts, "assembly/memory/runtime.ts"];
  const built = statSync(record).mtimeMs;
  return sources.some((path) => !(statSync(join(PACKAGE, path), { throwIfNoEntry: false })?.mtimeMs < built));
}
