import { describe, expect, test } from "vitest";
import { rowDistribution, uploadDistribution } from "../../src/models/family.ts";
import { Upload } from "../../src/models/upload.ts";
import { testKernel } from "../harness.ts";
import reference from "./fixtures/rows.json";

const kernel = await testKernel("families");
const PARTS = { loss: 1, first: 2, second: 4, third: 4, lossBy: 8, firstBy: 24, secondBy: 24, hessian: 24 };
const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** A case's rows at the given places. */
function rowsOf(given, places) {
  const take = (values) => Float64Array.from(places, (i) => values[i]);
  const blocks = [
    { values: null, column: 0 },
    { values: take(reference.x), column: 1 },
  ];
  return {
    ...given,
    n: places.length,
    categories: ["a", "b", "c", "d"],
    zero: given.zero && { kind: given.zero, matrix: { names: ["(Intercept)", "x"], blocks } },
    weights: take(given.weights),
    outcome: take(given.outcome),
    predictor: take(given.predictor),
  };
}

function expectClose(actual, expected, tolerance, label = "") {
  const scale = 1 + Math.max(...Array.from(expected, Math.abs));
  const worst = Math.max(0, ...Array.from(expected, (value, i) => Math.abs(actual[i] - value)));
  expect(worst / scale, label).toBeLessThan(tolerance);
}

const named = reference.cases.map((given) => {
  const size = given.predictor[0] > 10 ? "in millions" : "";
  return [[given.family, given.link, given.zero, given.parameters[0], size].filter(Boolean).join(" "), given];
});

