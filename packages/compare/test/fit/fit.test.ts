import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fit, fitted, predict, randomEffects, readTable, residuals } from "../../src/index.ts";
import { listPredictions } from "../../src/inference/index.ts";
import { listEffects } from "../../src/internal.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const table = await readTable(fixture("trials.csv"));
const { fresh, fits } = JSON.parse(fixture("lme4.json"));
const [header, ...lines] = fixture("trials.csv").replaceAll('"', "").trim().split("\n");
const rows = lines.map((line) =>
  Object.fromEntries(line.split(",").map((cell, j) => [header.split(",")[j], Number.isNaN(+cell) ? cell : +cell])),
);

const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));
const codes = (model) => model.notes.map((note) => note.code);
const refusal = (code, text = "") => expect.objectContaining({ code, message: expect.stringContaining(text) });

describe.each(fits)("$formula equals lme4", (want) => {
  const model = fit(table, want.formula, { reml: want.reml, weights: want.weighted ? "w" : undefined });

  test("in its estimates", () => {
    expect(model.converged).toBe(true);
    expect(model.deviance).toBeCloseTo(want.deviance, 6);
    expect(model.sigma).toBeCloseTo(want.sigma, 4);
    expect(model.coefficients.map(({ estimate }) => estimate)).toEqual(near(want.estimates, 3));
    expect(model.coefficients.map(({ se }) => se)).toEqual(near(want.ses, 3));
    expect(model.random.find(({ group }) => group === "school").sd).toEqual(near(want.sds, 3));
  });

  test("in its modes, residuals and predictions", () => {
    const { names, levels, modes, sds } = randomEffects(model).find(({ group }) => group === "school");
    const inOrder = (values) =>
      names.flatMap((_, j) => levels.toSorted().map((level) => values[levels.indexOf(level)][j]));
    expect(inOrder(modes)).toEqual(near(want.modes, 3));
    expect(inOrder(sds)).toEqual(near(want.modeSds, 3));
    expect(residuals(model).slice(0, 10)).toEqual(near(want.residuals, 3));
    expect(predict(model, fresh)).toEqual(near(want.predicted, 3));
    expect(predict(model, fresh, { random: false })).toEqual(near(want.population, 3));
  });
});

describe("the ML deviance does not change", () => {
  const formula = "y ~ x * arm + (1 + x | school) + (1 | school:class) + (1 | item)";
  const deviance = (data, text = formula) => fit(data, text, { reml: false }).deviance;
  const reference = deviance(rows);
  const settings = { seed: 2, numRuns: 25 };

  test("with the order of the rows", () => {
    const orders = fc.shuffledSubarray(rows, { minLength: rows.length });
    fc.assert(
      fc.property(orders, (shuffled) => Math.abs(deviance(shuffled) - reference) < 1e-7),
      settings,
    );
  });

  test("with the order of the terms", () => {
    const terms = ["arm", "x", "arm:x", "(x + 1 | school)", "(1 | class:school)", "(1 | item)"];
    const orders = fc.shuffledSubarray(terms, { minLength: terms.length });
    fc.assert(
      fc.property(orders, (order) => Math.abs(deviance(rows, `y ~ ${order.join(" + ")}`) - reference) < 1e-7),
      settings,
    );
  });

  test("with a predictor's units or origin", () => {
    const property = fc.property(
      fc.integer({ min: -12, max: 12 }),
      fc.integer({ min: -1e7, max: 1e7 }),
      (power, origin) => {
        const moved = rows.map((row) => ({ ...row, x: (row.x + origin) * 10 ** power }));
        return Math.abs(deviance(moved) - reference) < 1e-6;
      },
    );
    fc.assert(property, settings);
  });

  test("but by 2n log c with the outcome's units", () => {
    for (const unit of [1e-100, 1e-9, 1e12]) {
      const scaled = rows.map((row) => ({ ...row, y: (row.y + 1e6) * unit }));
      expect(deviance(scaled) - 2 * rows.length * Math.log(unit)).toBeCloseTo(reference, 6);
    }
  });
});

test.each([1, 100, 10000])(
  "a balanced one-way design gives the ANOVA estimates, with clusters %d times apart",
  (apart) => {
    const data = rows.map(({ x }, i) => ({ g: i % 12, y: x + apart * (i % 12) }));
    const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
    const means = Array.from({ length: 12 }, (_, g) => mean(data.filter((row) => row.g === g).map(({ y }) => y)));
    const within = (mean(data.map(({ g, y }) => (y - means[g]) ** 2)) * 180) / 168;
    const between = (mean(means.map((value) => (value - mean(means)) ** 2)) * 12) / 11;
    const model = fit(data, "y ~ 1 + (1 | g)");
    expect(model.sigma ** 2 / within).toBeCloseTo(1, 4);
    expect(model.random[0].sd[0] ** 2 / (between - within / 15)).toBeCloseTo(1, 4);
  },
);

