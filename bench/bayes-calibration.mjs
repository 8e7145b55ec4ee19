// Simulation-based calibration of `bayes` (Talts et al. 2018). Each data set comes from parameters that were drawn from
// the priors, so under an exact sampler a true value's rank among its posterior draws is uniform.
// Usage: node bench/bayes-calibration.mjs [DATA SETS A MODEL] [WORKERS] [PART OF A MODEL'S NAME]
import { bayes } from "../dist/node/index.js";
import { column, draws } from "./support/synthetic.mjs";

const sets = Number(process.argv[2] ?? 200);
const workers = process.argv[3] ? Number(process.argv[3]) : undefined;
const [CLUSTERS, ITEMS, BINS, KEPT, THINNING] = [8, 6, 10, 99, 4];
/** The 99th percentile of χ² with 9 degrees of freedom. */
const CRITICAL = 21.67;
const ROWS = CLUSTERS * ITEMS;
const logistic = ({ uniform }) => Math.log(1 / uniform() - 1);
const byValue = (a, b) => a - b;

const intercept = { prior: { "(Intercept)": "normal(0, 1)" }, truth: ({ normal }) => ({ "(Intercept)": normal() }) };
const models = [
  {
    name: "Gaussian",
    family: "gaussian",
    prior: { ...intercept.prior, sigma: "half-normal(1)" },
    truth: (random) => ({ ...intercept.truth(random), sigma: Math.abs(random.normal()) }),
    outcome: (eta, truth, random) => eta + truth["(Intercept)"] + truth.sigma * random.normal(),
  },
  {
    name: "binary",
    family: "binomial",
    ...intercept,
    outcome: (eta, truth, random) => Number(eta + truth["(Intercept)"] + logistic(random) > 0),
    values: 2,
  },
  {
    name: "ordinal",
    family: "ordinal",
    prior: { thresholds: "normal(0, 1.5)" },
    truth: ({ normal }) =>
      Object.fromEntries(
        [1, 2, 3]
          .map(() => 1.5 * normal())
          .sort(byValue)
          .map((cut, k) => [`threshold(${k}|${k + 1})`, cut]),
      ),
    outcome(eta, truth, random) {
      const latent = eta + logistic(random);
      return [0, 1, 2].filter((k) => latent > truth[`threshold(${k}|${k + 1})`]).length;
    },
    values: 4,
  },
];

/** Correlated slopes in clusters g, crossed with items h. x has the mean 0, where the priors apply. */
function simulate(model, random) {
  const { normal, uniform } = random;
  const [intercepts, slopes, items] = [1, 2, 3].map(() => Math.abs(normal()));
  // For two effects, LKJ(2) is Beta(2, 2) on (−1, 1), as is the median of three uniforms.
  const [, rho] = [1, 2, 3].map(() => 2 * uniform() - 1).sort(byValue);
  const truth = {
    ...model.truth(random),
    x: normal(),
    "sd(1|g)": intercepts,
    "sd(x|g)": slopes,
    "cor(1,x|g)": rho,
    "sd(1|h)": items,
  };
  const [g, h, raw] = [(row) => Math.floor(row / ITEMS), (row) => row % ITEMS, normal].map((at) => column(ROWS, at));
  const mean = raw.reduce((a, b) => a + b) / ROWS;
  const x = raw.map((value) => value - mean);
  const [u, v, e] = [CLUSTERS, CLUSTERS, ITEMS].map((count) => column(count, normal));
  const slope = (j) => truth.x + slopes * (rho * u[j] + Math.sqrt(1 - rho * rho) * v[j]);
  const y = column(ROWS, (i) =>
    model.outcome(intercepts * u[g[i]] + slope(g[i]) * x[i] + items * e[h[i]], truth, random),
  );
  // Choosing data sets by their data leaves the ranks uniform.
  return new Set(y).size < (model.values ?? 2) ? simulate(model, random) : { truth, data: { y, x, g, h } };
}

async function ranksOf(model, seed) {
  const { truth, data } = simulate(model, draws(seed));
  const prior = { ...model.prior, x: "normal(0, 1)", sd: "half-normal(1)" };
  const sampling = { chains: 1, draws: KEPT * THINNING, seed, workers, insist: true, keepDraws: true, refits: 0 };
  const [fit] = (await bayes(data, "y ~ x + (1 + x | g) + (1 | h)", { family: model.family, prior, ...sampling }))
    .models;
  return fit.draws.map(({ name, values }) => [
    name,
    values.filter((value, s) => s % THINNING === 0 && value < truth[name]).length,
  ]);
}

console.log(
  `${sets} data sets a model, of ${CLUSTERS} clusters by ${ITEMS} items. One χ² in 100 exceeds ${CRITICAL} by chance.\n`,
);
console.log("| Model | Parameter | Ranks, by tenth | χ²(9) | In the central 80% |\n|---|---|---|---|---|");
for (const [m, model] of models.entries()) {
  if (!model.name.includes(process.argv[4] ?? "")) continue;
  const counts = new Map();
  for (let set = 0; set < sets; set++) {
    for (const [name, rank] of await ranksOf(model, m * sets + set)) {
      if (!counts.has(name)) counts.set(name, Array(BINS).fill(0));
      counts.get(name)[Math.floor((rank * BINS) / (KEPT + 1))]++;
    }
  }
  for (const [name, bins] of counts) {
    const chiSquare = bins.reduce((total, count) => total + (count - sets / BINS) ** 2 / (sets / BINS), 0);
    const central = `${((100 * (sets - bins[0] - bins[BINS - 1])) / sets).toFixed(1)}%`;
    console.log(
      `| ${[model.name, name.replace("|", "\\|"), bins.join(" "), chiSquare.toFixed(1), central].join(" | ")} |`,
    );
  }
}
