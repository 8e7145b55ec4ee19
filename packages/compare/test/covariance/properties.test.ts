import { withLinearModel } from "@ockham/core-wasm";
import { expect, test } from "vitest";
import { trialData } from "../../../../bench/support/trials.mjs";
import { contributions } from "../../src/fit/contributions.ts";
import { fit, listPredictions, predict, render, summarize, summaryDocument } from "../../src/index.ts";
import { sumOf } from "../../src/sums.ts";
import { denseCovariance, denseDeviance } from "./dense.ts";
import reference from "./fixtures/r.json";

const data = { ...reference.data, region: reference.data.id.map((id) => id % 5) };
const reversed = Object.fromEntries(Object.entries(data).map(([name, values]) => [name, values.toReversed()]));

const parts = ["cs", "ar1", "car1", "toep", "us"].map((structure) => `; residual ~ ${structure}(week | id)`);
const cases = [
  ...parts.flatMap((part) => [
    part,
    ` + (1 | site) + (1 | region)${part}; sigma ~ arm + x`,
    ` + (1 + x | site)${part}`,
  ]),
  " + (1 | id); residual ~ car1(day | id)",
  " + (1 | id) + (1 | region); sigma ~ visit",
  " + ar1(0 + visit | site); sigma ~ arm",
  " + cs(0 + visit | site, hom = TRUE)",
  " + ar1(0 + visit | site, hom = FALSE)",
].map((rest, k) => ({
  formula: `y ~ x + arm${rest}`,
  options: { reml: k % 2 === 0, weights: k % 4 === 1 ? "w" : undefined },
}));

test.each(cases)(
  "$formula is at an optimum of the dense likelihood, in any order of rows",
  async ({ formula, options }) => {
    const model = fit(data, formula, options);
    expect(model.converged).toBe(true);
    const time = formula.includes("day") ? data.day : data.week;
    expect(denseDeviance(model, denseCovariance(model, data, time))).toBeCloseTo(model.deviance, 7);
    expect(fit(reversed, formula, options).deviance).toBeCloseTo(model.deviance, 6);
    // A wrong gradient would have stopped the search where a small move still helps.
    withLinearModel(model.design, model.reml, (handle) => {
      const at = model.whitenedCovariances;
      for (const [k, value] of at.entries()) {
        if (k < at.length - (model.residual ? model.residual.correlations.length + model.residual.logSd.length - 1 : 0))
          continue;
        for (const step of [-1e-3, 1e-3])
          expect(handle.evaluate(at.with(k, value + step))).toBeGreaterThan(model.deviance - 1e-8);
      }
    });

    const summary = summarize(model, { profile: true, df: "kenward-roger" });
    const { residual, random } = summary;
    const estimates = [...(residual?.correlations ?? []), ...(residual?.sds ?? [])];
    for (const { sd, sdInterval } of random)
      estimates.push(...sd.map((estimate, i) => ({ estimate, interval: sdInterval[i] })));
    for (const { estimate, interval } of estimates) {
      expect.soft(interval.lower).toBeLessThanOrEqual(estimate + 1e-9);
      expect.soft(interval.upper).toBeGreaterThan(estimate);
    }
    expect(JSON.parse(JSON.stringify(summary))).toEqual(summary);
    expect(await render(summaryDocument(summary), "text")).not.toMatch(/NaN|undefined|null/);
  },
);

test("a random intercept and a positive cs give the same tests", () => {
  const [mixed, marginal] = [" + (1 | id)", "; residual ~ cs(1 | id)"].map((rest) =>
    summarize(fit(data, `y ~ x + arm${rest}`)),
  );
  for (const [j, { se, df }] of mixed.coefficients.entries()) {
    expect(marginal.coefficients[j].se).toBeCloseTo(se, 6);
    expect(marginal.coefficients[j].df / df).toBeCloseTo(1, 4);
  }
  expect(marginal.residual.correlations[0].estimate).toBeCloseTo(mixed.icc.adjusted, 5);
});

test("an SD for each group gives Welch's test", () => {
  const groups = ["control", "drug"].map((arm) => data.y.filter((_, row) => data.arm[row] === arm));
  const shares = groups.map((y) => {
    const mean = y.reduce((sum, value) => sum + value) / y.length;
    return y.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (y.length - 1) / y.length;
  });
  const { se, df } = summarize(fit(data, "y ~ arm; sigma ~ arm")).coefficients[1];
  expect(se ** 2).toBeCloseTo(shares[0] + shares[1], 7);
  expect(df).toBeCloseTo(
    se ** 4 / (shares[0] ** 2 / (groups[0].length - 1) + shares[1] ** 2 / (groups[1].length - 1)),
    2,
  );
});

