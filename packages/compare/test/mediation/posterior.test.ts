import { expect, test } from "vitest";
import { mediate, simulateMediation } from "../../src/index.ts";
import serial from "./fixtures/serial.json";
import { COLUMNS, codes, quickly, rowsOf } from "./support.ts";

const byName = ({ parameters, effects }) => ({
  ...Object.fromEntries(parameters.map((each) => [each.name, each])),
  ...Object.fromEntries(Object.entries(effects).filter(([, estimate]) => estimate)),
});

test("a serial, moderated model with correlated slopes has CmdStan's posterior and loo's elpd", async () => {
  const options = {
    mediator: "m1,m2",
    slopes: "a1,d,b2",
    moderator: "w",
    moderates: "a1",
    at: [7],
    priors: "unit",
    draws: 2000,
  };
  const [fit] = (await mediate(serial.data, { ...COLUMNS, ...options, workers: 1 })).models;
  const got = { ...byName(fit), indirectAt7: fit.conditional[0].effects.indirectWithin };
  for (const [name, { mean, sd }] of Object.entries(serial.posterior)) {
    expect(Math.abs(got[name].mean - mean) / sd, name).toBeLessThan(0.07);
    expect(Math.abs(got[name].sd / sd - 1), name).toBeLessThan(0.06);
  }
  expect(Math.abs(fit.loo.elpd - serial.elpd)).toBeLessThan(1.5);
  expect(Math.abs(fit.loo.pLoo - serial.pLoo)).toBeLessThan(1.5);
});

test.each([
  ["lognormal", "ordinal"],
  ["gamma", "negative-binomial"],
  ["beta", "bernoulli"],
  ["poisson", "gaussian"],
  ["bernoulli", "poisson"],
])(
  "the simulator's parameters are recovered with a %s mediator and a %s outcome",
  async (mediatorFamily, outcomeFamily) => {
    const families = { mediatorFamily, outcomeFamily };
    const { data, truth } = simulateMediation({
      ...families,
      participants: 30,
      trials: 14,
      parameters: { bWithin: 0.2, sdA: 0.2 },
    });
    const [fit] = (await quickly(data, { ...families, slopes: "a" })).models;
    for (const [name, { mean, sd }] of Object.entries(byName(fit)))
      expect(Math.abs(mean - truth[name]) / sd, name).toBeLessThan(3.5);
    expect(fit.scale).toBe("link");
    expect(fit.natural.total.mean).toBeCloseTo(fit.natural.indirect.mean + fit.natural.direct.mean, 10);
  },
);

test("the default priors leave every conclusion free of units", async () => {
  const rows = rowsOf({ participants: 20 });
  const rescaled = rows.map((row) => ({ ...row, x: row.x / 50 + 3, m: 1000 * row.m + 2e5, y: 7 * row.y - 1 }));
  const [one, other] = await Promise.all(
    [rows, rescaled].map(async (data) => (await quickly(data, { slopes: "a,b", draws: 1000 })).models[0]),
  );
  const [want, got] = [one, other].map(({ effects }) => effects.indirectWithin);
  expect(Math.abs(got.mean / 350 - want.mean) / want.sd).toBeLessThan(0.1);
  expect(got.sd / 350 / want.sd).toBeCloseTo(1, 1);
  expect(Math.abs(other.loo.elpd + rows.length * Math.log(7000) - one.loo.elpd)).toBeLessThan(1);
});

test("the default priors let a negative binomial reach the Poisson limit", async () => {
  const rows = rowsOf({ participants: 20, trials: 10, outcomeFamily: "poisson", parameters: { interceptY: 3 } });
  const candidates = ["poisson", "negative-binomial"].map((name) => ({ name, outcomeFamily: name }));
  const { models, comparison } = await quickly(rows, { candidates, draws: 400 });
  expect(byName(models[1]).shapeY.median).toBeGreaterThan(100);
  expect(Math.min(...comparison.models.map(({ elpdDiff }) => elpdDiff))).toBeGreaterThan(-2.5);
});