describe.each(named)("%s", (name, given) => {
  const whole = rowsOf(given, [0, 1, 2, 3, 4, 5, 6, 7]);
  const odd = rowsOf(given, [7, 6, 5, 4, 3, 2, 1]);
  const large = name.endsWith("millions");

  test("has R's densities and CDFs", () => {
    const rows = rowDistribution(whole, given.parameters);
    expectClose(rows.logDensities(whole.outcome, whole.predictor), given.density, large ? 1e-8 : 1e-11);
    expectClose(rows.cdfs(whole.outcome, whole.predictor), given.cdf, large ? 1e-5 : 1e-9);
  });

  test("has the derivatives that differences give, whichever are asked for", () => {
    kernel.scope((heap) => {
      const { exports } = heap;
      const family = uploadDistribution(heap, new Upload(heap), odd, given.parameters, odd.outcome);
      const coordinates = exports.newCoordinates(family);
      const moved = (k, step) => heap.vector(given.parameters.map((_, j) => 0.7 - 0.4 * j + (j === k ? step : 0)));
      const read = (part, { k = -1, step = 0, column = 0, wanted = PARTS[part] } = {}) => {
        const predictor = heap.vector(odd.predictor.map((eta) => eta + (k < 0 ? step : 0)));
        const expansion = exports.expandAt(coordinates, moved(k, step), predictor, wanted);
        return heap.readVector(exports.partOf(expansion, Object.keys(PARTS).indexOf(part), column));
      };
      const slope = (at) => {
        const [a, b, c, d] = [-2e-3, -1e-3, 1e-3, 2e-3].map(at);
        return a.map((_, i) => (a[i] - 8 * b[i] + 8 * c[i] - d[i]) / 12e-3);
      };
      const check = (part, column, expected) => {
        expectClose(read(part, { column }), expected, large ? 2e-5 : 1e-8, part);
        expect(read(part, { column, wanted: 31 })).toEqual(read(part, { column }));
      };
      const orders = ["loss", "first", "second", "third"];
      for (const [order, part] of orders.slice(0, 3).entries()) {
        check(
          orders[order + 1],
          0,
          slope((step) => read(part, { step })),
        );
        for (const k of given.parameters.keys())
          check(
            `${part}By`,
            k,
            slope((step) => read(part, { k, step })),
          );
      }
      for (const k of given.parameters.keys()) {
        const gradient = (step) => given.parameters.map((_, column) => total(read("lossBy", { k, step, column })));
        check("hessian", k, slope(gradient));
        const estimates = (step) => heap.readVector(exports.estimatesAt(coordinates, moved(k, step)));
        const expected = slope(estimates);
        estimates(0);
        expectClose(heap.readVector(exports.jacobianOf(coordinates)).slice(k * expected.length), expected, 1e-9);
      }
    });
  });

  test("gives a sampler the same sums, and ignores rows of weight 0", () => {
    const weights = whole.weights.map((weight, i) => (i === 0 ? 0 : given.family === "binomial" ? 1 : weight));
    const outcome = given.family === "binomial" ? whole.outcome.map(Math.round) : whole.outcome;
    const input = { ...whole, weights };
    const expected = rowDistribution(input, given.parameters).expansion(outcome, whole.predictor);
    expect(Math.abs(expected.loss[0]) + Math.abs(expected.first[0])).toBe(0);
    kernel.scope((heap) => {
      const family = uploadDistribution(heap, new Upload(heap), input, given.parameters, outcome);
      const [first, gradient] = [heap.vector(whole.predictor), heap.vector(given.parameters)];
      const sums = [heap.exports.lossAndGradient(family, first, gradient), ...heap.readVector(gradient)];
      expectClose(sums, [expected.loss, ...expected.lossBy].map(total), 1e-13);
      expectClose(heap.readVector(first), expected.first, 1e-13);
    });
  });

  test("stays finite far out in both tails", () => {
    for (const eta of [-1e100, -700, -40, 40, 700, 1e100]) {
      const expansion = rowDistribution(whole, given.parameters).expansion(whole.outcome, new Array(8).fill(eta));
      const values = Object.values(expansion).flat();
      expect(
        values.every((part) => part.every(Number.isFinite)),
        `${eta}`,
      ).toBe(true);
    }
  });

  test.each([0, 3])("draws row %i with its mean, variance and CDF", (row) => {
    const same = rowsOf(given, new Array(4001).fill(row));
    const one = rowDistribution(rowsOf(given, [row]), given.parameters);
    const eta = [given.predictor[row]];
    const draws = rowDistribution(same, given.parameters).draws(same.predictor, 5).sort();
    const [mean, variance] = [one.means(eta)[0], one.variances(eta)[0]];
    const squares = draws.map((value) => (value - mean) ** 2);
    const spread = total(squares.map((square) => (square - variance) ** 2));
    expect(Math.abs(total(draws) - same.n * mean)).toBeLessThan(4.5 * Math.sqrt(same.n * variance));
    expect(Math.abs(total(squares) - same.n * variance)).toBeLessThan(4.5 * Math.sqrt(spread));
    for (const value of [draws[2000], draws[3600]]) {
      const shares = [draws.lastIndexOf(value) + 1, draws.indexOf(value)].map((count) => count / same.n);
      expectClose([one.cdfs([value], eta)[0], one.cdfs([value], eta, true)[0]], shares, 0.02);
    }
  });
});

test.each([
  ["negative-binomial", "poisson"],
  ["negative-binomial-1", "poisson"],
  ["beta-binomial", "binomial"],
])("the %s is the %s at 0, and is smooth there", (family, limit) => {
  const given = reference.cases.find((candidate) => candidate.family === limit);
  const rows = { ...rowsOf(given, [0, 1, 2, 3, 4, 5, 6, 7]), family };
  const [at, near] = [0, 1e-11].map((a) => rowDistribution(rows, [a]).expansion(rows.outcome, rows.predictor));
  expectClose(
    at.loss.map((loss) => -loss),
    given.density,
    1e-11,
  );
  expectClose(near.lossBy[0], at.lossBy[0], 1e-6);
  expectClose(near.hessian, at.hessian, 1e-6);
});

test("a family or a link that the kernel lacks is an error", () => {
  expect(() => rowDistribution({ n: 1, family: "weibull" }, []).means([0])).toThrow("no family weibull");
  expect(() => rowDistribution({ n: 1, family: "binomial", link: "log" }, []).means([0])).toThrow();
  expect(() => rowDistribution({ n: 1, family: "gamma" }, []).means([0])).toThrow("parameters");
});
