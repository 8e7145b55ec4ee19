import { describe, expect, test } from "vitest";
import { bayes } from "../../src/index.ts";
import stan from "./fixtures/stan.json";
import { byParameter, clustered, codes, quickly } from "./support.ts";

const quartiles = (values) =>
  [1, 2, 3].map((k) => values.toSorted((a, b) => a - b)[Math.floor((k * values.length) / 4)]);

test.each([
  ["binomial", "cbind(hits, trials - hits) ~ x + (1 + x | g) + (1 | h)", { family: "binomial" }],
  ["counts", "visits ~ x + offset(log(exposure)) + (1 | g); zero ~ w", { family: "negative-binomial" }],
  ["ordinal", "rating ~ x + (1 | g)", { family: "ordinal:probit" }],
  ["hurdle", "cost ~ x + (1 | g); hurdle ~ w", { family: "gamma" }],
  ["beta", "share ~ x + (1 | g)", { family: "beta", prior: { x: "student-t(2, 0, 0.05)" } }],
])("the %s model has CmdStan's posterior and loo's elpd", async (name, formula, options) => {
  const [fit] = (await bayes(stan.data, formula, { ...options, draws: 2500, workers: 1, keepDraws: true })).models;
  const { parameters, elpd } = stan[name];
  expect(fit.draws.map((each) => each.name).sort()).toEqual(Object.keys(parameters).sort());
  for (const { name: parameter, values } of fit.draws) {
    const want = parameters[parameter];
    // Each side's quartile has a Monte Carlo error of about 0.02 interquartile ranges.
    for (const [k, got] of quartiles(values).entries())
      expect(Math.abs(got - want[k]) / (want[2] - want[0]), parameter).toBeLessThan(0.12);
  }
  expect(Math.abs(fit.loo.elpd - elpd)).toBeLessThan(0.7);
});

test("a weighted regression with a known σ has the conjugate posterior", async () => {
  const { x, y } = clustered(4, 5, 0);
  const w = x.map((_, row) => 1 + (row % 3));
  const prior = { x: "normal(2, 0.2)", sigma: "gamma(1e6, 5e5)" };
  const [fit] = (await bayes({ x, y, w }, "y ~ 0 + x", { weights: "w", prior, workers: 1 })).models;
  const total = (values) => values.reduce((sum, value, row) => sum + (w[row] * x[row] * value) / 4, 0);
  const precision = 25 + total(x);
  const [{ mean, sd }] = fit.coefficients;
  expect(Math.abs(mean - (50 + total(y)) / precision) / sd).toBeLessThan(0.06);
  expect(sd * Math.sqrt(precision)).toBeCloseTo(1, 1);
});

describe.each([
  ["y", "gaussian"],
  ["b", "binomial"],
])("the %s model (%s) passes the gate by default", (outcome, family) => {
  test.each([
    ["5 clusters", clustered(5, 10)],
    ["a true SD of zero", clustered(20, 6, 0)],
  ])("with %s", async (_, data) => {
    const [fit] = (await bayes(data, `${outcome} ~ x + (1 + x | g)`, { family, workers: 1 })).models;
    expect(fit.convergence).toMatchObject({ passed: true, divergences: 0 });
  });
});

describe("the priors", () => {
  const data = clustered(8, 8);

  test("depend on no unit or origin, in an interaction, a square or a correlated slope", async () => {
    const formula = "y ~ x * z + I(x^2) + (1 + x | g)";
    const moved = {
      ...data,
      x: data.x.map((value) => 2000 + 10 * value),
      y: data.y.map((value) => 1e6 + 1000 * value),
    };
    const [[one], [other]] = await Promise.all(
      [data, moved].map(async (each) => (await quickly(each, formula, { draws: 1000 })).models),
    );
    const [want, got] = [one, other].map(byParameter);
    for (const [name, unit] of Object.entries({ "x:z": 100, "I(x^2)": 10, "sd(x|g)": 100, sigma: 1000 }))
      expect(Math.abs(got[name].mean / unit - want[name].mean) / want[name].sd, name).toBeLessThan(0.12);
    expect(Math.abs(other.loo.elpd + 64 * Math.log(1000) - one.loo.elpd)).toBeLessThan(0.6);
  });

  test("are sampled as they are stated, also for a coefficient inside an interaction", async () => {
    const shifted = { ...data, z: data.z.map((value) => value + 5) };
    const prior = { x: "student-t(3, 1, 2)", "sd(1|g)": "half-cauchy(2)", sigma: "exponential(4)" };
    const result = await quickly(shifted, "y ~ x * z + (1 | g)", { prior, priorOnly: true, draws: 10_000, level: 0.5 });
    const got = byParameter(result.models[0]);
    // The upper quartile of t with 3 degrees of freedom is 0.7649.
    expect([got.x.lower, got.x.upper]).toEqual([-1, 1].map((sign) => expect.closeTo(1 + sign * 2 * 0.7649, 0.7)));
    expect(got["sd(1|g)"].median / 2).toBeCloseTo(1, 1);
    expect(got.sigma.mean * 4).toBeCloseTo(1, 1);
    expect(result.models[0].loo).toBeNull();
    expect(result.models[0].checks[0].statistics[0]).not.toHaveProperty("posterior");
  });

  test("of thresholds can be freed of the data", async () => {
    const options = { family: "ordinal", prior: { thresholds: "normal(1, 2)" }, priorOnly: true, draws: 10_000 };
    const [{ thresholds }] = (await quickly({ y: [1, 2, 3, 3] }, "y ~ 1", options)).models;
    // The greater of two standard normal draws has the mean 1/√π.
    expect(thresholds.map(({ mean }) => mean)).toEqual(
      [-1, 1].map((sign) => expect.closeTo(1 + (2 * sign) / Math.sqrt(Math.PI), 1)),
    );
  });

  test("are noted where they rule the data out", async () => {
    expect(codes(await quickly(data, "y ~ x", { prior: { "(Intercept)": "normal(50, 0.1)" } }))).toContain(
      "prior-conflict",
    );
  });
});

test("weights that count rows give the result of those rows", async () => {
  const [x, k, times] = [
    [0, 0, 1, 1],
    [1, 3, 2, 6],
    [3, 1, 2, 4],
  ];
  const repeated = (values) => values.flatMap((value, row) => Array(times[row]).fill(value));
  const [weighted] = (await quickly({ x, k, times }, "k ~ x", { family: "poisson", weights: "times" })).models;
  const [plain] = (await quickly({ x: repeated(x), k: repeated(k) }, "k ~ x", { family: "poisson" })).models;
  expect([weighted.coefficients, weighted.loo.elpd, weighted.checks]).toEqual([
    plain.coefficients,
    plain.loo.elpd,
    plain.checks,
  ]);
});

test("a seed gives the same result on any number of workers", async () => {
  const [one, three] = await Promise.all(
    [1, 3].map((workers) => quickly(clustered(6, 5), "b ~ x + (1 | g)", { family: "binomial", workers })),
  );
  expect(three).toEqual(one);
});