test("a new outcome's interval, and a lognormal mean, take the row's own SD", () => {
  const rows = { visit: ["V4", "V1"] };
  const model = fit(data, "y ~ 1; residual ~ us(visit | id)");
  const { sds } = summarize(model).residual;
  const { predictions } = listPredictions(model, rows, { interval: "prediction" });
  for (const [k, sd] of [sds[3].estimate, sds[0].estimate].entries()) {
    const reach = (predictions[k].upper - predictions[k].predicted) / Math.hypot(sd, model.coefficients[0].se);
    expect(reach).toBeCloseTo(2.01, 1);
  }
  const logged = fit({ ...data, y: data.y.map(Math.exp) }, "y ~ 1; residual ~ us(visit | id)", { family: "lognormal" });
  expect(Math.log(predict(logged, rows)[0])).toBeCloseTo(model.coefficients[0].estimate + sds[3].estimate ** 2 / 2, 4);
});

test("one long series is fitted in a few passes", () => {
  const n = 20_000;
  let error = 0;
  const y = Array.from({ length: n }, (_, i) => (error = 0.6 * error + Math.sin(i * i)));
  for (const structure of ["ar1", "car1"]) {
    const model = fit({ y, t: [...y.keys()] }, `y ~ 1; residual ~ ${structure}(t | 1)`);
    expect(model.residual.correlations[0].estimate).toBeCloseTo(0.6, 1);
    expect(model.evaluations).toBeLessThan(10);
  }
});

test.each([
  ["y ~ x; residual ~ ar1(week | site)", /site \d+ has more than one row at week/],
  ["y ~ x; residual ~ ar1(week | 1)", /not one series/],
  ["y ~ x; residual ~ ar1(day | id)", /Use car1\(\)/],
  ["y ~ x; residual ~ ar1(phase | id)", /--levels phase=/],
  ["y ~ x; residual ~ us(split | id)", /at both split 4 and 5/],
  ["y ~ x + (1 | week); residual ~ ar1(week | id)", /week varies within id/],
  ["y ~ x + (1 | id); residual ~ us(week | id)", /cannot be told apart/],
  ["y ~ x + us(visit | id)", /; residual ~ us\(visit \| id\)/],
  ["y ~ x + ar1(visit | id)", /; residual ~ ar1\(visit \| id\)/],
  ["y ~ x + toeph(visit | id)", /; residual ~ toep\(visit \| id\); sigma ~ factor\(visit\)/],
  ["y ~ x, correlation = corAR1(form = ~ week | id)", /; residual ~ ar1\(week \| id\)/],
  ["y ~ x; sigma ~ varIdent(form = ~ 1 | arm)", /; sigma ~ arm/],
])("%s is refused with its cure", (formula, cure) => {
  const phase = data.week.map((week) => ["pre", "mid", "post", "later"][week - 1]);
  const split = data.week.map((week, row) => (week === 4 ? 4 + (data.id[row] % 2) : week));
  expect(() => fit({ ...data, phase, split }, formula)).toThrow(cure);
});

test("Week 10 comes after Week 2", () => {
  const label = data.week.map((week) => `Week ${[2, 4, 10, 12][week - 1]}`);
  for (const part of [(time) => `; residual ~ ar1(${time} | id)`, (time) => ` + ar1(0 + ${time} | site)`]) {
    const [spelt, plain] = ["label", "visit"].map((time) => fit({ ...data, label }, `y ~ x${part(time)}`).deviance);
    expect(spelt).toBeCloseTo(plain, 6);
  }
});

test("the blocks' contributions sum to the likelihood, and the residual parameters' scores to 0", () => {
  const model = fit(data, "y ~ x; residual ~ ar1(week | id); sigma ~ arm", { reml: false });
  const { logLikelihood, covarianceScores } = contributions(model, model.design.residual.block);
  expect(-2 * sumOf(logLikelihood)).toBeCloseTo(model.deviance, 8);
  expect(covarianceScores.map((scores) => sumOf(scores))).toEqual([expect.closeTo(0, 2), expect.closeTo(0, 2)]);
  for (const scores of covarianceScores) expect(Math.hypot(...scores)).toBeGreaterThan(1);
});

test("AR(1) effects that leave no residual are a boundary, at the fit of AR(1) residuals", () => {
  const trial = trialData(30, 5, { level: 0, rho: 0.8, seed: 5 });
  const smooth = {
    ...trial,
    y: trial.y.map((y, row) => y + (trial.id[row - 1] === trial.id[row] ? trial.y[row - 1] : 0)),
  };
  const [effects, residuals] = [" + ar1(0 + visit | id)", "; residual ~ ar1(visit | id)"].map((rest) =>
    summarize(fit(smooth, `y ~ base${rest}`)),
  );
  expect(effects).toMatchObject({ converged: true, singular: true });
  expect(effects.deviance).toBeCloseTo(residuals.deviance, 3);
  expect(effects.coefficients[1].se).toBeCloseTo(residuals.coefficients[1].se, 4);
});
