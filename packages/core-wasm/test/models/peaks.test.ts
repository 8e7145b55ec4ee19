import { expect, test } from "vitest";
import { withLinearModel } from "../../src/index.ts";
import { draws } from "./plain.ts";
import { clusters, denseFit } from "./structures.ts";

test("where one of some equal clusters dominates a slope, the search passes a lower peak at a correlation of 1", () => {
  const x = Float64Array.from([
    1.4669, 0.2383, 2.9878, 2.07, 2.1056, 0.8257, 1.556, 4.8441, 0.9604, 0.7155, 0.406, 2.8596, 0.3584, 1.0507, 0.5434,
    1.5151, 0.2359, 2.4151, 47.7124, 0.1609, 1.9617, 3.5889, 0.7643, 4.2773, 0.0707, 0.2772, 2.0957, 6.2907, 0.0613,
    5.7628, 1.0962, 6.3252, 1.521, 1.7204, 0.5502, 1.2928,
  ]);
  const outcome = Float64Array.from([
    0.1713, 4.7304, -4.0002, -0.0667, 3.9796, 2.8267, 3.8842, 2.7773, 2.8525, 4.8616, 5.4503, -1.3941, 2.802, -0.6806,
    0.1035, -1.9198, -1.7302, -1.4689, -59.5126, -2.3974, 1.6551, 3.3276, 3.1621, 3.1988, 0.8895, -0.7951, -3.5479,
    -8.0818, 3.58, -0.9396, 0.8998, -0.0636, 4.3493, 6.8993, 3.3287, 3.9045,
  ]);
  const group = clusters(Array.from(x, (_, row) => row >> 2));
  const blocks = [null, x].map((values, column) => ({ values, column }));
  const random = [{ group, columns: [null, x], correlated: true }];
  const model = { n: x.length, outcome, weights: null, offset: null, fixed: { names: ["one", "x"], blocks }, random };
  const highest = denseFit(
    model,
    [
      [
        [3.2783, -0.5522],
        [-0.5522, 1.4138],
      ],
    ],
    true,
  ).deviance;
  withLinearModel(model, true, (handle) => {
    handle.search({ screen: false });
    expect(handle.deviance()).toBeGreaterThan(highest + 3);
    handle.search();
    expect(handle.deviance()).toBeCloseTo(highest, 6);
  });
});

test("in a balanced design, a variance at zero is not lifted only to find the rise that its derivatives foretell", () => {
  const { normal } = draws(1);
  const noise = Array.from({ length: 60 }, normal);
  // The clusters' means differ by less than chance would make them, so the variance is best at zero.
  const outcome = Float64Array.from(noise.flatMap((value) => [value, -value]));
  const random = [{ group: clusters(Array.from(outcome, (_, row) => row >> 2)), columns: [null], correlated: true }];
  for (let row = 0; row < outcome.length; row++) outcome[row] += 0.3 * noise[row >> 2];
  const fixed = { names: ["one"], blocks: [{ values: null, column: 0 }] };
  const model = { n: outcome.length, outcome, weights: null, offset: null, fixed, random };
  const counts = [false, true].map((screen) =>
    withLinearModel(model, false, (handle) => {
      handle.search({ screen });
      expect(handle.deviance()).toBeCloseTo(denseFit(model, [[[0]]], false).deviance, 8);
      return handle.evaluations();
    }),
  );
  expect(counts[1]).toBe(counts[0]);
});
