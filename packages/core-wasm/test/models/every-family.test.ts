// The generalised fitter on every kind of family, against its own deviance and against plain integration.
import { describe, expect, test } from "vitest";
import { rowDistribution, withGeneralizedModel } from "../../src/index.ts";
import { fixedPart } from "./laplace.ts";
import { syntheticModel } from "./structures.ts";

const ones = { names: ["zero"], blocks: [{ values: null, column: 0 }] };
const KINDS = {
  "binomial, cloglog": [{ family: "binomial", link: "cloglog" }, []],
  "ordinal, probit": [{ family: "ordinal", link: "probit", categories: ["a", "b", "c", "d"] }, [-1, 0.2, 1.4]],
  gamma: [{ family: "gamma" }, [3]],
  beta: [{ family: "beta" }, [8]],
  "negative-binomial-1": [{ family: "negative-binomial-1" }, [1.5]],
  "zero-inflated Poisson": [{ family: "poisson", zero: { kind: "zero", matrix: ones } }, [-1]],
  "negative-binomial hurdle": [{ family: "negative-binomial", zero: { kind: "hurdle", matrix: ones } }, [0.4, -1]],
};

function drawnModel(structure, kind, seed = 4, n = 150) {
  const [family, parameters] = KINDS[kind];
  const model = { ...syntheticModel(structure, seed, n), ...family, weights: null };
  const predictor = model.outcome.map((latent) => 0.5 * (latent - 5.5));
  return { ...model, outcome: rowDistribution(model, parameters).draws(predictor, seed) };
}

/** Fits with the slope of x held as an offset. */
function devianceAtSlope(model, quadrature, slope, start) {
  const [intercept, { values }] = model.fixed.blocks;
  const held = { ...model, fixed: { names: ["x0"], blocks: [intercept] }, offset: values.map((x) => slope * x) };
  return withGeneralizedModel(held, { quadrature }, (handle) => {
    handle.search({ start, whitened: true, screen: false });
    return handle.deviance();
  });
}

const RULES = [
  ["none", 1],
  ["three nested levels", 1],
  ["crossed", 1],
  ["slope", 3],
  ["slope", 9],
  ["nested intercepts", 2],
  ["nested intercepts", 9],
];

describe.each(Object.keys(KINDS))("%s", (kind) => {
  test.each(RULES)(
    "%s, %i nodes: the profile of a slope is level at its estimate, and bends by its SE",
    (name, nodes) => {
      const model = drawnModel(name, kind);
      const [deviance, slope, se, start] = withGeneralizedModel(model, { quadrature: nodes }, (handle) => {
        expect(handle.search({ screen: false })).toBe("optimal");
        const joint = handle.jointCovariance();
        const variance = joint[Math.sqrt(joint.length) + 1];
        return [handle.deviance(), handle.coefficients()[1], Math.sqrt(variance), handle.covariances(true)];
      });
      const step = 0.03;
      const [below, above] = [-step, step].map((by) => devianceAtSlope(model, nodes, slope + by * se, start));
      expect((above - below) / step).toBeCloseTo(0, 2);
      expect((above + below - 2 * deviance) / (2 * step * step)).toBeCloseTo(1, 2);
    },
  );

  test.each(["slope", "nested intercepts"])("%s: quadrature reaches the integral", (name) => {
    const model = drawnModel(name, kind, 4, 60);
    const sds = [0.5, 0.3];
    const start = Float64Array.from(name === "slope" ? [sds[0] ** 2, 0, 0, sds[1] ** 2] : sds.map((sd) => sd * sd));
    withGeneralizedModel(model, { quadrature: 21 }, (handle) => {
      const deviance = handle.evaluate(start);
      expect(deviance).toBeCloseTo(integrated(model, handle), 4);
    });
  });
});

/** By the trapezoid rule over two standard normal variables, for one term of two effects or two nested intercepts. */
function integrated(model, handle) {
  const step = 0.2;
  const grid = Array.from({ length: 61 }, (_, k) => (k - 30) * step);
  const weightOf = (u) => (step * Math.exp(-0.5 * u * u)) / Math.sqrt(2 * Math.PI);
  const [outer, inner = outer] = model.random;
  const [a, b, , d] = handle.covariances(false);
  const x = outer.columns[1];
  const shift = x
    ? (u, v, i) => (Math.sqrt(a) + (x[i] * b) / Math.sqrt(a)) * u + x[i] * Math.sqrt(d - (b * b) / a) * v
    : (u, v) => Math.sqrt(a) * u + Math.sqrt(b) * v;
  const known = Float64Array.from(fixedPart(model, handle.coefficients()));
  const zero = handle.noExtraZeros() ? null : model.zero;
  const rows = rowDistribution({ ...model, zero }, handle.parameters());
  const parentOf = new Map(Array.from(inner.group.codes, (code, i) => [code, outer.group.codes[i]]));
  const likelihoods = new Array(outer.group.count).fill(0);
  for (const u of grid) {
    const means = new Array(inner.group.count).fill(0);
    for (const v of grid) {
      const logs = means.map(() => 0);
      const predictor = known.map((eta, i) => eta + shift(u, v, i));
      for (const [i, log] of rows.logDensities(model.outcome, predictor).entries()) logs[inner.group.codes[i]] += log;
      for (const [j, log] of logs.entries()) means[j] += weightOf(v) * Math.exp(log);
    }
    const products = likelihoods.map(() => weightOf(u));
    for (const [j, mean] of means.entries()) products[parentOf.get(j)] *= mean;
    for (const [j, product] of products.entries()) likelihoods[j] += product;
  }
  return -2 * likelihoods.reduce((total, likelihood) => total + Math.log(likelihood), 0);
}
