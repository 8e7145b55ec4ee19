import { describe, expect, test } from "vitest";
import { withoutTerm } from "../../src/formula/columns.ts";
import { printFormula } from "../../src/formula/formula.ts";
import { clusterLabels } from "../../src/formula/grouping.ts";
import { codeRows, predictorsOf } from "../../src/formula/new-rows.ts";
import reference from "./fixtures/matrices.json";
import { denseColumns, designOf, plainColumns, refusal } from "./helpers.ts";

const { data, cases } = reference;
const n = data.y.length;

function expectSums(columns, sums) {
  expect(columns).toHaveLength(sums.length);
  columns.forEach((column, j) => {
    [Math.sqrt, Math.cos].forEach((weight, k) => {
      const sum = column.reduce((total, value, row) => total + value * weight(row + 1), 0);
      expect(Math.abs(sum - sums[j][k])).toBeLessThan(1e-9 * (1 + Math.abs(sum)));
    });
  });
}

/** R runs a level onto its factor's name, and keeps a call's arguments as they were typed. */
const loosely = (name) => name.replace(/[[\]]|degree = |center = /g, "");

describe("against R's model.matrix", () => {
  test.each(cases)("y ~ $right", ({ right, terms, names, sums, newSums }) => {
    const design = designOf(data, `y ~ ${right}`);
    expect(design.terms.map(({ label }) => loosely(label))).toEqual(terms.map(loosely));
    expect(design.fixed.names.map(loosely)).toEqual(names.map(loosely));
    expectSums(denseColumns(design.fixed, n), sums);
    if (newSums) expectSums(denseColumns(codeRows(design, reference.new).fixed, 3), newSums);
  });

  test.each(cases.filter(({ names }) => names.length > 0 && names.length <= 12))("($right | c)", ({ right, sums }) => {
    const [term] = designOf(data, `y ~ (${right} | c)`).random;
    expectSums(plainColumns(term.columns, n), sums);
  });
});

test("a printed formula has the terms of the one that it was printed from", () => {
  for (const { right } of cases) {
    const design = designOf(data, `y ~ ${right}`);
    const again = designOf(data, printFormula(design.parsed));
    const unordered = ({ fixed }) => fixed.names.map((name) => name.split(":").sort().join()).sort();
    expect(unordered(again)).toEqual(unordered(design));
  }
});

test("a wide factor and its slopes are one block each, and a column is passed on uncopied", () => {
  const x = Float64Array.from({ length: 2000 }, (_, row) => Math.sin(row));
  const wide = { y: x.map(Math.exp), x, f: Array.from(x, (_, row) => `f${row % 500}`), g: x.map((_, row) => row % 7) };
  const { fixed, random, outcome } = designOf(wide, "y ~ x * f + (x | g)");
  expect([fixed.names.length, fixed.blocks.length]).toEqual([1000, 4]);
  for (const values of [fixed.blocks[1].values, fixed.blocks[3].values, random[0].columns[1]]) expect(values).toBe(x);
  expect(outcome).toBe(wide.y);
});

test("dropping a term removes its columns and leaves the rest", () => {
  const design = designOf(data, "y ~ x * a + poly(z, 2):b");
  const whole = denseColumns(design.fixed, n);
  for (const [term, expected] of Object.entries({
    "(Intercept)": [0],
    a: [2, 3],
    "a:x": [4, 5],
    "b:poly(z,2)": [6, 7, 8, 9],
  })) {
    const { design: smaller, columns } = withoutTerm(design, term);
    expect(columns).toEqual(expected);
    expect(denseColumns(smaller.fixed, n)).toEqual(whole.filter((_, column) => !expected.includes(column)));
  }
  expect(refusal(() => withoutTerm(design, "z"))).toMatch(/^unknown-term: .* Its terms are x, a, x:a/);
});

describe("new rows", () => {
  const design = designOf(data, "y ~ a + factor(k) + log(x) + (z | b:c)");

  test("find their clusters, and lose only those that are incomplete", () => {
    const rows = {
      a: ["hi", null, "lo"],
      k: [2, 2, 10],
      x: [1, 1, 1],
      z: [5, 6, 7],
      b: ["q", "q", "new"],
      c: ["u", "u", "u"],
    };
    const coded = codeRows(design, rows);
    expect([...(coded.rows ?? [])]).toEqual([0, 2]);
    expect([...coded.random[0].codes]).toEqual([clusterLabels(design.random[0].group).indexOf("q:u"), -1]);
    expect(plainColumns(coded.random[0].columns, 2)).toEqual([
      [1, 1],
      [5, 7],
    ]);
  });

  test("cannot have a level that was never fitted", () => {
    expect(refusal(() => codeRows(design, { a: ["top"], k: [2], x: [1] }, { random: false }))).toBe(
      'unknown-level: a has no level "top". The levels in the fitted rows are hi, lo, mid.',
    );
  });

  test("are laid out over the columns behind the fixed terms", () => {
    expect(predictorsOf(design).map(({ name, levels }) => [name, levels])).toEqual([
      ["a", ["hi", "lo", "mid"]],
      ["k", ["2", "10", "33"]],
      ["x", null],
    ]);
  });
});
