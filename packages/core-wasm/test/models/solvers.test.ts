import fc from "fast-check";
import { expect, test } from "vitest";
import { rowDistribution, withGeneralizedModel, withLinearModel } from "../../src/index.ts";
import { distance, draws } from "./plain.ts";
import { clusters, denseFit, someCovariances, syntheticModel, unwhitened } from "./structures.ts";

/** Workers with a few rows each, who mostly stay near one firm. Each term is a grouping and its number of effects. */
function movingModel({ seed, firms, moves, terms, rows = 8 * firms }) {
  const { normal, uniform, below } = draws(seed);
  const model = syntheticModel("none", seed, rows);
  const workers = Array.from({ length: rows }, () => below(Math.ceil(rows / 3)));
  const firm = workers.map((worker) => (uniform() < moves ? below(firms) : (worker + below(2)) % firms));
  const labels = {
    worker: workers,
    firm,
    region: firm.map((code) => code >> 3),
    year: workers.map(() => below(3)),
    family: workers.map((code) => code >> 1),
    cohort: workers.map((code) => (code >> 1) % 3),
  };
  const columns = [null, ...[1, 2].map(() => Float64Array.from(workers, normal))];
  const random = Object.entries(terms)
    .filter(([, size]) => size > 0)
    .map(([name, size], t) => ({
      group: clusters(labels[name]),
      columns: columns.slice(0, size),
      correlated: t !== 2,
    }));
  for (const { group } of random) {
    const effects = Array.from({ length: group.count }, normal);
    for (let i = 0; i < rows; i++) model.outcome[i] += effects[group.codes[i]];
  }
  return { ...model, random };
}

const effects = (least) => fc.constantFrom(least, least, 1, 2, 3);
const shapes = fc.record({
  seed: fc.integer({ min: 1, max: 1e6 }),
  firms: fc.integer({ min: 5, max: 70 }),
  moves: fc.constantFrom(0, 0.1, 1),
  terms: fc.record({
    worker: fc.constantFrom(1, 2),
    firm: effects(1),
    region: effects(0),
    year: fc.constantFrom(0, 1),
    family: fc.constantFrom(0, 1),
    cohort: fc.constantFrom(0, 1),
  }),
});

const withEach = (model, work) => ["dense", "sparse"].map((solver) => work({ ...model, solver }));

function expectClose([dense, sparse], tolerance) {
  for (const [name, values] of Object.entries(dense)) {
    expect(distance(sparse[name], values), name).toBeLessThan(tolerance * (1 + Math.max(...values.map(Math.abs))));
  }
}

test("both solvers give the same deviance, gradient, estimates and modes, on the boundary too", () => {
  const property = fc.property(shapes, fc.boolean(), fc.constantFrom(0, 1, Infinity, Infinity), (shape, reml, rank) => {
    const model = movingModel(shape);
    const results = withEach(model, (input) =>
      withLinearModel(input, reml, (handle) => ({
        deviance: [handle.evaluate(someCovariances(model, shape.seed, rank).flat(2))],
        ...handle.gradients(),
        coefficients: handle.coefficients(),
        covariance: handle.unscaledCovariance(),
        effects: handle.effects().flatMap(({ modes, variances }) => [...modes, ...variances]),
      })),
    );
    expectClose(results, 1e-9);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([false, true])("both solvers take the same steps to the optimum, with REML %s", (reml) => {
  const model = movingModel({ seed: 2, firms: 60, moves: 0.1, terms: { worker: 1, firm: 2, region: 1 } });
  const [dense, sparse] = withEach(model, (input) =>
    withLinearModel(input, reml, (handle) => [handle.search(), handle.evaluations(), handle.deviance()]),
  );
  expect(sparse).toEqual(["optimal", dense[1], expect.closeTo(dense[2], 8)]);
});

const ones = { names: ["zero"], blocks: [{ values: null, column: 0 }] };

test.each([
  [{ family: "binomial" }, []],
  [{ family: "ordinal", categories: ["a", "b", "c"] }, [-0.5, 0.8]],
  [{ family: "gamma" }, [3]],
  [{ family: "beta" }, [8]],
  [{ family: "poisson", zero: { kind: "zero", matrix: ones } }, [-1]],
  [{ family: "negative-binomial", zero: { kind: "hurdle", matrix: ones } }, [2, -1]],
])("both solvers give the same fit in the family $family", (family, parameters) => {
  const shape = { seed: 4, firms: 40, moves: 0.1, terms: { worker: 1, firm: 1, region: 2 } };
  const model = { ...movingModel(shape), ...family, weights: null };
  const predictor = model.outcome.map((latent) => 0.5 * (latent - 5.5));
  const drawn = { ...model, outcome: rowDistribution(model, parameters).draws(predictor, 1) };
  const results = withEach(drawn, (input) =>
    withGeneralizedModel(input, {}, (handle) => {
      expect(handle.search()).toBe("optimal");
      return {
        deviance: [handle.deviance()],
        coefficients: handle.coefficients(),
        covariance: handle.jointCovariance(),
      };
    }),
  );
  expectClose(results, 1e-6);
});

test("a coarse nested factor goes to a sparse root, and the deviance is that of the dense normal formula", () => {
  const model = movingModel({ seed: 2, firms: 60, moves: 0.02, rows: 300, terms: { worker: 1, firm: 2, cohort: 1 } });
  withLinearModel({ ...model, solver: "sparse" }, true, (handle) => {
    const whitened = someCovariances(model, 1);
    const { deviance } = denseFit(model, unwhitened(handle, whitened), true);
    expect(handle.evaluate(whitened.flat(2))).toBeCloseTo(deviance, 8);
  });
});

test("the solver follows the work, which grows with the levels and not with their cube where few meet", () => {
  const rootOf = (firms, moves, rows) => {
    const model = movingModel({ seed: 2, firms, moves, rows, terms: { worker: 1, firm: 1, year: 1, cohort: 1 } });
    return withLinearModel(model, false, (handle) => handle.root());
  };
  const [small, large] = [rootOf(1000, 0), rootOf(10_000, 0)];
  expect([small.solver, large.solver, rootOf(120, 1, 20_000).solver]).toEqual(["sparse", "sparse", "dense"]);
  expect(large.work).toBeLessThan(12 * small.work);
});

test("where the factor fills in, the search starts so near the optimum that it takes three evaluations at most", () => {
  const model = movingModel({ seed: 3, firms: 320, moves: 1, rows: 3000, terms: { worker: 1, firm: 1 } });
  const [backfitted, plain] = [{}, { start: Float64Array.of(0.1, 0.1) }].map((options) =>
    withLinearModel({ ...model, solver: "dense" }, false, (handle) => ({
      stop: handle.search({ ...options, screen: false }),
      evaluations: handle.evaluations(),
      deviance: handle.deviance(),
    })),
  );
  expect(backfitted).toMatchObject({ stop: "optimal", deviance: expect.closeTo(plain.deviance, 7) });
  expect(backfitted.evaluations).toBeLessThanOrEqual(3);
  expect(plain.evaluations).toBeGreaterThan(3);
});
