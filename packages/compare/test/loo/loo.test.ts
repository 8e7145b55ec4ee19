import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { draws as random } from "../../../../bench/support/synthetic.mjs";
import { plainText } from "../../src/internal.ts";
import { compareLoo, loo, looDocument, observationColumns } from "../../src/loo/index.ts";
import { stackingWeights } from "../../src/loo/stacking.ts";
import { render } from "../../src/report/index.ts";
import reference from "./fixtures/comparison.json";
import { cell, codesOf, matrixOf, refusal } from "./support.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const logNormal = (y, mean, variance) => -0.5 * (Math.log(2 * Math.PI * variance) + (y - mean) ** 2 / variance);
const refusalOf = (work) => {
  try {
    return work();
  } catch (error) {
    return error;
  }
};

/** y ~ N(μ, 1) with μ ~ N(0, priorVariance): the posterior and every leave-one-out prediction are normal. */
function conjugate(y, draws, priorVariance = 100) {
  const { normal } = random(2);
  const variance = (n) => 1 / (n + 1 / priorVariance);
  const total = sum(y);
  const means = Array.from(
    { length: draws },
    () => total * variance(y.length) + Math.sqrt(variance(y.length)) * normal(),
  );
  const left = variance(y.length - 1);
  const exact = y.map((value) => logNormal(value, (total - value) * left, 1 + left));
  return { exact, matrix: matrixOf(draws, y.length, (s, i) => logNormal(y[i], means[s], 1)) };
}

const sample = (n, shift = 0) => Array.from({ length: n }, random(1).normal).map((value) => value + shift);

test("agrees with exact leave-one-out in a conjugate model, to within its Monte Carlo errors", () => {
  const { exact, matrix } = conjugate(sample(30, 3), 20_000);
  const result = loo(matrix);
  expect(result.reliable).toBe(true);
  for (const [i, value] of exact.entries()) {
    expect(Math.abs(result.pointwiseElpd[i] - value)).toBeLessThan(4 * result.pointwiseMcse[i]);
    expect(result.pointwiseMcse[i]).toBeLessThan(0.005);
  }
  expect(result.elpd).toBeCloseTo(sum(exact), 1);
});

describe("against R's loo", () => {
  const scales = [1, 1.02, 0.97];
  const models = scales.map((scale, m) =>
    loo({ ...matrixOf(400, 40, (s, i) => (scale * cell(s, i + 3 * m) * (((i * (m + 2)) % 7) + 1)) / 8), chains: 4 }),
  );
  const comparison = compareLoo(models);

  test.each([
    "elpd",
    "se",
    "pLoo",
    "pLooSe",
    "looic",
    "looicSe",
    "mcse",
    "waicElpd",
    "waicSe",
    "pWaic",
    "elpdDiff",
    "seDiff",
  ])("%s", (field) => {
    for (const [m, model] of comparison.models.entries()) expect(model[field]).toBeCloseTo(reference[m][field], 9);
  });

  test("stacking weights", () => {
    for (const [m, model] of comparison.models.entries())
      expect(model.stackingWeight).toBeCloseTo(reference[m].stackingWeight, 4);
  });

  test("results are plain data, and can be compared after a trip through JSON", () => {
    expect(JSON.parse(JSON.stringify(comparison))).toEqual(comparison);
    expect(compareLoo(JSON.parse(JSON.stringify(models)))).toEqual(comparison);
  });
});

