// How often 95% intervals hold the true coefficient after `select` has chosen by AICc: the chosen model's own, those of
// the averaged coefficients, and those from repeating the choice on resamples.
// Usage: node bench/selection-coverage.mjs [DATA SETS A SCENARIO] [RESAMPLES]
import { select } from "../dist/node/index.js";
import { addEffects, column, draws, sumOfPredictors } from "./support/synthetic.mjs";

const [sets = 300, resamples = 200] = process.argv.slice(2).map(Number);

/** Each true slope, in about the standard errors that it has in the widest model. */
const SIZES = [0, 0, 1, 2, 4];

const SCENARIOS = [
  { name: "regression, 100 rows", rows: 100, clusters: 0 },
  { name: "random intercept, 40 clusters of 5", rows: 200, clusters: 40 },
];

/** Predictors that correlate at .5. */
function dataSet({ rows, clusters }, seed) {
  const random = draws(seed);
  const shared = column(rows, random.normal);
  const predictors = SIZES.map(() => shared.map((value) => value + random.normal()));
  const slopes = SIZES.map((size) => size / Math.sqrt(rows));
  const y = column(rows, (row) => predictors.reduce((sum, x, j) => sum + slopes[j] * x[row], random.normal()));
  const g = column(rows, (row) => row % (clusters || 1));
  if (clusters) addEffects(y, g, 0.7, null, random);
  return { slopes, data: { y, g, ...Object.fromEntries(predictors.map((x, j) => [`x${j + 1}`, x])) } };
}

const ABSENT = { lower: 0, upper: 0 };
const share = (flags) =>
  flags.length > 0 ? `${((100 * flags.filter(Boolean).length) / flags.length).toFixed(1)}%` : "";

console.log(
  `${sets} data sets a scenario, ${resamples} resamples each. A term that was left out has the interval [0, 0].\n`,
);
console.log(
  "| Data | True slope, in SEs | Chosen | Own, where chosen | Own | Averaged | Resampled |\n|---|---|---|---|---|---|---|",
);
for (const scenario of SCENARIOS) {
  const formula = `y ~ ${sumOfPredictors(SIZES.length)}${scenario.clusters ? " + (1 | g)" : ""}`;
  const records = [];
  for (let seed = 1; seed <= sets; seed++) {
    const { slopes, data } = dataSet(scenario, seed);
    const { details, averaged, stability } = await select(data, formula, { stability: resamples, seed, workers: 1 });
    for (const [j, slope] of slopes.entries()) {
      const within = (list) => list.find(({ name }) => name === `x${j + 1}`) ?? ABSENT;
      const covers = (list) => within(list).lower <= slope && slope <= within(list).upper;
      const covered = [details.coefficients, averaged, stability.coefficients].map(covers);
      records.push({ size: SIZES[j], chosen: within(details.coefficients) !== ABSENT, covered });
    }
  }
  for (const size of new Set(SIZES)) {
    const own = records.filter((record) => record.size === size);
    const whereChosen = own.filter(({ chosen }) => chosen).map(({ covered }) => covered[0]);
    const columns = [
      own.map(({ chosen }) => chosen),
      whereChosen,
      ...[0, 1, 2].map((kind) => own.map(({ covered }) => covered[kind])),
    ];
    console.log(`| ${[scenario.name, size, ...columns.map(share)].join(" | ")} |`);
  }
}
