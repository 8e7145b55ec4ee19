// Shapes of work that have no target of their own, to find the slowest corner.
import { compare, fit } from "../../dist/node/index.js";
import { fitCase } from "../support/fit-case.mjs";
import { hasR, rFrame, timeR } from "../support/r.mjs";
import { addEffects, clusteredData, column, draws, regressionData, sumOfPredictors } from "../support/synthetic.mjs";
import { timeCall } from "../support/time.mjs";

const SLOPE = "y ~ x1 + (1 + x1 | g)";
const shape = (name, ...rest) => fitCase(name, undefined, ...rest);

function withFactor(data, levels) {
  const { below } = draws(2);
  return { ...data, f: Array.from(data.y, () => `level${below(levels)}`) };
}

function sixSlopes() {
  const data = clusteredData(7000, 200, 6);
  for (let j = 2; j <= 6; j++) addEffects(data.y, data.g, 0.2, data[`x${j}`], draws(j));
  return data;
}

const withTextLabels = (data) => ({ ...data, g: Array.from(data.g, (label) => `school ${label}`) });

function repeatedMeasures(subjects) {
  const random = draws(4);
  const n = 24 * subjects;
  const data = { ...regressionData(n, 1, random), s: column(n, (row) => Math.floor(row / 24)) };
  Object.assign(data, { a: column(n, (row) => row % 3), b: column(n, (row) => row % 4) });
  for (const part of [data.a, data.b, null])
    addEffects(
      data.y,
      data.s.map((s, row) => 4 * s + (part?.[row] ?? 0)),
      0.5,
      null,
      random,
    );
  return data;
}

const rowObjects = (data) => Array.from(data.y, (y, row) => ({ y, x1: data.x1[row], g: data.g[row] }));

async function manyCandidates(options) {
  const data = clusteredData(7000, 420, 25);
  const formulas = Array.from(
    { length: 50 },
    (_, m) => `y ~ ${sumOfPredictors(1 + (m >> 1))} + (1${m % 2 ? " + x1" : ""} | g)`,
  );
  const ours = await timeCall(() => compare(data, formulas), options);
  if (!hasR || options.tiny) return { ours };
  const work = `sapply(c(${formulas.join(", ")}), function(f) AIC(lmer(f, d, REML = FALSE)))`;
  return { ours, peer: timeR(`library(lme4); d <- ${rFrame(data, ["g"])}`, work).ms, peerName: "lmer" };
}

/** How far the process grows between the 20,000th fit and the 100,000th, a tenth of them refused. */
function manyFits({ tiny }) {
  const data = clusteredData(200, 20, 1);
  const exact = { ...data, y: data.x1 };
  const sizeAfter = (count) => {
    for (let i = 0; i < count; i++) {
      try {
        fit(i % 10 ? data : exact, SLOPE);
      } catch (error) {
        if (error.code !== "invalid-outcome") throw error;
      }
    }
    return process.memoryUsage().rss / 2 ** 20;
  };
  const before = sizeAfter(tiny ? 20 : 2e4);
  return { value: sizeAfter(tiny ? 80 : 8e4) - before, unit: " MB" };
}

export const cases = [
  shape("200 fixed columns, 7,000 rows", `y ~ ${sumOfPredictors(200)} + (1 | g)`, () => clusteredData(7000, 420, 200)),
  shape("regression on 200 columns, 20,000 rows", `y ~ ${sumOfPredictors(200)}`, () =>
    regressionData(2e4, 200, draws(1)),
  ),
  shape("a factor with 500 levels, 20,000 rows", "y ~ x1 + f + (1 | g)", () =>
    withFactor(clusteredData(2e4, 420, 1), 500),
  ),
  shape("200,000 clusters of about 3 rows", SLOPE, () => clusteredData(6e5, 2e5, 1)),
  shape("six correlated slopes, 7,000 rows", `y ~ ${sumOfPredictors(6)} + (${sumOfPredictors(6)} | g)`, sixSlopes),
  shape("text identifiers, 70,000 rows", SLOPE, () => withTextLabels(clusteredData(7e4, 4200, 1))),
  shape("row objects, 70,000 rows", SLOPE, () => clusteredData(7e4, 4200, 1), { convert: rowObjects }),
  shape("two within-subject factors, 1,000 subjects", "y ~ x1 + (1 | s) + (1 | s:a) + (1 | s:b)", () =>
    repeatedMeasures(1000),
  ),
  { name: "50 candidate models, 7,000 rows", run: manyCandidates },
  { name: "memory growth over 100,000 fits", run: manyFits },
].map((item) => ({ ...item, slow: true }));
