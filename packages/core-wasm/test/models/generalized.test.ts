import { describe, expect, test } from "vitest";
import { withGeneralizedModel } from "../../src/index.ts";
import { denseLaplace, fixedPart, generalizedModel, rowTerms } from "./laplace.ts";
import { dot } from "./plain.ts";
import { STRUCTURES, someCovariances } from "./structures.ts";

const FAMILIES = ["binomial", "poisson", "negative-binomial"];

function covariancesOf(handle, { random }) {
  const entries = Array.from(handle.covariances(false));
  return random.map(({ columns }) => columns.map(() => entries.splice(0, columns.length)));
}

/** The profile's slope is the whole gradient's only if the gradient in β and θ is right too. */
function expectGradient(handle, model, seed, rank) {
  const at = someCovariances(model, seed, rank).flat(2);
  const direction = someCovariances(model, seed + 100).flat(2);
  const along = (step) => handle.evaluate(at.map((value, i) => value + step * direction[i]));
  // Near a zero variance, the deviance bends on the scale of one over the counts.
  const step = 1e-4 / (1 + dot(model.outcome, model.weights ?? model.outcome.map(() => 1)) / model.n);
  const difference = (4 * along(step) - along(2 * step) - 3 * along(0)) / (2 * step);
  const slope = dot(direction, handle.gradient());
  expect(Math.abs(slope - difference)).toBeLessThan(1e-3 * (1 + Math.abs(slope)));
}

describe.each(Object.keys(STRUCTURES).map((name, index) => [name, index]))("%s", (structure, index) => {
  const cases = FAMILIES.map((family, f) => [family, 1 + ((index + f) % 4)]);

  test.each(cases)("the %s deviance equals the dense Laplace formula", (family, seed) => {
    const model = generalizedModel(structure, family, seed);
    withGeneralizedModel(model, {}, (handle) => {
      const deviance = handle.evaluate(someCovariances(model, seed, seed === 3 ? 1 : Infinity).flat(2));
      const dense = denseLaplace(
        model,
        covariancesOf(handle, model),
        handle.coefficients(),
        1 / handle.parameters()[0],
      );
      expect(deviance).toBeCloseTo(dense, 7);
    });
  });

  test.each(cases)("the %s gradient equals differences, on the boundary too", (family, seed) => {
    const model = generalizedModel(structure, family, seed);
    withGeneralizedModel(model, {}, (handle) => {
      for (const rank of [0, 1, Infinity]) expectGradient(handle, model, seed, rank);
    });
  });

  test.each(cases)("no other start improves on the %s search", (family, seed) => {
    const model = generalizedModel(structure, family, seed);
    withGeneralizedModel(model, {}, (handle) => {
      expect(handle.search()).toBe("optimal");
      const best = handle.deviance();
      for (let start = 0; start < 3; start++) {
        handle.search({ start: Float64Array.from(someCovariances(model, start).flat(2)), screen: false });
        expect(handle.deviance()).toBeGreaterThan(best - 1e-6);
      }
    });
  });
});

describe.each(FAMILIES)("%s", (family) => {
  const model = generalizedModel("intercept", family, 3);

  test("quadrature reaches the integral", () => {
    withGeneralizedModel(model, { quadrature: 30 }, (handle) => {
      const deviance = handle.evaluate([0.8]);
      const known = fixedPart(model, handle.coefficients());
      const theta = 1 / handle.parameters()[0];
      const { codes, count } = model.random[0].group;
      const integrals = new Array(count).fill(0);
      for (let u = -6; u < 6; u += 0.03) {
        const logs = integrals.map(() => -0.5 * (u * u + Math.log(2 * Math.PI)));
        for (const [i, eta] of known.entries())
          logs[codes[i]] += rowTerms(model, i, eta + Math.sqrt(0.8) * u, theta)[0];
        for (const [j, log] of logs.entries()) integrals[j] += 0.03 * Math.exp(log);
      }
      expect(deviance).toBeCloseTo(-2 * integrals.reduce((total, value) => total + Math.log(value), 0), 6);
    });
  });

  test.each([2, 3])("the gradient under %i nodes allows for their moving", (quadrature) => {
    const sparse = generalizedModel("sparsely crossed", family, 4);
    sparse.random.length = 1;
    withGeneralizedModel(sparse, { quadrature }, (handle) => {
      for (const rank of [0, 1]) expectGradient(handle, sparse, 4, rank);
    });
  });

  test("a fit's bits do not depend on earlier outcomes, even separated ones", () => {
    withGeneralizedModel(model, {}, (handle) => {
      const fit = (outcome) => {
        handle.setOutcome(outcome);
        return [
          handle.search(),
          handle.deviance(),
          handle.coefficients(),
          handle.jointCovariance(),
          handle.separation(),
        ];
      };
      const first = fit(model.outcome);
      expect(fit(model.outcome.map(() => 0)).slice(0, 2)).toEqual(["optimal", expect.closeTo(0, 12)]);
      fit(model.outcome.map((_, i) => i % 2));
      expect(fit(model.outcome)).toEqual(first);
    });
  });
});
