// Fits small, hard models of every family and covariance structure, and checks each against others that must agree.
// Usage: node bench/sweep.mjs [MODELS] [FIRST_SEED]. Half have their nodes chosen, and half take Laplace's approximation.
// It fails if one is unconverged, ends above a model inside it, or changes when its rows, its terms and its units do.
// Where the report itself says that the numbers depend on the approximation, such a fault is counted apart.
// The search has been tuned on seeds below the default, which leaves the others fresh.
import { fit, OckhamError } from "../dist/node/index.js";
import { hardGeneralizedCase } from "./support/hard-generalized.mjs";
import { hardRepeatedCase } from "./support/hard-repeated.mjs";
import { draws, shuffled } from "./support/synthetic.mjs";

const MISS = 1e-3;
const [count = 5000, first = 3_010_000] = process.argv.slice(2).map(Number);

/** Null for a model that the data rightly rule out, such as a hurdle with no zeros. */
function fitted(data, formula, options) {
  try {
    return fit(data, formula, { reml: false, ...options });
  } catch (error) {
    if (error instanceof OckhamError && error.code !== "internal") return null;
    throw error;
  }
}

const isFlagged = ({ notes }) => notes.some(({ code }) => code === "separation" || code === "rough-approximation");

/** What is counted for one case, and the evaluations of its fit. */
function examine(seed, { data, family, formula, reordered, inside }) {
  const asked = draws(-seed).below(2) ? 1 : undefined;
  const model = fitted(data, formula, { family, quadrature: asked });
  if (!model) return { found: { models: 1, refused: 1 }, evaluations: 0 };
  const rescaled = { ...data, x: data.x.map((value) => 1000 * value), z: data.z.map((value) => value / 60) };
  const twin = fitted(shuffled(rescaled, seed), reordered, { family, quadrature: asked }) ?? {
    deviance: NaN,
    notes: [],
  };
  const { quadrature, deviance, converged, evaluations } = model;
  const better = inside
    .map((other) => fitted(data, other.formula, { family: other.family, quadrature }))
    .filter((other) => other && other.deviance < deviance - MISS);
  const faults = {
    unconverged: !converged,
    above: better.length > 0,
    changed: !(Math.abs(twin.deviance - deviance) <= MISS),
  };
  const failed = Object.keys(faults).filter((name) => faults[name]);
  const flagged = isFlagged(model) || isFlagged(twin) || (better.length > 0 && better.every(isFlagged));
  if (failed.length > 0) {
    const others = [twin, ...better].map((other) => other.deviance.toFixed(3)).join(", ");
    const verdict = `${flagged ? "flagged, " : ""}${failed} (${deviance.toFixed(3)} beside ${others})`;
    console.log(`Seed ${seed}, ${family}, ${formula}, ${quadrature} nodes: ${verdict}`);
    if (!flagged) process.exitCode = 1;
  }
  const found = { models: 1, quadrature: quadrature > 1, flagged, "flagged faults": flagged && failed.length > 0 };
  return { found: flagged ? found : { ...found, ...faults }, evaluations };
}

const totals = {};
let mostEvaluations = 0;
for (let seed = first; seed < first + count; seed++) {
  const repeated = seed % 8 === 0;
  const example = (repeated ? hardRepeatedCase : hardGeneralizedCase)(seed);
  const { found, evaluations } = examine(seed, example);
  mostEvaluations = Math.max(mostEvaluations, evaluations);
  for (const row of [repeated ? "residual or sigma part" : example.family, "all"]) {
    totals[row] ??= {};
    for (const name in found) totals[row][name] = (totals[row][name] ?? 0) + found[name];
  }
}
const { all, ...kinds } = totals;
console.table({ ...kinds, all });
console.log(`The longest fit took ${mostEvaluations} evaluations.`);