describe("stacking", () => {
  test("no model's gradient beats the mixture's, which proves the optimum", () => {
    const cases = fc.record({
      seed: fc.nat(),
      models: fc.integer({ min: 2, max: 9 }),
      n: fc.integer({ min: 1, max: 300 }),
      power: fc.integer({ min: -7, max: 3 }),
    });
    const property = fc.property(cases, ({ seed, models, n, power }) => {
      const { normal } = random(seed);
      const elpd = Array.from({ length: models }, () => Array.from({ length: n }, () => -1e4 + 10 ** power * normal()));
      const weights = stackingWeights(elpd);
      const densities = elpd.map((values) =>
        values.map((value, i) => Math.exp(value - Math.max(...elpd.map((other) => other[i])))),
      );
      const mixture = densities[0].map((_, i) => sum(weights.map((weight, m) => weight * densities[m][i])));
      expect(sum(weights)).toBeCloseTo(1, 12);
      for (const values of densities)
        expect(sum(values.map((value, i) => value / mixture[i])) / n).toBeLessThan(1 + 1e-7);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test("models that predict apart get their shares of the observations, and twins split theirs", () => {
    const owning = (from, to) => Array.from({ length: 1000 }, (_, i) => (i >= from && i < to ? 0 : -900));
    const weights = stackingWeights([owning(0, 1), owning(1, 1000), owning(1, 1000), owning(0, 0)]);
    expect(weights).toEqual([expect.closeTo(0.001, 9), expect.closeTo(0.4995, 5), expect.closeTo(0.4995, 5), 0]);
  });
});

describe("the guard", () => {
  const data = { participant: ["a", "a", "b", "b"], trial: [1, 2, 1, 2], y: [0.1, 0.2, 0.3, 0.4] };
  const fitTo = (rows) =>
    loo({
      ...matrixOf(100, rows.y.length, cell),
      keys: observationColumns(rows, ["participant", "trial"]),
      observed: observationColumns(rows, ["y"]),
    });
  const without = (row) =>
    Object.fromEntries(Object.entries(data).map(([name, values]) => [name, values.toSpliced(row, 1)]));

  test.each([
    ["reordered trials", { ...data, trial: [1, 2, 2, 1] }, "row 3, where the key trial is 1 in first and 2 in second"],
    [
      "another outcome",
      { ...data, trial: [1, 2, 1, 3], y: [0.1, 0.25, 0.3, 0.4] },
      "row 2, where the observed y is 0.2",
    ],
    ["a dropped row", without(1), 'row 2, where the key participant is "a" in first and "b" in second. first has 4'],
    ["a dropped last row", without(3), "row 4 is in only one"],
  ])("refuses %s", (_, rows, words) => {
    expect(refusalOf(() => compareLoo({ first: fitTo(data), second: fitTo(rows) }))).toMatchObject(
      refusal("unaligned-observations", words),
    );
  });

  test("passes the same rows however they are stored, and says when it had no keys", () => {
    const stored = { ...data, trial: ["1", "2", "1", "2"], y: Float32Array.from(data.y) };
    const bare = loo(matrixOf(100, 4, cell));
    expect(codesOf(compareLoo([fitTo(data), fitTo(stored)]))).not.toContain("order-unchecked");
    expect(compareLoo({ a: fitTo(data), b: fitTo(data), bare }).notes[0]).toMatchObject(
      refusal("order-unchecked", "for bare,"),
    );
  });

  test("compares every pair, though the first model has no keys", () => {
    const models = [loo(matrixOf(100, 4, cell)), fitTo(data), fitTo({ ...data, trial: [2, 1, 1, 2] })];
    expect(refusalOf(() => compareLoo(models))).toMatchObject({ code: "unaligned-observations" });
  });
});

describe("the report", () => {
  const paragraphOf = (result) => plainText(looDocument(result).blocks.at(-1).text);
  const y = sample(150, 1);
  const [wide, rival, narrow] = [100, 1, 0.001].map((priorVariance) => loo(conjugate(y, 1000, priorVariance).matrix));

  test("says which differences mean something, and names no winner", () => {
    const comparison = compareLoo({ wide, rival, narrow });
    expect(codesOf(comparison)).toEqual(["order-unchecked", "small-difference"]);
    expect(paragraphOf(comparison)).toMatch(
      /too small to tell the two apart.*narrow.*more than twice its standard error/,
    );
    expect(paragraphOf(comparison)).not.toMatch(/best|better|winner|prefer/);
  });

  test("names an influential observation, and withholds what it spoils", async () => {
    const { normal } = random(3);
    const matrix = matrixOf(1000, 150, (s, i) => (i === 6 ? -2 * normal() ** 2 : cell(s, i)));
    const spoiled = loo({ ...matrix, keys: { id: y.map((_, i) => `rat ${i + 1}`) } });
    expect(spoiled).toMatchObject({ reliable: false, mcse: null, influential: [{ observation: 7, label: "rat 7" }] });
    const comparison = compareLoo({ wide, spoiled });
    expect(paragraphOf(comparison)).toMatch(
      /do not let us rely on.*In spoiled, Pareto k exceeded 0.67 for 1 observation/,
    );
    const html = await render(looDocument(comparison), "html");
    expect(html).toContain("rat 7");
    expect(html.match(/<svg[^>]*viewBox/g).length).toBeGreaterThanOrEqual(2);
  });

  test.each([
    ["a constant", 1000, () => -2, [], true],
    ["ties", 1000, (s) => -(s % 2), ["tied-tail"], false],
    ["few draws", 10, cell, ["too-few-draws"], false],
  ])("does not call %s a high k", (_, draws, at, codes, reliable) => {
    const result = loo(matrixOf(draws, 1, at));
    expect(result).toMatchObject({ paretoK: [null], influential: [], se: null, reliable });
    expect(codesOf(result)).toEqual(codes);
    expect(paragraphOf(result)).not.toMatch(/NaN|null|undefined/);
  });

  test("thins a long plot, but keeps its extremes", () => {
    const paretoK = Array.from({ length: 200_000 }, (_, i) => (i === 123_456 ? 3 : Math.sin(i) / 2));
    const plot = looDocument({ ...wide, observations: paretoK.length, paretoK }).blocks.find(
      ({ id }) => id === "pareto-k",
    );
    expect(plot.marks[1].points.length).toBeLessThanOrEqual(4000);
    expect(plot.marks[1].points).toContainEqual(expect.objectContaining({ x: 123_457, y: 3 }));
  });
});

test("a given relative efficiency stands in for the chains'", () => {
  const matrix = matrixOf(400, 5, cell);
  const chained = loo({ ...matrix, chains: 4 });
  expect(loo({ ...matrix, relativeEfficiency: chained.relativeEfficiency })).toEqual({ ...chained, chains: null });
});

test.each([
  [{ observations: 6 }, "need 600"],
  [{ draws: 1.5 }, "whole number"],
  [{ chains: 3 }, "3 chains of equal length"],
  [{ values: [1, 2] }, "Float64Array"],
  [{ relativeEfficiency: 0 }, "positive"],
  [{ keys: ["a", "b"] }, "keys must be an object"],
  [{ keys: { id: [1, 2] } }, "has 2 rows"],
])("%j is refused", (change, words) => {
  expect(() => loo({ ...matrixOf(100, 5, cell), ...change })).toThrow(words);
});
