import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "ockham-bayes-"));
afterAll(() => rmSync(folder, { recursive: true }));
const file = (name) => join(folder, name);
const ockham = (...args) => spawnSync(process.execPath, ["dist/node/cli.cjs", ...args], { encoding: "utf8" });
const json = (...args) => JSON.parse(ockham(...args, "--format", "json").stdout);

test("fits are saved, and each model's exported log-likelihoods give loo its elpd", () => {
  const call = [
    "bayes",
    "examples/reaction.csv",
    "rt ~ age",
    "rt ~ age + sex",
    "--family",
    "lognormal",
    "--workers",
    "1",
    "--draws",
    "400",
  ];
  const exports = ["--export-draws", file("draws.csv"), "--export-log-lik", file("lik.csv")];
  const result = json(...call, ...exports, "--prior", "(Intercept)=student-t(3, 6, 1)", "--save", file("fit.json"));
  expect(result.models[0]).not.toHaveProperty("logLikelihoods");
  expect(json("bayes-compare", file("fit.json")).comparison).toEqual(result.comparison);
  const { models } = json("loo", file("lik-1.csv"), file("lik-2.csv"));
  expect(models.map(({ elpd }) => elpd)).toEqual(result.models.map(({ loo }) => expect.closeTo(loo.elpd, 8)));
  expect(existsSync(file("draws-2.csv"))).toBe(true);
  expect(ockham(...call, ...exports).stderr).toContain("draws-1.csv exists");
});
