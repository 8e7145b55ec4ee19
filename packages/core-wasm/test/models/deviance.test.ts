import { describe, expect, test } from "vitest";
import { withLinearModel } from "../../src/index.ts";
import { distance } from "./plain.ts";
import { denseFit, STRUCTURES, someCovariances, syntheticModel, unwhitened } from "./structures.ts";

const SEEDS = [1, 2, 3, 4];
const flat = (matrices) => matrices.flat(2);

function gradientOf(handle, model, reml) {
  const { logDet, penalizedRss } = handle.gradients();
  const precision = (model.n - (reml ? model.fixed.names.length : 0)) / handle.parts().penalizedRss;
  return logDet.map((value, i) => value + precision * penalizedRss[i]);
}

describe.each(Object.keys(STRUCTURES))("%s", (structure) => {
  test("the deviance, estimates and modes equal those of the dense normal formula", () => {
    for (const seed of SEEDS) {
      const model = syntheticModel(structure, seed);
      const reml = seed > 1 && seed < 4;
      withLinearModel(model, reml, (handle) => {
        const whitened = someCovariances(model, seed, seed === 3 ? 1 : Infinity);
        const dense = denseFit(model, unwhitened(handle, whitened), reml);
        expect(handle.evaluate(flat(whitened))).toBeCloseTo(dense.deviance, 8);
        expect(distance(handle.coefficients(), dense.beta)).toBeLessThan(1e-9);
        expect(distance(handle.unscaledCovariance(), dense.covariance)).toBeLessThan(1e-9);
        const effects = handle.effects();
        dense.effects().forEach(({ modes, variances }, t) => {
          expect(distance(effects[t].modes, modes)).toBeLessThan(1e-8);
          expect(distance(effects[t].variances, variances)).toBeLessThan(1e-8);
        });
      });
    }
  });

  test("the gradient equals differences of the deviance, on the boundary too", () => {
    for (const seed of SEEDS) {
      for (const rank of [0, 1, Infinity]) {
        const model = syntheticModel(structure, seed);
        const reml = seed % 2 === 0;
        withLinearModel(model, reml, (handle) => {
          const at = flat(someCovariances(model, seed, rank));
          const direction = flat(someCovariances(model, seed + 100));
          const along = (step) => handle.evaluate(at.map((value, i) => value + step * direction[i]));
          const step = 1e-6;
          const difference = (4 * along(step) - along(2 * step) - 3 * along(0)) / (2 * step);
          const slope = gradientOf(handle, model, reml).reduce((total, value, i) => total + value * direction[i], 0);
          expect(Math.abs(slope - difference)).toBeLessThan(1e-5 * (1 + Math.abs(slope)));
        });
      }
    }
  });

  test("the search ends at a point that no other start improves on", () => {
    for (const seed of SEEDS) {
      const model = syntheticModel(structure, seed);
      withLinearModel(model, seed % 2 === 0, (handle) => {
        expect(handle.search()).toBe("optimal");
        const best = handle.deviance();
        for (let start = 0; start < 5; start++) {
          handle.search({ start: Float64Array.from(flat(someCovariances(model, start))), screen: false });
          expect(handle.deviance()).toBeGreaterThan(best - 1e-6);
        }
      });
    }
  });
});

test("many clusters, which take several batches, agree with the dense formula", () => {
  const model = syntheticModel("slope", 1, 300);
  const codes = Int32Array.from({ length: 300 }, (_, i) => (i * 7) % 290);
  model.random.push({ group: { codes, count: 290 }, columns: [null], correlated: true });
  model.random.push({
    group: { codes: codes.map((code) => code >> 1), count: 145 },
    columns: [null],
    correlated: true,
  });
  withLinearModel(model, true, (handle) => {
    const whitened = someCovariances(model, 1);
    expect(handle.evaluate(flat(whitened))).toBeCloseTo(
      denseFit(model, unwhitened(handle, whitened), true).deviance,
      8,
    );
  });
});