describe("a fit says", () => {
  const messageOf = (model, code) => model.notes.find((note) => note.code === code).message;
  const paired = rows
    .slice(0, 40)
    .flatMap(({ x, w }, g) => [-1, 1].flatMap((sign) => [-1, 1].map((z) => ({ g, z, x, y: sign * w }))));

  test("which variance is zero", () => {
    const model = fit(
      paired.map((row) => ({ ...row, y: row.y + 3 * row.x })),
      "y ~ z + (1 + z || g)",
    );
    expect(model).toMatchObject({ singular: true, converged: true, random: [{ sd: [expect.any(Number), 0] }] });
    expect(messageOf(model, "singular")).toContain("the variance of z for g is 0");
  });

  test("which correlation is at its limit", () => {
    const model = fit(
      paired.map((row) => ({ ...row, y: row.y + row.x * (3 - 2 * row.z) })),
      "y ~ z + (1 + z | g)",
    );
    expect(messageOf(model, "singular")).toContain("the correlation of (Intercept) and z for g is −1");
  });

  test("when the data do not determine a covariance", () => {
    const data = rows.map((row) => ({ ...row, urban: row.school % 2 }));
    expect(codes(fit(data, "y ~ x + (1 + urban | school)"))).toContain("undetermined-variance");
    expect(codes(fit(data, "y ~ factor(school) + (1 | school)"))).toContain("undetermined-variance");
    expect(codes(fit(data, "y ~ x + urban + (1 + x | school)"))).not.toContain("undetermined-variance");
  });
});

describe("a fit refuses", () => {
  test("an outcome that leaves no residual", () => {
    expect(() =>
      fit(
        rows.map((row) => ({ ...row, y: 0.1 + row.x / 3 })),
        "y ~ x",
      ),
    ).toThrow(refusal("invalid-outcome"));
    const means = rows.map((row) => ({ ...row, y: Math.sin(row.school) }));
    expect(() => fit(means, "y ~ x + (1 | school)")).toThrow(refusal("invalid-outcome", "constant within clusters"));
  });

  test("more parameters than rows", () => {
    expect(() => fit(rows.slice(0, 4), "y ~ x * w * item")).toThrow(refusal("too-many-parameters", "only 4 rows"));
  });

  test("crossed factors whose Cholesky factor would be past the limit, with their size", () => {
    const at = (value) => Float64Array.from({ length: 39000 }, (_, i) => value(i));
    const data = { y: at(Math.sin), a: at((i) => (i < 13000 ? 0 : i)), b: at((i) => i % 13000) };
    expect(() => fit(data, "y ~ (1 | a) + (1 | b)")).toThrow(refusal("too-large", "13000 columns"));
  });
});

test("nesting that shows only in the data, and crossing within a parent, need no dense block", () => {
  const at = (value) => Float64Array.from({ length: 54000 }, (_, i) => value(i));
  const data = {
    y: at((i) => Math.sin(i * i)),
    s: at((i) => i % 9000),
    a: at((i) => i % 27000),
    b: at((i) => i % 18000),
  };
  expect(fit(data, "y ~ (1 | s) + (1 | a) + (1 | b)").converged).toBe(true);
});

test("a prediction is null where a predictor is missing or a cell was empty", () => {
  const model = fit(
    rows.filter(({ arm, class: k }) => arm !== "b" || k !== 2),
    "y ~ x + arm * factor(class)",
  );
  const asked = [
    { x: 1, arm: "b", class: 2 },
    { x: null, arm: "a", class: 2 },
    { x: 1, arm: "b", class: 3 },
  ];
  expect(predict(model, asked)).toEqual([null, null, expect.any(Number)]);
});

test("the lists keep the user's row numbers and labels", () => {
  const model = fit(rows.with(1, { ...rows[1], y: null }), "y ~ x + (1 | school)");
  const [first, second, third] = listPredictions(model).predictions;
  expect([first.residual, third.predicted]).toEqual([residuals(model)[0], fitted(model)[1]]);
  expect(second).toEqual({ row: 2, predicted: expect.any(Number), observed: null, residual: null });
  expect(listEffects(model).random[0].levels.toSorted()).toEqual([..."12345678"]);
});
