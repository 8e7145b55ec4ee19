import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { draws } from "../../../core-wasm/test/models/plain.ts";
import { fit, fitted, readTable } from "../../src/index.ts";
import fits from "./fixtures/generalized.json";

const table = await readTable(readFileSync(new URL("fixtures/counts.csv", import.meta.url)));
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));
const codes = (model) => model.notes.map((note) => note.code);
const ratios = (actual, expected) => expected.map((value, i) => actual[i] / value);
const ones = (values, digits) => values.map(() => expect.closeTo(1, digits));

test.each(fits)("$formula, $family, equals R", (want) => {
  const model = fit(table, want.formula, { family: want.family, quadrature: want.quadrature ?? 1 });
  const digits = want.residualDeviance ? 6 : 3;
  const ses = model.coefficients.map(({ se }) => se);
  expect(model.converged).toBe(true);
  expect(model.deviance).toBeCloseTo(want.deviance, digits + 2);
  expect(model.coefficients.map(({ estimate }) => estimate)).toEqual(near(want.estimates, digits));
  expect(ratios(ses, want.ses)).toEqual(ones(ses, digits));
  expect(model.random.find(({ group }) => group === "g")?.sd ?? []).toEqual(near(want.sds ?? [], 3));
  expect(model.theta).toEqual(want.theta ? expect.closeTo(want.theta, 3) : null);
  if (want.residualDeviance) expect(model.residualDeviance).toBeCloseTo(want.residualDeviance, 7);
  if (want.fitted) expect(ratios(fitted(model), want.fitted)).toEqual(ones(want.fitted, digits));
});

const { normal, below } = draws(3);
const rows = Array.from({ length: 240 }, (_, i) => ({ g: i % 20, arm: "abcdefg"[i % 7], x: normal(), z: normal() }));
const withOutcome = (outcome) => rows.map((row) => ({ ...row, y: outcome(row) }));
const coin = ({ g }) => Number(normal() + 0.3 * (g % 4) > 0.5);
const separated = (model) => model.coefficients.filter((each) => each.separated).map(({ name }) => name);

describe.each(["", " + (1 | g)"])("separation in y ~ …%s", (random) => {
  test.each([
    ["binomial", 1, coin],
    ["poisson", 0, ({ g }) => below(4 + g)],
    ["negative-binomial", 0, ({ g }) => 1e5 * (1 + below(4 + g))],
  ])("a constant %s level leaves the fit of the other rows", (family, constant, draw) => {
    const data = withOutcome((row) => (row.arm === "c" ? constant : draw(row)));
    const model = fit(data, `y ~ x + arm${random}`, { family });
    const others = data.filter(({ arm }) => arm !== "c");
    const rest = fit(others, `y ~ x + arm${random}`, { family });
    expect(separated(model)).toEqual(["arm[c]"]);
    expect(model.separation.rows).toBe(data.length - others.length);
    expect(model.notes.find(({ code }) => code === "separation").message).toContain("arm[c]");
    expect(model.deviance).toBeCloseTo(rest.deviance, 6);
    expect(model.parameters).toBe(rest.parameters + 1);
    expect(model.coefficients.filter((each) => !each.separated)).toEqual(
      rest.coefficients.map(({ name, estimate, se }) => ({
        name,
        estimate: expect.closeTo(estimate, 4),
        se: expect.closeTo(se, 4),
      })),
    );
    expect(fitted(model)[2]).toBeCloseTo(constant, 5);
  });

  const logistic = (outcome, fixed) => fit(withOutcome(outcome), `y ~ ${fixed}${random}`, { family: "binomial" });

  test("a constant reference level makes every contrast with it infinite", () => {
    const model = logistic((row) => (row.arm === "a" ? 0 : coin(row)), "x + arm");
    expect(model.coefficients.filter((each) => !each.separated).map(({ name }) => name)).toEqual(["x"]);
  });

  test("a covariate can separate every row, wherever its origin lies", () => {
    const model = logistic(({ x, z }) => Number(x + z > 0.2), "I(x + 2000) + z");
    expect(model).toMatchObject({ converged: true, deviance: expect.closeTo(0, 12), separation: { rows: 240 } });
    expect(fitted(model)).toEqual(near(Array.from(model.design.outcome), 8));
  });

  test("or those of one level", () => {
    const model = logistic((row) => (row.arm === "b" ? Number(row.x > 0) : coin(row)), "x * arm");
    expect(separated(model)).toEqual(["arm[b]", "x:arm[b]"]);
  });

  test("an outlier that is merely well predicted is none", () => {
    const data = withOutcome(({ x }) => Number(x + normal() > 0));
    const model = fit([{ ...data[0], x: 1e4, y: 1 }, ...data], `y ~ x${random}`, { family: "binomial" });
    expect(model.separation).toBeNull();
    expect(model.deviance).toBeCloseTo(fit(data, `y ~ x${random}`, { family: "binomial" }).deviance, 6);
  });
});

test.each(["y ~ x", "y ~ x + (1 | g)"])("underdispersed counts put %s at the Poisson limit", (formula) => {
  const data = withOutcome(({ g }) => 5 + g + below(2) * (g % 2)).map((row) => ({ ...row, x: row.g + row.x }));
  const model = fit(data, formula, { family: "negative-binomial" });
  expect(model).toMatchObject({ converged: true, theta: Infinity });
  expect(codes(model)).toContain("poisson-limit");
  expect(model.deviance).toBeCloseTo(fit(data, formula, { family: "poisson" }).deviance, 8);
});

test("the weights of counts act as repeated rows", () => {
  const data = withOutcome(({ g }) => below(3 + g) ** 2).map((row) => ({ ...row, w: 1 + below(3) }));
  const repeated = data.flatMap((row) => new Array(row.w).fill(row));
  const [weighted, plain] = [
    fit(data, "y ~ x + (1 | g)", { family: "negative-binomial", weights: "w" }),
    fit(repeated, "y ~ x + (1 | g)", { family: "negative-binomial" }),
  ];
  expect([weighted.deviance, weighted.theta]).toEqual(near([plain.deviance, plain.theta], 4));
});

test("small binary clusters get quadrature, or a note if Laplace is asked for", () => {
  const effects = Array.from({ length: 60 }, () => 3 * normal());
  const data = rows.map(({ x }, i) => ({ x, g: i % 60, y: Number(effects[i % 60] + 1.8 * normal() > 0) }));
  expect(codes(fit(data, "y ~ x + (1 | g)", { family: "binomial", quadrature: 1 }))).toEqual(["rough-approximation"]);
  expect(codes(fit(data, "y ~ x + (1 | g)", { family: "binomial" }))).toEqual([]);
});

test("an outcome that is constant within clusters is named", () => {
  const { notes } = fit(
    withOutcome(({ g }) => g % 2),
    "y ~ x + (1 | g)",
    { family: "binomial" },
  );
  expect(notes).toContainEqual({ code: "separation", message: expect.stringContaining("within a cluster of g") });
});

test.each([
  ["reml-generalized", "yes ~ x + (1 | g)", { reml: true }],
  ["invalid-quadrature", "yes ~ x + (1 | g) + (1 | h)", { quadrature: 5 }],
  ["invalid-quadrature", "yes ~ x + (1 | g)", { quadrature: 0 }],
  ["invalid-quadrature", "yes ~ x + (1 | g)", { quadrature: 1e6 }],
  ["invalid-outcome", "count ~ x", {}],
])("%s refuses %s with %o", (code, formula, options) => {
  expect(() => fit(table, formula, { family: "binomial", ...options })).toThrow(expect.objectContaining({ code }));
});
