import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "ockham-mediate-"));
afterAll(() => rmSync(folder, { recursive: true }));
const [data, fixed, varying, draws] = ["data.csv", "fixed.json", "varying.json", "draws.csv"].map((name) =>
  join(folder, name),
);

const ockham = (...args) => spawnSync(process.execPath, ["dist/node/cli.cjs", ...args], { encoding: "utf8" });
const json = (...args) => JSON.parse(ockham(...args, "--format", "json").stdout);
const QUICK =
  "--participant participant --trial trial --x x --mediator m --outcome y --chains 2 --draws 100 --insist --workers 1".split(
    " ",
  );

ockham("mediate-simulate", "--participants", "10", "--trials", "12", "--set", "sdA=1,aWithin=2", "--output", data);

test("simulated data are fitted, saved, exported and compared", () => {
  const priors = ["--prior", "aWithin=normal(2, 1), bWithin=normal(0, 3)", "--prior", "sdA=half-normal(2)"];
  expect(ockham("mediate", data, ...QUICK, "--save", fixed).stdout).toContain("120 trials from 10 participants");
  ockham("mediate", data, ...QUICK, "--slopes", "a", ...priors, "--output", varying, "--export-draws", draws);
  expect(readFileSync(draws, "utf8").trim().split("\n")).toHaveLength(201);
  const { models, comparison } = json("mediate-compare", fixed, varying);
  expect(comparison.reference).toBe("varying");
  expect(Object.keys(models[1].specification.prior)).toEqual(["aWithin", "bWithin", "sdA"]);
  expect(models[1]).not.toHaveProperty("draws");
});

test("no file is overwritten by accident", () => {
  const before = readFileSync(data, "utf8");
  expect(json("mediate", data, ...QUICK, "--export-draws", data, "--force").error.code).toBe("cannot-write");
  const both = join(folder, "both");
  expect(ockham("mediate", data, ...QUICK, "--save", both, "--export-draws", both, "--force").status).toBe(2);
  expect(json("mediate-simulate", "--output", data).error.code).toBe("output-exists");
  expect(readFileSync(data, "utf8")).toBe(before);
});

test("an unknown family is a wrong call", () => {
  expect(ockham("mediate", data, ...QUICK, "--outcome-family", "beta")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("ordinal"),
  });
});

test("a candidates file may bring in further columns", () => {
  const columns =
    "--participant participant --trial trial --x cue --mediator dwell --outcome recalled --draws 10 --chains 1 --insist".split(
      " ",
    );
  const { models } = json(
    "mediate",
    "examples/mediation/trials.csv",
    ...columns,
    "--candidates",
    "examples/mediation/candidates.yaml",
  );
  expect(models.map(({ name }) => name)).toEqual(["fixed paths", "varying a", "gamma dwell", "with age"]);
  expect(models[3].parameters.map(({ name }) => name)).toContain("M.age");
});
