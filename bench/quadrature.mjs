// Checks the nodes that a fit chooses against many more, on seeded models of every family that quadrature can reach.
// Usage: node bench/quadrature.mjs [MODELS] [FIRST_SEED]. It fails if a coefficient, a threshold or a zero part's
// coefficient is over a tenth of its standard error from the finer rule's, and the fit has no note that says so.
import { fit } from "../dist/node/index.js";
import { FAMILIES } from "./support/hard-generalized.mjs";
import { addEffects, column, draws } from "./support/synthetic.mjs";

const [count = 300, first = 1_000_000] = process.argv.slice(2).map(Number);

/** The random terms, the nodes of the finer rule, and the most clusters. */
const STRUCTURES = [
  ...new Array(5).fill(["(1 | g)", 100, 600]),
  ["(1 + x | g)", 31, 120],
  ["(1 + x || g)", 31, 120],
  ["(1 | g) + (1 | k)", 31, 120],
  ["(1 + x + z | g)", 13, 40],
];

/** Clusters of 2 to 12 rows, in pairs k, with common or rare outcomes. */
function drawnCase(seed) {
  const random = draws(seed);
  const oneOf = (choices) => choices[random.below(choices.length)];
  const {
    family,
    draw,
    outcome = "y",
    part,
  } = oneOf(FAMILIES.filter(({ family }) => !/gaussian|lognormal/.test(family)));
  const [terms, nodes, most] = oneOf(STRUCTURES);
  const size = terms === "(1 | g)" ? oneOf([2, 3, 5, 12]) : oneOf([6, 12]);
  const n = size * (20 + random.below(most - 20));
  const [g, k] = [column(n, (row) => Math.floor(row / size)), column(n, (row) => Math.floor(row / 2))];
  const [x, z, trials] = [column(n, random.normal), column(n, random.normal), column(n, () => 2 + random.below(6))];
  const level = oneOf([-2.5, -1, 0, 1]);
  const predictor = x.map((value) => level + 0.5 * value);
  addEffects(predictor, g, oneOf([0.3, 0.7, 1.2, 2]), null, random);
  if (terms.includes("x")) addEffects(predictor, g, 0.5, x, random);
  if (terms.includes("k")) addEffects(predictor, k, 0.7, null, random);
  const y = predictor.map((eta, i) => (part && random.uniform() < 0.25 ? 0 : draw(eta, 3, trials[i], random)));
  const data = { y, rest: trials.map((total, i) => total - y[i]), x, z, g, k };
  return { data, family, nodes, formula: `${outcome} ~ x + z + ${terms}${part ? `; ${part} ~ 1` : ""}` };
}

const estimatesOf = ({ coefficients, thresholds, zero }) => [...coefficients, ...(thresholds ?? []), ...(zero ?? [])];

/** The largest difference between two fits, in the second's standard errors. */
function shift(model, finer) {
  const estimates = estimatesOf(model);
  const shifts = estimatesOf(finer).map(({ estimate, se }, j) => Math.abs(estimates[j].estimate - estimate) / se);
  return Math.max(0, ...shifts.filter(Number.isFinite));
}

const totals = {
  models: 0,
  flagged: 0,
  "kept Laplace": 0,
  "Laplace is off": 0,
  "default is off": 0,
  "largest shift": 0,
};
for (let seed = first; seed < first + count; seed++) {
  const { data, family, formula, nodes } = drawnCase(seed);
  const model = fit(data, formula, { family });
  totals.models++;
  if (model.notes.some(({ code }) => code === "separation" || code === "rough-approximation")) {
    totals.flagged++;
    continue;
  }
  const finer = fit(data, formula, {
    family,
    quadrature: Math.max(nodes, model.quadrature + (model.quadrature < 100) * 4),
  });
  const off = model.converged ? shift(model, finer) : Infinity;
  totals["kept Laplace"] += model.quadrature === 1;
  totals["Laplace is off"] += shift(fit(data, formula, { family, quadrature: 1 }), finer) > 0.1;
  totals["largest shift"] = Math.max(totals["largest shift"], off);
  if (off <= 0.1) continue;
  totals["default is off"]++;
  process.exitCode = 1;
  console.log(`Seed ${seed}, ${family}, ${formula}, ${model.quadrature} nodes: ${off.toFixed(2)} standard errors`);
}
console.table(totals);
