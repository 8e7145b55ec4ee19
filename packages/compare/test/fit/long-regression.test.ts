import { describe, expect, test } from "vitest";
import { fit } from "../../src/index.ts";

const n = 33_001;
const column = (value: (row: number) => number) => Float64Array.from({ length: n }, (_, row) => value(row));
const x = column((row) => Math.sin(row * row));
const noise = column((row) => Math.cos(7 * row * row));
const data = {
  x,
  y: column((row) => 2 + x[row] + (row % 7) / 9 + noise[row]),
  f: Array.from({ length: n }, (_, row) => "abcdefg"[row % 7]),
  twice: column((row) => 2 * x[row]),
  year: column((row) => 1e7 + (row % 11)),
  // It shows that it is nearly the constant only after the first rows.
  late: column((row) => (row < 2100 ? row % 5 : 1e6)),
  sorted: column((row) => Number(row > n / 2)),
  ones: column(() => 1),
};

// Weights keep a fit on its own rows, and weights of 1 change nothing else.
describe.each([false, true])("with reml %s, a long regression equals the fit on its rows", (reml) => {
  test.each(["x", "x * f", "0 + x", "0 + f", "1", "x + twice", "x + year", "x + late", "x + sorted"])(
    "y ~ %s",
    (right) => {
      const [model, want] = [undefined, "ones"].map((weights) => fit(data, `y ~ ${right}`, { reml, weights }));
      expect(model.columns).toEqual(want.columns);
      expect(model.n).toBe(n);
      expect(model.converged).toBe(true);
      expect(model.deviance).toBeCloseTo(want.deviance, 6);
      expect(model.sigma).toBeCloseTo(want.sigma, 10);
      for (const [j, { estimate, se }] of want.coefficients.entries()) {
        expect((model.coefficients[j].estimate - estimate) / se).toBeCloseTo(0, 7);
        expect(model.coefficients[j].se / se).toBeCloseTo(1, 9);
      }
    },
  );
});

test("a long regression that fits exactly is refused", () => {
  expect(() => fit(data, "twice ~ x")).toThrow(/exactly/);
});
