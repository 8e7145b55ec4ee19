import { once } from "node:events";
import { cpSync, existsSync, statSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { workspace } from "./commands.ts";

const WIDE = `replicates: 60
design:
  units: { g: 8, id: { in: g, count: { min: 2, max: 4 } } }
  factors: { arm: { levels: [a, b], between: g }, t: [0, 1, 2] }
  covariates:
    x: { distribution: normal, icc: { g: 0.2 } }
    z: { distribution: binary, correlation: { x: 0.3 } }
  dropout: { unit: id, time: t, probability: 0.1, current: 0.3 }
truth:
  formula: y ~ arm + x + z + (1 | g); residual ~ ar1(t | id)
  fixed: { (Intercept): { uniform: [-1, 1] }, "arm[b]": 0, x: 0.2, z: 0 }
  random: [{ variance: { uniform: [0, 1] }, effects: { distribution: t, df: 5 } }]
  sigma: 1
  residual: { rho: 0.4 }
models:
  - y ~ arm + x + (1 | g)
  - { formula: y ~ arm + x + z + (1 | g), reml: true }
  - y ~ arm + x + z + (1 | g); residual ~ ar1(t | id)
effect: [arm, x]
alpha: [0.05, 0.2]
tests: [wald, kenward-roger, bootstrap]
bootstrap: 2
criteria: [hqic, bic-clusters]
pairs: all
vary: { "truth.fixed.arm[b]": [0, 1], truth.errors: [{ distribution: uniform }] }
`;

const SOLVED = `replicates: 1500
design:
  units: { person: 10 }
  covariates: { x: { distribution: normal } }
family: poisson
truth: { formula: y ~ x, fixed: { (Intercept): 0, x: 0.7 } }
models: [y ~ x]
effect: x
solve: { field: design.units.person }
`;

const OWN = "replicates: 2500\nmodels: [y ~ 1]\nvary: { parameters.df: [3, 9] }\n";
const MODULE = `export const generate = ({ random, parameters }) => ({ y: Array.from({ length: 9 }, () => random.t(parameters.df)) });
export const statistic = ({ data, random }) => ({ largest: Math.max(...data.y), heads: random.uniform() < 0.5 });`;

test.each([
  ["every kind of truth and test", WIDE, ""],
  ["solve", SOLVED, ""],
  ["a module", OWN, " --module own.mjs"],
])("with %s, workers, shards and a kill -9 give the same files", { timeout: 240_000 }, async (_, study, module) => {
  const { run, start, write, read, path } = workspace();
  write("study.yaml", study);
  write("own.mjs", MODULE);
  run(`simulate study.yaml --workers 1 --folder whole --per-replicate whole.csv${module}`);
  const shard = (index) =>
    `simulate study.yaml --workers ${index} --folder split --shard ${index}/2 --per-replicate split.csv${module}`;
  const child = start(shard(1));
  const exit = once(child, "exit");
  await vi.waitUntil(() => statSync(path("split-1-of-2.csv"), { throwIfNoEntry: false })?.size, {
    timeout: 100_000,
    interval: 2,
  });
  child.kill("SIGKILL");
  expect(await exit).toEqual([null, "SIGKILL"]);
  for (const line of [shard(2), shard(1), `merge split${module}`]) expect(run(line).status).toBe(0);
  expect(read("split/result.json")).toBe(read("whole/result.json"));
  expect(read("split.csv") === read("whole.csv")).toBe(true);
});

test("a folder never runs its module unasked, nor goes on with another", () => {
  const { run, json, write, path } = workspace();
  write("study.yaml", OWN);
  write("own.mjs", MODULE);
  expect(json("simulate study.yaml").error.message).toContain("truth: This is missing");
  run("simulate study.yaml --replicates 4 --folder run --module own.mjs");
  write("own.mjs", `${MODULE}\n(await import("node:fs")).writeFileSync("ran", "");`);
  expect(json("merge run").error.message).toContain("--module");
  expect(json("simulate run --module own.mjs").error.code).toBe("different-study");
  expect(existsSync(path("ran"))).toBe(false);
});

/** The same numbers to six digits, among any others. */
const roughly = (value) => {
  if (typeof value === "number") return expect.closeTo(value, 5);
  if (typeof value !== "object" || value === null) return value;
  return Array.isArray(value)
    ? value.map(roughly)
    : Object.fromEntries(Object.entries(value).map(([key, part]) => [key, roughly(part)]));
};

// Ockham 0.1 wrote the fixture: one finished shard, one that a full disk stopped, and the result of a whole run.
test.each(["simulate old/run", "simulate old/study.yaml --folder old/run"])(
  "%s finishes a folder of Ockham 0.1 with that release's result",
  (line) => {
    const { json, read, path } = workspace();
    cpSync(new URL("fixtures/release-0.1", import.meta.url), path("old"), { recursive: true });
    const { conditions } = JSON.parse(read("old/result.json"));
    const result = json(`${line} --per-replicate old/run/rows.csv --workers 1`);
    expect(result.conditions).toMatchObject(roughly(conditions));
    expect(json("merge old/run")).toEqual(result);
    expect(read("old/run/result.json")).toContain("redraw: false for covariates and cluster sizes");
    const lines = read("old/run/rows.csv").trimEnd().split("\n");
    expect([lines.length, new Set(lines.map((own) => own.split(",").length)).size]).toEqual([193, 1]);
  },
);

test("a study file of Ockham 0.1 runs under today's defaults, and says so", () => {
  const { json, path } = workspace();
  cpSync(new URL("fixtures/release-0.1/study.yaml", import.meta.url), path("old.yaml"));
  const { conditions, notes } = json("simulate old.yaml --workers 1");
  expect([conditions[0].rows.mcse > 0, notes[0].code]).toEqual([true, "changed-defaults"]);
});
