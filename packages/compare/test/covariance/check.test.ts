import { expect, test } from "vitest";
import { seriesData } from "../../../../bench/support/trials.mjs";
import { check, checkDocument, fit, render } from "../../src/index.ts";
import { rowValues } from "../../src/inference/check/residuals.ts";
import reference from "./fixtures/r.json";

const series = seriesData(25, 10);

test("the checks see nlme's normalised residuals", () => {
  const model = fit(reference.data, "y ~ x + arm; residual ~ ar1(week | id)", { reml: false });
  for (const [row, residual] of rowValues(model, 1).pearson.entries())
    expect(residual / model.sigma).toBeCloseTo(reference.serial.whitened[row], 4);
});

test("serial correlation is found along a predictor that looks like time, and its cure cures", async () => {
  const formula = "y ~ x + time + (1 | id)";
  const checks = check(fit(series, formula));
  const { p, cure, correlation, expected } = checks.serialCorrelation;
  expect(p).toBeLessThan(0.02);
  expect(expected).toBeLessThan(0);
  expect(correlation).toBeGreaterThan(0.15);
  expect(cure).toBe("; residual ~ ar1(time | id)");
  expect(await render(checkDocument(checks), "markdown")).toContain(cure);
  expect(check(fit(series, formula + cure)).serialCorrelation.p).toBeGreaterThan(0.05);
});

test("a covariate is not taken for time, but a series can be named", () => {
  expect(check(fit(series, "y ~ x + (1 | id)")).serialCorrelation).toBeNull();
  const one = seriesData(1, 150, { uneven: true });
  const { serialCorrelation } = check(fit(one, "y ~ x", { series: "time | 1" }));
  expect(serialCorrelation).toMatchObject({ p: 2 / 201, cure: "; residual ~ car1(time | 1)" });
  expect(() => check(fit(series, "y ~ x", { series: "time | 1" }))).toThrow(/one row at each time/);
});

test("unequal variances name their predictor, and its cure cures", () => {
  const data = { ...series, y: series.time.map((time, row) => Math.sin(row * row) * Math.exp(0.2 * time)) };
  expect(check(fit(data, "y ~ x + time")).equalVariance).toMatchObject({ predictor: "time", p: expect.closeTo(0, 4) });
  expect(check(fit(data, "y ~ x + time; sigma ~ time")).equalVariance.p).toBeGreaterThan(0.05);
});
