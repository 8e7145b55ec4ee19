import { describe, expect, test } from "vitest";
import { fit, means, summarize, terms } from "../../src/index.ts";
import { expectClose } from "../inference/reference.ts";
import reference from "./fixtures/r.json";

const { data } = reference;

/** Estimates are judged in standard errors, since some are near 0. */
function expectCoefficients(actual, expected) {
  for (const [j, { estimate, ...rest }] of expected.entries()) {
    expect.soft(Math.abs(actual[j].estimate - estimate)).toBeLessThan(1e-3 * rest.se);
    expectClose(actual[j], rest, 1e-3);
  }
}

test.each(reference.mmrm)("as mmrm: $formula", ({ formula, deviance, coefficients, covariance }) => {
  const summary = summarize(fit(data, formula), { profile: false });
  expect(summary).toMatchObject({ converged: true, reml: true, notes: [] });
  expect(summary.deviance).toBeCloseTo(deviance, 5);
  expectCoefficients(summary.coefficients, coefficients);
  const { sd, correlation } = summary.residual.byTime.fitted;
  expectClose(
    correlation.map((row, i) => row.map((r, j) => r * sd[i] * sd[j])),
    covariance,
    1e-3,
  );
});

test.each(reference.nlme)("as nlme: $formula", ({ formula, reml, weights, deviance, coefficients }) => {
  const model = fit(data, formula, { reml, weights: weights ?? undefined });
  expect(model.converged).toBe(true);
  expect(model.deviance).toBeCloseTo(deviance, 4);
  expectCoefficients(model.coefficients, coefficients);
});

test.each(reference.structured)("as lme4 or glmmTMB: $formula", ({ formula, family, deviance, parameters }) => {
  const model = fit(data, formula, { family, reml: false, quadrature: 1 });
  expect(model).toMatchObject({ converged: true, parameters });
  expect(model.deviance).toBeCloseTo(deviance, 3);
});

describe("Kenward-Roger, as mmrm's linear form", () => {
  const model = fit(data, "y ~ x + arm * visit; residual ~ us(visit | id)");
  const { se, last, interaction } = reference.kenwardRoger;
  const df = "kenward-roger";
  test("coefficients", () =>
    expectClose(
      summarize(model, { df, profile: false }).coefficients.map((own) => own.se),
      se,
      1e-4,
    ));
  test("a term", () => expectClose(terms(model, { df }).terms.at(-1), interaction, 1e-3));
  test("the last visit's effect", () => {
    const { estimate, ...rest } = means(model, { of: "arm", by: "visit", df }).contrasts.at(-1);
    expectClose({ ...rest, estimate: Math.abs(estimate) }, { ...last, estimate: Math.abs(last.estimate) }, 1e-3);
  });
});

test("cluster-robust standard errors take a residual part's blocks as the clusters", () => {
  const summary = summarize(fit(data, "y ~ x + arm * visit; residual ~ ar1(visit | id)"), {
    df: "cr2",
    profile: false,
  });
  expect(summary.clusters).toEqual({ name: "id", count: 48 });
  expectClose(
    summary.coefficients.map(({ se }) => se),
    reference.robust.se,
    1e-3,
  );
});

test("the profile interval of ρ is where gls's deviance has risen by 3.84", () => {
  const { rho, lower, upper } = reference.serial;
  const { residual } = summarize(fit(data, "y ~ x + arm; residual ~ ar1(week | id)", { reml: false }));
  expectClose(residual.correlations, [{ estimate: rho, interval: { lower, upper } }], 1e-4);
});
