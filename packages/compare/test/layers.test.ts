import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const source = new URL("../src/", import.meta.url);

/** The folders that each one may import, besides all that those may. A file at the top, such as wording.ts, is below all. */
const below = {
  report: [],
  distributions: [],
  parallel: [],
  table: ["report", "distributions", "parallel"],
  formula: ["table"],
  preparation: ["formula"],
  fit: ["formula"],
  inference: ["fit"],
  comparison: ["inference"],
  selection: ["comparison"],
  simulation: ["selection", "preparation"],
  loo: ["table"],
  bayes: ["fit", "loo"],
  mediation: ["bayes"],
};

/** The entry points, and the list of the tasks that a worker can load. */
const registries = ["index.ts", "internal.ts", "parallel/areas.ts"];

const allowed = (folder) => (below[folder] ?? []).flatMap((lower) => [lower, ...allowed(lower)]);
const folderOf = (path) => (path.includes("/") ? path.split("/")[0] : "");

test("the library's folders import one way", () => {
  const files = readdirSync(source, { recursive: true }).map((path) => path.replaceAll("\\", "/"));
  const crossings = files
    .filter((file) => file.endsWith(".ts") && !registries.includes(file))
    .flatMap((file) => {
      const imports = readFileSync(new URL(file, source), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g);
      const permitted = ["", folderOf(file), ...allowed(folderOf(file))];
      const targets = [...imports].map(([, path]) => posix.join(posix.dirname(file), path));
      return targets.filter((target) => !permitted.includes(folderOf(target))).map((target) => `${file} → ${target}`);
    });
  expect(crossings).toEqual([]);
});
