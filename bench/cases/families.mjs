// Ordinal, zero-inflated and gamma fits by Laplace's approximation, beside clmm and glmmTMB.
import { fitCase } from "../support/fit-case.mjs";
import { addEffects, column, draws } from "../support/synthetic.mjs";

const [ROWS, CLUSTERS] = [3000, 150];

/** Two covariates and a condition in 150 clusters. `outcome` draws a row's y from its linear predictor. */
function dataWith(outcome) {
  const random = draws(1);
  const g = column(ROWS, (row) => row % CLUSTERS);
  const [x, z] = [0, 1].map(() => column(ROWS, random.normal));
  const arm = Array.from({ length: ROWS }, () => "abc"[random.below(3)]);
  const eta = x.map((value, row) => 0.4 * value - 0.2 * z[row] + 0.3 * (arm[row] === "b"));
  addEffects(eta, g, 0.6, null, random);
  return { y: eta.map((value, row) => outcome(value, x[row], random)), x, z, arm, g };
}

/** A gamma variable of shape 3 and mean 1. */
const gamma = ({ uniform }) => -Math.log(uniform() * uniform() * uniform()) / 3;

function rating(eta, _x, { uniform }) {
  const latent = eta + Math.log(1 / uniform() - 1);
  return 1 + [-1.5, -0.3, 0.7, 2].filter((threshold) => latent > threshold).length;
}

function inflatedCount(eta, x, random) {
  if (random.uniform() < 1 / (1 + Math.exp(1 - 0.5 * x))) return 0;
  const mean = Math.exp(1 + eta) * gamma(random);
  let count = -1;
  for (let time = 0; time < mean; count++) time -= Math.log(random.uniform());
  return count;
}

const RIGHT = "x + z + arm + (1 | g)";
const tmb = (settings) => ({ name: "glmmTMB", library: "glmmTMB", call: `glmmTMB(y ~ ${RIGHT}, d, ${settings})` });
const familyCase = (name, target, family, part, outcome, peer) =>
  fitCase(`${name}, 3,000 rows, 150 clusters`, target, `y ~ ${RIGHT}${part}`, () => dataWith(outcome), {
    options: { family, quadrature: 1 },
    peer,
  });

export const cases = [
  familyCase("ordinal", 400, "ordinal", "", rating, {
    name: "clmm",
    library: "ordinal",
    call: `clmm(y ~ ${RIGHT}, data = d)`,
    factors: ["y"],
  }),
  familyCase(
    "zero-inflated negative binomial",
    150,
    "negative-binomial",
    "; zero ~ x",
    inflatedCount,
    tmb("nbinom2, ziformula = ~x"),
  ),
  familyCase("gamma", 150, "gamma", "", (eta, _x, random) => Math.exp(eta) * gamma(random), tmb("Gamma(log)")),
];
