import { expect, test } from "vitest";
import { compare, fit, replicateData, simulate } from "../../src/index.ts";
import { mean, runWithRows, slopeStudy } from "./studies.ts";

const close = (found, expected, digits = 5) =>
  expected === null || expected === undefined ? expect(found).toBeNaN() : expect(found).toBeCloseTo(expected, digits);

const crossed = {
  design: { units: { s: 8, i: 6 }, factors: { x: [-0.5, 0.5] }, missing: { share: 0.1, redraw: false } },
  truth: { formula: "y ~ x + (x | s) + (1 | i)", random: [{ sd: [1, 0.5] }, { sd: 0.5 }] },
  models: ["y ~ x + (1 | s) + (1 | i)", "y ~ x + (x || s) + (1 | i)", "y ~ x + (x | s) + (x | i)"],
};
const redrawn = { ...slopeStudy().design, covariates: { x: { distribution: "normal", redraw: true } }, missing: 0.2 };

test.each([
  ["a random slope", {}],
  ["crossed terms", crossed],
  ["REML, with the fixed effects on two bases", { reml: true, models: ["y ~ x + (1 | g)", "y ~ I(10 * x) + (x | g)"] }],
  ["weights and an offset", { weights: "person", models: ["y ~ offset(x) + (1 | g)", "y ~ x + (1 | g)"] }],
  ["rows drawn anew", { design: redrawn, models: ["y ~ x + (1 | g)", "y ~ poly(x, 3) + (1 | g)"] }],
  ["regressions, the larger first", { models: ["y ~ x + person", "y ~ 1", "y ~ x", "y ~ g"] }],
])("with %s, a replicate's results are what compare gives for its data", async (_, fields) => {
  const study = slopeStudy({ replicates: 6, ...fields });
  const { plan, rows } = await runWithRows(study);
  expect(rows).toHaveLength(6 * study.models.length);
  for (const row of rows) {
    const { data } = replicateData(plan, 1, row.replicate);
    const { models, tests, n } = compare(data, study.models, { reml: study.reml, weights: study.weights });
    const [model, pair] = [models[row.model - 1], tests[row.model - 2]];
    expect([row.failed, row.n, row.singular]).toEqual([0, n, Number(model.singular)]);
    for (const name of ["deviance", "aic", "aicc", "bic", "caic"]) close(row[name], model[name]);
    close(row.chisq, pair?.chisq);
    close(row.p, pair?.p, 4);
    close(row.p_boundary, pair?.pBoundary, 4);
    close(row.p_f, pair?.f?.p, 4);
  }
});

test.each([false, true])("with reml %s, the effect's tests are those of compare with and without it", async (reml) => {
  const { plan, rows, result } = await runWithRows(slopeStudy({ replicates: 8, effect: "x", reml }));
  for (const row of rows) {
    const { formula } = result.conditions[0].models[row.model - 1];
    const { data } = replicateData(plan, 1, row.replicate);
    const [pair] = compare(data, [formula.replace("x +", ""), formula]).tests;
    const slope = fit(data, formula, { reml }).coefficients[1];
    close(row.effect_chisq, pair.chisq);
    close(row.effect_p_f, pair.f.p, 4);
    close(row["estimate:x"], slope.estimate, 4);
    close(row["se:x"], slope.se, 4);
  }
});

