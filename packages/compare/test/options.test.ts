import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as library from "../src/index.ts";
import { reference } from "./inference/reference.ts";

const { data } = reference;
const model = library.fit(data, "y ~ a * x");
const formulas = ["y ~ 1", "y ~ x"];
const study = readFileSync(new URL("simulation/fixtures/study-v1.yaml", import.meta.url), "utf8");
const saved = readFileSync(new URL("mediation/fixtures/saved-v1.json", import.meta.url), "utf8");
const matrix = { values: new Float64Array(400).map((_, i) => -1 - (i % 7) / 10), draws: 100, observations: 4 };

/** For each function that takes options: its arguments, with `slip` among the options. */
const calls = {
  readTable: (slip) => ["y\n1\n", slip],
  prepare: (slip) => [data, slip],
  prepareNew: (slip) => [model, data, slip],
  fit: (slip) => [data, "y ~ x", slip],
  predict: (slip) => [model, data, slip],
  listPredictions: (slip) => [model, data, slip],
  fitted: (slip) => [model, slip],
  residuals: (slip) => [model, slip],
  summarize: (slip) => [model, slip],
  terms: (slip) => [model, slip],
  means: (slip) => [model, { of: "a", ...slip }],
  johnsonNeyman: (slip) => [model, { of: "a", moderator: "x", ...slip }],
  check: (slip) => [model, slip],
  compare: (slip) => [data, formulas, slip],
  compareByBootstrap: (slip) => [data, formulas, { replicates: 9, ...slip }],
  build: (slip) => [data, { outcome: "y", cluster: "g", level1: ["x"], ...slip }],
  select: (slip) => [data, "y ~ a + x", slip],
  reduce: (slip) => [data, "y ~ x + (1 + x | g)", slip],
  bayes: (slip) => [data, "y ~ x", slip],
  checkStudy: (slip) => [study, slip],
  generatedData: async (slip) => [await library.planStudy(study, { replicates: 2 }), 1, 1, slip],
  simulate: (slip) => [study, { replicates: 2, ...slip }],
  planStudy: (slip) => [study, slip],
  runStudy: async (slip) => [await library.planStudy(study, { replicates: 2 }), slip],
  loo: (slip) => [{ ...matrix, ...slip }],
  looModels: (slip) => [[matrix], slip],
  mediate: (slip) => [data, { participant: "g", x: "x", mediator: "flat", outcome: "y", ...slip }],
  simulateMediation: (slip) => [slip],
  mediationDocument: async (slip) => [await library.readMediation(saved), slip],
  render: (slip) => [{ title: "", blocks: [] }, "text", slip],
};

const exported = new Map(Object.entries(library));

test.each(Object.keys(calls))("%s refuses an option that it does not have", async (name) => {
  const given = await calls[name]({ misspelt: 1 });
  const call = async () => void (await exported.get(name)(...given));
  await expect(call()).rejects.toMatchObject({ code: "invalid-option", message: expect.stringContaining("misspelt") });
});

test("that is tried for every public function with options", () => {
  const takesOptions = (value) => typeof value === "function" && /^[^)]*\boptions\b/.test(String(value));
  expect([...exported.keys()].filter((name) => takesOptions(exported.get(name)) && !(name in calls))).toEqual([]);
});