test("a user's priors replace the defaults, and unit priors in the wrong units are flagged", async () => {
  const prior = { aWithin: "Normal(2, 0.001)", sdY: "gamma(10000, 5000)", correlations: "lkj(500)" };
  const [fit] = (await quickly(rowsOf(), { slopes: "a,b", prior })).models;
  expect(fit.effects.aWithin.mean).toBeCloseTo(2, 2);
  expect(byName(fit).sdY.mean).toBeCloseTo(2, 1);
  expect(byName(fit).corAB.sd).toBeLessThan(0.05);
  expect(fit.priors).toContainEqual({ parameter: "aWithin", prior: "normal(2, 0.001)" });
  const slow = rowsOf().map((row) => ({ ...row, m: 600 + 100 * row.m }));
  expect(codes(await quickly(slow, { priors: "unit" }))).toContain("prior-conflict");
});

test("covariates enter the equations that they are named for", async () => {
  const rows = rowsOf({ participants: 12, trials: 12 }).map((row, i) => {
    const hand = ["both", "left", "right"][i % 3];
    return { ...row, hand, twice: 2 * row.w, m: row.m + 3 * row.w, y: row.y + (hand === "right" ? 5 : 0) };
  });
  const result = await quickly(rows, { mediatorCovariates: "w,twice", outcomeCovariates: ["hand"] });
  const covariates = result.models[0].parameters.filter(({ name }) => name.includes("."));
  expect(covariates.map(({ name, mean }) => [name, Math.round(mean) || 0])).toEqual([
    ["M.w", 3],
    ["Y.hand[left]", 0],
    ["Y.hand[right]", 5],
  ]);
  expect(result.notes).toContainEqual({ code: "aliased", message: expect.stringContaining("M.twice") });
});

test("well-measured participants get their own least-squares paths", async () => {
  const rows = rowsOf({ participants: 6, trials: 200, parameters: { sdA: 1, sigmaM: 0.1 } }).toReversed();
  const [fit] = (await quickly(rows, { slopes: "a" })).models;
  for (const { participant, trials, effects } of fit.participants) {
    const own = rows.filter((row) => String(row.participant) === participant);
    const centre = own.reduce((sum, { x }) => sum + x, 0) / trials;
    const moment = (column) => own.reduce((sum, row) => sum + (row.x - centre) * row[column], 0);
    expect(effects.aWithin.mean).toBeCloseTo(moment("m") / moment("x"), 2);
    expect(effects.indirectWithin.mean).toBeCloseTo(effects.aWithin.mean * fit.effects.bWithin.mean, 2);
  }
});

test("in a linear model, the natural effects of a contrast are the paths times its length", async () => {
  const rows = rowsOf({ participants: 40, trials: 40, parameters: { sdA: 0.3, sdB: 0.3, corAB: 0.8 } });
  const [{ natural, effects }] = (await quickly(rows, { slopes: "a,b", contrast: [1, 4] })).models;
  expect(natural.indirect.mean).toBeCloseTo(3 * effects.indirectWithin.mean, 10);
  expect(natural.indirect.sd).toBeCloseTo(3 * effects.indirectWithin.sd, 10);
  expect(natural.direct.mean).toBeCloseTo(3 * effects.directWithin.mean, 10);
});

test("the predictive checks see too many zeros under a Poisson, and not under a negative binomial", async () => {
  const rows = rowsOf({
    participants: 20,
    trials: 20,
    outcomeFamily: "negative-binomial",
    parameters: { interceptY: 1, shapeY: 0.5 },
  });
  const { models, notes } = await quickly(rows, {
    candidates: ["poisson", "negative-binomial"].map((name) => ({ name, outcomeFamily: name })),
  });
  const [poisson, flexible] = models.map(({ checks }) =>
    checks[1].statistics.find(({ statistic }) => statistic === "zeros"),
  );
  expect(poisson.observed).toBe(rows.filter(({ y }) => y === 0).length / rows.length);
  expect(poisson.posterior.p).toBe(0);
  expect(Math.abs(flexible.posterior.p - 0.5)).toBeLessThan(0.45);
  expect(notes.filter(({ code }) => code === "predictive-misfit")).toEqual([
    { code: "predictive-misfit", message: expect.stringMatching(/^poisson .*zeros of y/) },
  ]);
});