test("every rate is the share of the replicates' own rows", async () => {
  const models = ["y ~ 1 + (1 | g)", "y ~ x + (1 | g)", "y ~ x + (x | g)"];
  const study = slopeStudy({
    replicates: 200,
    models,
    effect: "x",
    alpha: 0.1,
    intervals: "wald",
    selection: { alpha: 0.3, test: "boundary" },
  });
  const { rows, result } = await runWithRows(study);
  const [condition] = result.conditions;
  const replicates = Array.from({ length: 200 }, (_, r) => rows.slice(3 * r, 3 * r + 3));
  const agrees = ({ rate, mcse }, happened) => {
    expect(rate).toBe(mean(replicates.map(happened)));
    expect(mcse).toBeCloseTo(Math.sqrt((rate * (1 - rate)) / 200), 12);
  };
  const least = (name) => (fits) => fits.findIndex((own) => fits.every((other) => own[name] <= other[name]));
  const rules = {
    ...Object.fromEntries(["aic", "aicc", "bic", "caic"].map((name) => [name, least(name)])),
    forward: ([, second, third]) => (second.p < 0.3 ? 1 + Number(third.p_boundary < 0.3) : 0),
    backward: ([, second, third]) => (third.p_boundary < 0.3 ? 2 : Number(second.p < 0.3)),
  };
  for (const [rule, choose] of Object.entries(rules)) {
    for (const [m, model] of condition.models.entries()) agrees(model[rule], (fits) => choose(fits) === m);
    agrees(condition.effect[rule], (fits) => fits[choose(fits)].effect_p < 0.1);
    agrees(condition.satterthwaite[rule], (fits) => fits[choose(fits)].effect_p_f < 0.1);
  }
  agrees(condition.tests[0].f, (fits) => fits[1].p_f < 0.1);
  agrees(condition.tests[1].chisq, (fits) => fits[2].p < 0.1);
  agrees(condition.tests[1].boundary, (fits) => fits[2].p_boundary < 0.1);
  agrees(condition.models[2].singular, (fits) => fits[2].singular);
  expect([condition.models[0].effect, condition.tests[0].boundary, condition.tests[1].f]).toEqual([null, null, null]);

  const { bias, rmse, coverage } = condition.models[2].coefficients[1];
  const errors = replicates.map((fits) => fits[2]["estimate:x"] - 0.3);
  expect(bias.value).toBeCloseTo(mean(errors), 12);
  expect(rmse.value ** 2).toBeCloseTo(mean(errors.map((error) => error ** 2)), 12);
  agrees(coverage, (fits, r) => Math.abs(errors[r]) < 1.6448536 * fits[2]["se:x"]);
  const { width, shares } = condition.tests[1].distribution;
  expect(shares[2]).toBe(mean(replicates.map((fits) => Math.floor(fits[2].chisq / width) === 2)));
});

test("between two nested paths, selection takes the step with the better evidence", async () => {
  const study = {
    replicates: 100,
    design: { units: { person: 30 }, covariates: { a: { distribution: "normal" }, b: { distribution: "normal" } } },
    truth: { formula: "y ~ a + b", fixed: { "(Intercept)": 0, a: 0.3, b: 0.3 }, sigma: 1 },
    models: ["y ~ 1", "y ~ a", "y ~ b + I(b^2)"],
  };
  const { plan, result } = await runWithRows(study);
  const choices = Array.from({ length: 100 }, (_, r) => {
    const { data } = replicateData(plan, 1, r + 1);
    const ps = [0.05, ...[1, 2].map((m) => compare(data, [study.models[0], study.models[m]]).tests[0].f.p)];
    return ps.indexOf(Math.min(...ps));
  });
  const shares = [0, 1, 2].map((m) => mean(choices.map((choice) => choice === m)));
  expect(result.conditions[0].models.map(({ forward }) => forward.rate)).toEqual(shares);
  expect(result.conditions[0].tests[1]).toMatchObject({ nested: false, chisq: null });
});

test("replicates whose rows cannot identify a model are counted apart", async () => {
  const { rows, result } = await runWithRows({
    replicates: 400,
    design: { units: { person: 8 }, covariates: { x: { distribution: "binary", probability: 0.1, redraw: true } } },
    truth: { formula: "y ~ x", fixed: { "(Intercept)": 0, x: 100 }, sigma: 1 },
    models: ["y ~ 1", "y ~ x"],
  });
  const [{ replicates, failed, tests }] = result.conditions;
  expect(replicates).toBe(400);
  expect(Math.abs(failed / 400 - 0.9 ** 8)).toBeLessThan(0.1);
  expect(rows.filter((row) => row.failed && Number.isNaN(row.deviance))).toHaveLength(2 * failed);
  expect(tests[0].f.rate).toBe(1);
  expect(result.notes.map(({ code }) => code)).toEqual(["failed-replicates"]);
});

test("a coefficient has a true value only where the truth gives it one", async () => {
  const models = ["y ~ x + person", "y ~ poly(x, 2)", "y ~ 0 + x"];
  const [condition] = (await simulate(slopeStudy({ models }), { workers: 1 })).conditions;
  const truths = condition.models.map(({ coefficients }) => coefficients.map(({ truth }) => truth));
  expect(truths).toEqual([[5, 0.3, 0], [null, null, null], [null]]);
});
