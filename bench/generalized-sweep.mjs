// Fits small, hard generalised mixed models of every family, and checks each against others that must agree with it.
// Usage: node bench/generalized-sweep.mjs [MODELS] [FIRST_SEED]. A third of them have their nodes chosen, and the rest
// take Laplace's approximation. It fails if any is unconverged, ends above a model inside it, or changes when its
// rows, its terms and its units do.
import { fit, OckhamError } from "../dist/node/index.js";
import { hardGeneralizedCase } from "./support/hard-generalized.mjs";
import { draws, shuffled } from "./support/synthetic.mjs";

const MISS = 1e-3;
const [count = 5000, first = 1_000_000] = process.argv.slice(2).map(Number);

/** Null for a model that the data rightly rule out, such as a hurdle with no zeros. */
function fitted(data, formula, options) {
  try {
    return fit(data, formula, { reml: false, ...options });
  } catch (error) {
    if (error instanceof OckhamError && error.code !== "internal") return null;
    throw error;
  }
}

/** Where effects grow without end, or no rule is accurate, the report says that the numbers depend on the approximation. */
const flagged = ({ notes }) => notes.some(({ code }) => code === "separation" || code === "rough-approximation");

const totals = {};
let mostEvaluations = 0;
for (let seed = first; seed < first + count; seed++) {
  const { data, family, formula, reordered, inside } = hardGeneralizedCase(seed);
  const asked = draws(-seed).below(3) ? 1 : undefined;
  const model = fitted(data, formula, { family, quadrature: asked });
  const found = { models: true, refused: !model };
  if (model) {
    const rescaled = { ...data, x: data.x.map((value) => 1000 * value), z: data.z.map((value) => value / 60) };
    const twin = fit(shuffled(rescaled, seed), reordered, { family, quadrature: asked, reml: false });
    const { quadrature, deviance } = model;
    const smaller = inside.map((other) => fitted(data, other.formula, { family: other.family, quadrature }));
    const excess = Math.max(...smaller.map((other) => deviance - (other?.deviance ?? Infinity)));
    const faults = {
      unconverged: !model.converged,
      "above one inside": excess > MISS,
      changed: !(Math.abs(twin.deviance - deviance) <= MISS),
    };
    const failed = Object.keys(faults).filter((name) => faults[name]);
    const warned = flagged(model) || flagged(twin);
    Object.assign(found, {
      quadrature: quadrature > 1,
      flagged: warned,
      "flagged faults": warned && failed.length > 0,
    });
    for (const name in faults) found[name] = faults[name] && !warned;
    mostEvaluations = Math.max(mostEvaluations, model.evaluations);
    if (failed.length) {
      const detail = `${excess.toPrecision(2)} above, ${(twin.deviance - deviance).toPrecision(2)} changed`;
      console.log(
        `Seed ${seed}, ${family}, ${formula}, ${quadrature} nodes${warned ? ", flagged" : ""}: ${failed} (${detail})`,
      );
      if (!warned) process.exitCode = 1;
    }
  }
  for (const row of [family, "all"]) {
    totals[row] ??= {};
    for (const name in found) totals[row][name] = (totals[row][name] ?? 0) + found[name];
  }
}
const { all, ...families } = totals;
console.table({ ...families, all });
console.log(`The longest fit took ${mostEvaluations} evaluations.`);
