import { expect, test } from "vitest";
import { compare, fit, planStudy, replicateData, simulate } from "../../src/index.ts";
import { bootstrapTest } from "../../src/inference/bootstrap/bootstrap.ts";
import { mean, runWithRows, slopeStudy } from "./studies.ts";

const study = (family, { truth, ...rest } = {}) =>
  slopeStudy({
    replicates: 6,
    family,
    effect: "x",
    truth: { sigma: undefined, fixed: { "(Intercept)": 0.5, x: 0.4 }, ...truth },
    ...rest,
  });

const pair = "cbind(hits, misses) ~ x";
const intercepts = { truth: { formula: "y ~ x + (1 | g)", random: [{ sd: 1 }] }, models: ["y ~ x", "y ~ x + (1 | g)"] };

test.each([
  ["binary rows", study("binomial")],
  ["quadrature", study("binomial", { ...intercepts, quadrature: 9 })],
  [
    "pairs",
    study("binomial", { trials: 7, truth: { formula: `${pair} + (x | g)` }, models: [pair, `${pair} + (1 | g)`] }),
  ],
  ["proportions", study("binomial", { weights: "person" })],
  [
    "counts with exposures",
    study("poisson", { models: ["y ~ x + offset(log(g))", "y ~ x + offset(log(g)) + (1 | g)"] }),
  ],
  [
    "overdispersion",
    study(["poisson", "negative-binomial"], { truth: { theta: 3 }, models: new Array(2).fill("y ~ x + (1 | g)") }),
  ],
])("with %s, a replicate's results are what compare and fit give for its data", async (_, own) => {
  const { plan, rows } = await runWithRows(own);
  const { models: formulas, family, weights } = own;
  const { quadrature } = plan.conditions[0].job.program;
  for (const row of rows) {
    const { data } = replicateData(plan, 1, row.replicate);
    const { models, tests } = compare(data, formulas, { family, weights, quadrature });
    const options = { family: [family].flat().at((row.model - 1) * Array.isArray(family)), weights, quadrature };
    const formula = formulas[row.model - 1];
    const [full, reduced] = [formula, formula.replace("~ x", "~ 1")].map((text) => fit(data, text, options));
    expect(row.aic).toBeCloseTo(models[row.model - 1].aic, 5);
    expect(row.effect_chisq).toBeCloseTo(reduced.deviance - full.deviance, 5);
    expect(row["estimate:x"]).toBeCloseTo(full.coefficients[1].estimate, 3);
    expect(row["se:x"]).toBeCloseTo(full.coefficients[1].se, 3);
    if (row.model === 2) expect(row.p_boundary).toBeCloseTo(tests[0].pBoundary, 4);
  }
});

test.each([
  ["binomial", { trials: 10 }, {}, 0.8, 0.016],
  ["poisson", {}, {}, 4, 4],
  ["negative-binomial", {}, { theta: 2 }, 4, 12],
])("a %s outcome has the mean and the variance of its family", async (family, fields, dispersion, centre, variance) => {
  const truth = { formula: "y ~ 1", fixed: { "(Intercept)": Math.log(4) }, ...dispersion };
  const plan = await planStudy({ design: { units: { person: 40_000 } }, truth, models: ["y ~ 1"], family, ...fields });
  const { y } = replicateData(plan).data;
  expect(mean(y) / centre).toBeCloseTo(1, 1.5);
  expect(mean(y.map((value) => (value - centre) ** 2)) / variance).toBeCloseTo(1, 1);
});

/** The probability of an event in two groups of 6 binary rows, from the tables' exact probabilities and their G². */
function overTables([first, second], happens) {
  const mass = (k, p) => [1, 6, 15, 20, 15, 6, 1][k] * p ** k * (1 - p) ** (6 - k);
  const best = (k, n) => [k, n - k].reduce((sum, count) => sum + (count > 0 ? count * Math.log(count / n) : 0), 0);
  let total = 0;
  for (let a = 0; a <= 6; a++) {
    for (let b = 0; b <= 6; b++) {
      if (happens(2 * (best(a, 6) + best(b, 6) - best(a + b, 12)), a, b)) total += mass(a, first) * mass(b, second);
    }
  }
  return total;
}

test("in a small table, separated replicates count in the test but not in the estimates", async () => {
  const { conditions, notes } = await simulate({
    replicates: 4000,
    design: { factors: { arm: [0, 1] }, repeats: 6 },
    family: "binomial",
    truth: { formula: "y ~ arm", fixed: { "(Intercept)": 0, arm: Math.log(4) } },
    models: ["y ~ 1", "y ~ arm"],
  });
  const [{ failed, tests, models }] = conditions;
  const { separated, rmse } = models[1].coefficients[1];
  expect(failed).toBe(0);
  expect(Math.abs(tests[0].chisq.rate - overTables([0.5, 0.8], (g) => g > 3.841459))).toBeLessThan(
    4 * tests[0].chisq.mcse,
  );
  expect(Math.abs(separated / 4000 - overTables([0.5, 0.8], (_, a, b) => a % 6 === 0 || b % 6 === 0))).toBeLessThan(
    0.03,
  );
  expect(rmse.value).toBeLessThan(2);
  expect(notes.map(({ code }) => code)).toEqual(["separation"]);
});

test("the bootstrap of a small table estimates the exact tail at the pooled rate", async () => {
  const data = { arm: [0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1], y: [1, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0] };
  const [smaller, larger] = ["y ~ 1", "y ~ arm"].map((formula) => fit(data, formula, { family: "binomial" }));
  const exact = overTables([5 / 12, 5 / 12], (g) => g > smaller.deviance - larger.deviance - 1e-6);
  const { p, mcse, failed } = await bootstrapTest({ smaller, larger, map: [] }, { replicates: 8000 });
  expect(failed).toBe(0);
  expect(Math.abs(p - exact)).toBeLessThan(4 * mcse);
});

test.each([
  [study("poisson", { truth: { fixed: { "(Intercept)": 50, x: 0 } } }), "log scale"],
  [study("negative-binomial"), "truth.theta: This is missing"],
  [study("binomial", { truth: { family: "poisson" } }), "A binomial model cannot be fitted to a poisson outcome"],
  [study("binomial", { reml: true }), "reml: REML is for Gaussian models"],
  [study("binomial", { quadrature: 101 }), "Quadrature takes a whole number of nodes"],
  [study("binomial", { truth: { formula: `${pair} + (x | g)` }, models: [pair] }), "trials: This is missing"],
  [study("poisson", { weights: "person" }), "weights: Counts are drawn without weights"],
])("what does not suit a family is refused (%#)", async (own, message) => {
  await expect(planStudy(own)).rejects.toThrow(message);
});
