// Gaussian fits by ML, from columns in memory, beside lme4 and lm; and the whole command beside Rscript.
import { fit } from "../../dist/node/index.js";
import { writeCsv } from "../support/files.mjs";
import { fitCase } from "../support/fit-case.mjs";
import { hasR, rScript } from "../support/r.mjs";
import {
  clusteredData,
  crossedData,
  draws,
  factorialData,
  nestedData,
  ratingsData,
  regressionData,
  schoolData,
  shuffled,
  sumOfPredictors,
} from "../support/synthetic.mjs";
import { timeCommand, timeFresh, timeProgram } from "../support/time.mjs";

const SLOPE = "y ~ x1 + (1 + x1 | g)";
const WIDE_SLOPE = "y ~ x1 + x2 + x3 + x4 + (1 + x1 | g)";
const SCHOOLS = "y ~ x1 + (1 | pupil) + (1 | teacher) + (1 | school)";

function commandCase(name, target, makeData, fixed) {
  const formulas = [`y ~ ${fixed} + (1 | g)`, `y ~ ${fixed} + (1 + x1 | g)`];
  const run = ({ tiny, alone }) => {
    const path = writeCsv(shuffled(tiny ? clusteredData(200, 20, 6) : makeData()));
    const script = rScript(`library(lme4); d <- read.csv("${path}")
      anova(${formulas.map((formula) => `lmer(${formula}, d, REML = FALSE)`).join(", ")})`);
    const peer = hasR && !alone ? timeProgram("Rscript", [script], target > 10 ? 1 : 3).cpu : undefined;
    return { ours: timeCommand(["compare", path, ...formulas]).cpu, peer, peerName: "Rscript" };
  };
  return { name, target, run };
}

/** The growth of a fresh process's peak memory over one fit, as a multiple of the data's columns. */
function memoryCase(name, limit, formula, small, large) {
  const run = ({ tiny }) => {
    const script = `import { fit } from "${new URL("../../dist/node/index.js", import.meta.url)}";
      import * as synthetic from "${new URL("../support/synthetic.mjs", import.meta.url)}";
      fit(synthetic.${small}, "${formula}");
      const data = synthetic.shuffled(synthetic.${tiny ? small : large});
      gc();
      await new Promise((done) => setTimeout(done, 500));
      const before = process.memoryUsage().rss;
      fit(data, "${formula}");
      console.log(1024 * process.resourceUsage().maxRSS - before, 8 * data.y.length * Object.keys(data).length);`;
    const { stdout } = timeProgram(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], 1);
    const [growth, columns] = stdout.split(" ").map(Number);
    return { value: growth / columns, unit: "×", remark: `${Math.round(growth / 2 ** 20)} MB` };
  };
  return { name, limit, run };
}

function manyEffects(slopes, bar) {
  const effects = sumOfPredictors(slopes);
  return `y ~ ${sumOfPredictors(7)} + (1 + ${effects} ${bar} g) + (1 + ${effects} ${bar} h)`;
}

function growthCase(rows) {
  const run = async (options) => {
    const work = (data) => fit(data, WIDE_SLOPE, { reml: false });
    const time = async (n) => (await timeFresh(shuffled(clusteredData(n, n / 50, 4)), work, options)).ms;
    const n = options.tiny ? 1e3 : rows;
    return { value: (await time(10 * n)) / (await time(n)), unit: "×" };
  };
  return {
    name: `time for ten times ${rows.toLocaleString("en")} rows and their clusters`,
    limit: 12,
    slow: true,
    run,
  };
}

export const cases = [
  fitCase("random slope, 200 rows, 20 clusters", 350, SLOPE, () => clusteredData(200, 20, 1)),
  fitCase("random intercept, 7,000 rows, 420 clusters", 200, "y ~ x1 + (1 | g)", () => clusteredData(7000, 420, 1)),
  fitCase("random slope, 7,000 rows, 420 clusters", 300, SLOPE, () => clusteredData(7000, 420, 1)),
  fitCase("random slope, 1,000,000 rows, 20,000 clusters", 400, WIDE_SLOPE, () => clusteredData(1e6, 2e4, 4)),
  memoryCase(
    "memory of that fit, over its columns",
    3,
    WIDE_SLOPE,
    "clusteredData(200, 20, 4)",
    "clusteredData(1e6, 2e4, 4)",
  ),
  ...[1e4, 1e5, 1e6].map(growthCase),
  fitCase("regression, 500,000 rows, 8 predictors", 10, `y ~ ${sumOfPredictors(8)}`, () =>
    regressionData(5e5, 8, draws(1)),
  ),
  fitCase("three nested levels, 40,000 rows", 300, "y ~ x1 + (1 | a) + (1 | b) + (1 | c)", () => nestedData(4e4)),
  fitCase("crossed slopes, 50 by 20, unbalanced", 150, `${SLOPE} + (1 + x1 | h)`, () => crossedData(50, 20)),
  fitCase("crossed intercepts, 70,000 rows, 3,000 by 1,100", 9, "y ~ x1 + (1 | g) + (1 | h)", () =>
    ratingsData(7e4, 3000, 1100),
  ),
  fitCase("56 subjects by 32 items, 8 uncorrelated effects each", 100, manyEffects(7, "||"), factorialData),
  fitCase("56 subjects by 32 items, 5 correlated effects each", 200, manyEffects(4, "|"), factorialData),
  fitCase("sparse crossing, 20,000 pupils, 3,000 teachers, 200 schools", 10, SCHOOLS, () => schoolData(200)),
  fitCase("sparse crossing on a grid, which fills in more", undefined, SCHOOLS, () => schoolData(200, { grid: true }), {
    slow: true,
  }),
  fitCase("ten times the sparse crossing", 15, SCHOOLS, () => schoolData(2000), { slow: true }),
  memoryCase(
    "memory of ten times the sparse crossing, over its columns",
    undefined,
    SCHOOLS,
    "schoolData(20)",
    "schoolData(2000)",
  ),
  commandCase("whole command: compare, 7,000 rows", 8, () => clusteredData(7000, 420, 4), sumOfPredictors(1)),
  commandCase(
    "whole command: compare, 600,000 rows by 8 columns",
    30,
    () => clusteredData(6e5, 12000, 6),
    sumOfPredictors(6),
  ),
];
