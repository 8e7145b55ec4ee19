import { describe, expect, test } from "vitest";
import { draws } from "../../../../bench/support/synthetic.mjs";
import { sharedClustering } from "../../src/comparison/hierarchy.ts";
import { pointwise } from "../../src/comparison/pointwise.ts";
import { vuongTest } from "../../src/comparison/vuong.ts";
import { compare, fit } from "../../src/index.ts";
import { sequence } from "../formula/helpers.ts";
import reference from "./fixtures/tests.json";
import { example } from "./helpers.ts";

const schools = await example("schools");
const pairOf = (formulas, options = {}) => compare(schools, formulas, { ...options, details: false }).tests[0];

test.each(reference.vuong)("$formulas, against R's dense densities", ({ formulas, weights, statistic }) => {
  const { vuong } = pairOf(formulas, { weights });
  expect(vuong).toMatchObject({ group: "school", units: 60 });
  expect(vuong.statistic).toBeCloseTo(statistic, 3);
  expect(pairOf(formulas.toReversed(), { weights }).vuong.statistic).toBeCloseTo(-vuong.statistic, 9);
});

test.each(reference.generalized)("$formulas as $family, against R's densities", ({ formulas, family, statistic }) => {
  const { vuong } = pairOf(formulas, { family });
  expect(vuong.statistic).toBeCloseTo(statistic, 5);
  expect(vuong.varianceP).toBeLessThan(0.001);
});

test.each([
  ["score ~ ses + (ses | school) + (1 | school:sex) + offset(homework)", "gaussian"],
  ["passed ~ ses + (ses | school)", "binomial"],
  ["cbind(absences, 2 * homework) ~ ses + (1 | school)", "binomial"],
  ["absences ~ ses + (1 | school/sex)", "poisson"],
  ["absences ~ ses + offset(log(size)) + (1 | school)", "negative-binomial"],
])("the clusters' likelihoods of %s sum to the model's, and their scores to zero", (formula, family) => {
  const model = fit(schools, formula, { family, reml: false, quadrature: 1 });
  const { logLikelihood, varianceScores } = pointwise(model, sharedClustering([model]));
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  // Outside the Gaussian family the modes are found by iteration, and their error enters the sum at first order.
  expect(-2 * sum(logLikelihood)).toBeCloseTo(model.deviance, family === "gaussian" ? 5 : 2);
  if (family === "gaussian") for (const scores of varianceScores) expect(sum(scores)).toBeCloseTo(0, 2);
});

test("a clear winner is favoured, and two empty predictors are not told apart", () => {
  expect(pairOf(["score ~ sex", "score ~ ses"]).verdict).toMatchObject({ test: "vuong", favours: 1 });
  const { vuong, verdict } = pairOf(["score ~ ses + sin(100 * ses)", "score ~ ses + cos(100 * ses)"]);
  expect(vuong.varianceP).toBeGreaterThan(0.05);
  expect(verdict.favours).toBeNull();
});

test("a model that wins only by its many parameters is not favoured", () => {
  const { vuong, verdict } = pairOf(["score ~ ses + sex + homework + sector", "score ~ ses + school"]);
  expect([vuong.p < 0.05, vuong.adjustedP < 0.05, verdict.favours]).toEqual([true, false, null]);
});

test("a separated model can still be told from its rival", () => {
  const { vuong, verdict } = pairOf(["I(score > 60) ~ sex", "I(score > 60) ~ I(score > 55)"], { family: "binomial" });
  expect([vuong.varianceP < 0.001, verdict.favours]).toEqual([true, 1]);
});

test("crossed clusters have no independent units, and a note says so", () => {
  const { tests, notes } = compare(schools, ["score ~ (1 | school)", "score ~ ses + (1 | homework)"], {
    details: false,
  });
  expect([tests[0].vuong, tests[0].verdict.test, notes.at(-1).code]).toEqual([null, null, "no-test"]);
});

describe("where the models coincide, the variance test rejects about as often as it should", () => {
  test.each([
    ["y ~ x + a", "y ~ x + b", false],
    ["y ~ x + a", "y ~ x + b", true],
    ["y ~ x + a + (1 | g)", "y ~ x + b + (1 | g)", false],
  ])("%s and %s (unequal variances: %s)", (first, second, unequal) => {
    const { normal } = draws(11);
    const [n, replicates] = [300, 400];
    const g = sequence(n, (row) => row % 100);
    const ps = sequence(replicates, () => {
      const [x, a, b, effects] = sequence(4, () => sequence(n, normal));
      const y = x.map(
        (value, row) =>
          value + normal() * (unequal ? Math.abs(a[row]) : 1) + (first.includes("|") ? effects[g[row]] : 0),
      );
      return vuongTest(...[first, second].map((formula) => fit({ y, x, a, b, g }, formula, { reml: false }))).varianceP;
    });
    const rate = ps.filter((p) => p < 0.1).length / replicates;
    expect(Math.abs(rate - 0.1)).toBeLessThan(3 * Math.sqrt(0.09 / replicates));
  });
});
