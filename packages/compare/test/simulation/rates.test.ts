import { expect, test } from "vitest";
import { fUpper } from "../../src/distributions/beta.ts";
import { compare, fit, planStudy, replicateData, simulate } from "../../src/index.ts";
import { bootstrapTest } from "../../src/inference/bootstrap/bootstrap.ts";
import { near } from "./studies.ts";

const oneWay = (sd, rest) => ({
  design: { units: { g: 6 }, repeats: 5 },
  truth: { formula: "y ~ (1 | g)", fixed: { "(Intercept)": 3 }, random: [{ sd }], sigma: 1 },
  models: ["y ~ 1", "y ~ (1 | g)"],
  ...rest,
});

test("in a small regression the F test and the t interval are exact, and the LRT rejects too often", async () => {
  const normal = { distribution: "normal" };
  const { conditions } = await simulate({
    replicates: 20_000,
    design: { units: { person: 12 }, covariates: { x: normal, u: normal } },
    truth: { formula: "y ~ 1", fixed: { "(Intercept)": 1 }, sigma: 2 },
    models: ["y ~ 1", "y ~ x + u"],
  });
  const [{ tests, models }] = conditions;
  const beyond = (chisq) => fUpper((Math.expm1(chisq / 12) * 9) / 2, 2, 9);
  near(tests[0].f, 0.05);
  near(tests[0].chisq, beyond(5.991465));
  near(models[1].aic, beyond(4));
  near(models[1].bic, beyond(2 * Math.log(12)));
  near(models[1].coefficients[1].coverage, 0.95);
  const { rmse } = models[0].coefficients[0];
  expect(Math.abs(rmse.value - 2 / Math.sqrt(12))).toBeLessThan(4 * rmse.mcse);
  expect(rmse.mcse / rmse.value).toBeCloseTo(1 / Math.sqrt(2 * 20_000), 3.5);
});

test.each([
  [false, 6 / 5],
  [true, 1],
])("with reml %s, a balanced one-way fit is singular when its F is below %d", async (reml, bound) => {
  const [{ models, tests }] = (await simulate(oneWay(0.5, { replicates: 10_000, reml }))).conditions;
  near(models[1].singular, 1 - fUpper(bound / (1 + 5 * 0.25), 5, 24));
  expect(tests[0].distribution.zero).toBeCloseTo(models[1].singular.rate, 2);
});

test("with six clusters, Satterthwaite's test of a treatment keeps its level and the LRT does not", async () => {
  const { conditions } = await simulate({
    replicates: 1500,
    design: { units: { g: 6 }, factors: { arm: { levels: [0, 1], between: "g" } }, repeats: 8 },
    truth: { formula: "y ~ (1 | g)", fixed: { "(Intercept)": 0 }, random: [{ sd: 3 }], sigma: 1 },
    models: ["y ~ arm + (1 | g)"],
    effect: "arm",
  });
  near(conditions[0].models[0].satterthwaite, 0.05);
  near(conditions[0].models[0].effect, fUpper(4 * Math.expm1(3.841459 / 6), 1, 4));
});

test("in a balanced design the bootstrap estimates the exact F test, for any number of workers", async () => {
  const { data } = replicateData(await planStudy(oneWay(0.6)));
  const exact = compare(data, ["y ~ 1", "y ~ factor(g)"]).tests[0].f.p;
  const [smaller, larger] = ["y ~ 1", "y ~ (1 | g)"].map((formula) => fit(data, formula, { reml: false }));
  const [one, two] = await Promise.all(
    [1, 2].map((workers) => bootstrapTest({ smaller, larger, map: [] }, { replicates: 8000, workers })),
  );
  expect(larger.singular).toBe(false);
  expect(two).toEqual(one);
  near({ rate: one.p, mcse: one.mcse }, exact);
});

test("the bootstrap counts ties, so a statistic of zero has a p-value of 1", async () => {
  const data = { y: [1, 2, 3, 3, 2, 1, 2, 1, 3], g: [1, 1, 1, 2, 2, 2, 3, 3, 3] };
  const [smaller, larger] = ["y ~ 1", "y ~ (1 | g)"].map((formula) => fit(data, formula, { reml: false }));
  expect(await bootstrapTest({ smaller, larger, map: [] }, { replicates: 99 })).toEqual({
    replicates: 99,
    failed: 0,
    p: 1,
    mcse: 0,
  });
  await expect(bootstrapTest({ smaller, larger, map: [] }, { replicates: 0 })).rejects.toMatchObject({
    code: "invalid-option",
  });
});
