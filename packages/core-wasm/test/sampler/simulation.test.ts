import { describe, expect, test } from "vitest";
import { measureReplicates, naturalEffects, runChain, summarizeDraws } from "../../src/index.ts";
import { blockOf, regressionOf } from "./blocks.ts";

const DRAWS = 400;
const ROWS = 50;
const logistic = (eta) => 1 / (1 + Math.exp(-eta));
const repeated = (values) => Float64Array.from(values.flatMap((value) => Array(DRAWS).fill(value)));

/** One participant's equation, with the same parameters at every draw and within columns of ones. */
function fixed(family, intercept, paths, auxiliary = [], slopes = []) {
  const columns = [intercept, ...paths].map(() => new Float64Array(ROWS).fill(1));
  const outcome = new Float64Array(ROWS).map((_, row) =>
    family === "ordinal" ? row % (1 + auxiliary.length) : /bin|poi/.test(family) ? row % 2 : 0.5,
  );
  const places = slopes.map((slope) => 1 + slope);
  return {
    regression: regressionOf(family, outcome, columns, new Int32Array(ROWS), places, 1 + auxiliary.length),
    draws: DRAWS,
    parameters: repeated([intercept, ...paths, ...auxiliary]),
    effects: new Float32Array(DRAWS * (1 + slopes.length)),
  };
}

/** The natural effects of x from 0 to 1, with every mediator's mean at 0. */
function effectsOf(equations, sources, covariance = []) {
  const zero = Float64Array.of(0);
  const covariances = Float64Array.from(Array(DRAWS).fill(covariance).flat());
  const intervention = {
    sources,
    low: zero,
    high: Float64Array.of(1),
    means: equations.slice(1).map(() => zero),
    covariances,
    pairs: 64,
  };
  const { indirect, direct } = naturalEffects(equations, intervention, [1, 0, 0]);
  return { indirect: summarizeDraws(indirect, 0.95), direct: summarizeDraws(direct, 0.95) };
}

describe("natural effects match closed forms", () => {
  const [alpha, a, b, c] = [0.3, 0.5, 0.15, 0.2];
  // E[exp(bm)] for a mediator whose linear predictor is η.
  const generating = {
    gaussian: [[1.5], (eta) => Math.exp(b * eta + 0.5 * (1.5 * b) ** 2)],
    gamma: [[4], (eta) => (1 - (b * Math.exp(eta)) / 4) ** -4],
    binomial: [[], (eta) => 1 + logistic(eta) * Math.expm1(b)],
    poisson: [[], (eta) => Math.exp(Math.exp(eta) * Math.expm1(b))],
    "negative-binomial": [[1 / 5], (eta) => (1 - (Math.exp(eta) * Math.expm1(b)) / 5) ** -5],
  };
  test.each(Object.entries(generating))("a %s mediator and a Poisson outcome", (family, [auxiliary, expectation]) => {
    const { indirect, direct } = effectsOf(
      [fixed(family, alpha, [a], auxiliary), fixed("poisson", 1, [b, c])],
      [-1, 0, -1, 1, 0],
    );
    const want = Math.exp(1 + c) * (expectation(alpha + a) - expectation(alpha));
    expect(indirect.mean / want).toBeCloseTo(1, 2);
    expect(indirect.sd / want).toBeLessThan(0.1);
    expect(direct.mean / (Math.E * Math.expm1(c) * expectation(alpha))).toBeCloseTo(1, 2);
  });

  test("a lognormal mediator and a Gaussian outcome, with no simulation error", () => {
    const { indirect } = effectsOf(
      [fixed("lognormal", alpha, [a], [0.8]), fixed("gaussian", 1, [b, c], [1])],
      [-1, 0, -1, 1, 0],
    );
    expect(indirect.mean).toBeCloseTo(b * Math.exp(alpha + 0.32) * Math.expm1(a), 12);
    expect(indirect.sd).toBeLessThan(1e-12);
  });

  test("a Bernoulli mediator and an ordinal outcome", () => {
    const category = (eta) => logistic(eta + 1) + logistic(eta - 1);
    const { indirect } = effectsOf(
      [fixed("binomial", alpha, [a]), fixed("ordinal", 0, [2, c], [-1, 1])],
      [-1, 0, -1, 1, 0],
    );
    const want = (logistic(alpha + a) - logistic(alpha)) * (category(2 + c) - category(c));
    expect(indirect.mean / want).toBeCloseTo(1, 2);
  });

  test("a linear serial model with correlated slopes on a₁ and b₂", () => {
    const equations = [
      fixed("gaussian", 0, [0.5], [1], [0]),
      fixed("gaussian", 0, [0.2, 0.7], [1]),
      fixed("gaussian", 0, [0.3, 0.4, c], [1], [1]),
    ];
    const { indirect, direct } = effectsOf(equations, [-1, 0, 0, -1, 0, 1, -1, 1, 2, 0, 2], [0.25, 0.1, 0.1, 0.16]);
    expect(indirect.mean).toBeCloseTo(0.5 * 0.3 + 0.2 * 0.4 + 0.7 * (0.5 * 0.4 + 0.1), 12);
    expect(direct.mean).toBeCloseTo(c, 12);
  });
});

const [ETA, MU, P] = [0.4, Math.exp(0.4), logistic(0.4)];
test.each([
  ["gaussian", [2], ETA, 4],
  ["lognormal", [0.3], MU * Math.exp(0.045), MU ** 2 * Math.exp(0.09) * Math.expm1(0.09)],
  ["gamma", [3], MU, MU ** 2 / 3],
  ["beta", [6], P, (P * (1 - P)) / 7],
  ["binomial", [], P, P * (1 - P)],
  ["poisson", [], MU, MU],
  ["negative-binomial", [1 / 2], MU, MU + MU ** 2 / 2],
  ["ordinal", [0], P, P * (1 - P)],
])("%s replicates have the family's mean and variance", (family, auxiliary, mean, variance) => {
  const values = measureReplicates(fixed(family, 0.1, [0.3], auxiliary), [1, 0, 0], (response) => [...response]).flat();
  const got = summarizeDraws(values, 0.95);
  expect(Math.abs(got.mean - mean) / Math.sqrt(variance)).toBeLessThan(0.025);
  expect(Math.abs(got.sd ** 2 / variance - 1)).toBeLessThan(0.06);
});

test("a chain without the likelihood draws from the stated priors", () => {
  const draws = 20_000;
  const { regressions, correlations } = runChain(blockOf([["gamma", [0, 1]]], 2), {
    stream: [1, 0, 0],
    warmup: 300,
    draws,
    thinning: 1,
    acceptance: 0.9,
    priorOnly: true,
  });
  const column = (values, c) => summarizeDraws(values.subarray(c * draws, (c + 1) * draws), 0.95);
  const [intercept, shape, sd] = [0, 5, 7].map((c) => column(regressions[0].parameters, c));
  expect(intercept.sd / 9).toBeCloseTo(1, 1);
  expect(shape.mean / 2).toBeCloseTo(1, 1);
  expect(sd.mean / (0.8 * Math.sqrt(2 / Math.PI))).toBeCloseTo(1, 1);
  expect(column(regressions[0].effects, 1).sd / 0.8).toBeCloseTo(1, 1);
  // Under LKJ(η) with two variables, the correlation has the variance 1/(2η + 1).
  expect(column(correlations, 0).sd ** 2 * 5).toBeCloseTo(1, 1);
});
