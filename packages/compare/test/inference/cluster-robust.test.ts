import { expect, test } from "vitest";
import { fit, means, render, summarize, terms, termsDocument } from "../../src/index.ts";
import { wider as data, expectClose, reading } from "./reference.ts";

const coefficients = (model, options) => summarize(model, { profile: false, ...options }).coefficients;

test.each(reading.robust)(
  "CR2 equals its definition in full matrices: $formula",
  ({ formula, options, ...expected }) => {
    const model = fit(data, formula, options);
    const order = (all) => (formula.includes("site") ? all.slice(1, 4) : all);
    expectClose(order(coefficients(model)), order(expected.coefficients), 1e-4);
    expectClose(terms(model).terms[0], expected.test, 1e-4);
  },
);

test("standard errors agree with sandwich, and with mmrm their df too", () => {
  expectClose(coefficients(fit(data, "y ~ a + x", { cluster: "g" })), reading.sandwich, 1e-7);
  expectClose(coefficients(fit(data, "y ~ a + x + (1 | g)"), { df: "cr2" }), reading.mmrm, 1e-3);
});

test("a difference of means has the test of its coefficient, and the report names the clusters", async () => {
  const model = fit(data, "y ~ b + x + (1 | g)", { cluster: "g" });
  const { se, df, p } = coefficients(model)[1];
  expectClose(means(model, { of: "b" }).contrasts[0], { se, df, p }, 1e-9);
  expectClose(terms(model).terms[0], { df2: df, p }, 1e-9);
  expect(await render(termsDocument(terms(model)), "markdown")).toContain("over 14 clusters of g");
});

test("calendar years cost no digits", () => {
  const read = (x) => coefficients(fit({ ...data, x }, "y ~ x + I(x^2)", { cluster: "g" }))[2];
  expectClose(read(data.x.map((x) => x + 2000)), read(data.x), 1e-6);
});

test("a term with more contrasts than the clusters can test has no test", () => {
  expect(terms(fit(data, "y ~ x + site", { cluster: "a" })).terms[1]).toMatchObject({ df1: 13, p: null });
});

test.each([
  ["y ~ x", {}, /cluster must name the column/],
  ["y ~ x + (1 | g) + (1 | item)", {}, /links those of item through g/],
  ["y ~ x + (1 | g)", { cluster: "b" }, /links those of b through g/],
  ["count ~ x", { cluster: "g", family: "poisson" }, /a random term such as \(1 \| g\)/],
])("refuses %s (%#)", (formula, options, message) => {
  expect(() => terms(fit(data, formula, options), { df: "cr2" })).toThrow(message);
});
