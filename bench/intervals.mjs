// How often the 95% intervals of `predict` hold the truth, in a fitted cluster and in a new one.
// Usage: node bench/intervals.mjs [DATA SETS A SCENARIO]
import { fit, listPredictions } from "../dist/node/index.js";
import { column, draws, poisson } from "./support/synthetic.mjs";

const sets = Number(process.argv[2] ?? 1000);

const SCENARIOS = [
  { name: "linear, 8 clusters of 5", clusters: 8, size: 5 },
  { name: "linear, 40 clusters of 5", clusters: 40, size: 5 },
  { name: "linear, 20 clusters of 10, random slopes", clusters: 20, size: 10, slopes: true },
  { name: "Poisson, 40 clusters of 5", clusters: 40, size: 5, family: "poisson" },
];

/** Whether each interval covers: of the mean and of an outcome, in cluster 0 and in one more than were fitted. */
function coverOnce({ clusters, size, slopes, family }, seed) {
  const random = draws(seed);
  const effects = column(clusters + 1, () => 0.7 * random.normal());
  const ownSlopes = column(clusters + 1, () => 0.5 + (slopes ? 0.4 * random.normal() : 0));
  const meanOf = (g, x) => (family ? Math.exp : Number)(1 + effects[g] + ownSlopes[g] * x);
  const draw = (mean) => (family ? poisson(mean, random) : mean + random.normal());
  const g = column(clusters * size, (row) => Math.floor(row / size));
  const x = column(g.length, random.normal);
  const y = column(g.length, (row) => draw(meanOf(g[row], x[row])));
  const model = fit({ y, x, g }, `y ~ x + (1${slopes ? " + x" : ""} | g)`, { family });
  const rows = { g: [0, clusters], x: [1, 1] };
  return ["confidence", "prediction"].flatMap((interval) =>
    listPredictions(model, rows, { interval }).predictions.map(({ lower, upper }, row) => {
      const mean = meanOf(rows.g[row], 1);
      const truth = interval === "confidence" ? mean : draw(mean);
      return truth >= lower && truth <= upper;
    }),
  );
}

console.log(`Of ${sets} data sets: the mean in a fitted and a new cluster, then an outcome in each.`);
for (const [place, scenario] of SCENARIOS.entries()) {
  const results = Array.from({ length: sets }, (_, set) => coverOnce(scenario, 100_000 * place + set));
  const rates = [0, 1, 2, 3].map((k) => `${((100 * results.filter((own) => own[k]).length) / sets).toFixed(1)}%`);
  console.log(`${scenario.name}: ${rates.join(", ")}`);
}
