// Generalised fits with their standard errors, beside glm, glmer, glmmTMB and clmm.
import { fitCase } from "../support/fit-case.mjs";
import { gamma, poisson } from "../support/hard-generalized.mjs";
import {
  addEffects,
  column,
  draws,
  regressionData,
  rounded,
  sumOfPredictors,
  unequalClusters,
} from "../support/synthetic.mjs";

/** Turns the latent outcome into 0 or 1. */
function dichotomize(data, { uniform }) {
  return { ...data, y: data.y.map((latent) => Number(uniform() < 1 / (1 + Math.exp(-latent)))) };
}

/** 316 people g who each answer 24 items h, with two predictors for people and two for items. */
function questionnaireData() {
  const random = draws(1);
  const [people, items] = [316, 24];
  const g = column(people * items, (row) => row % people);
  const h = column(people * items, (row) => Math.floor(row / people));
  const traits = column(people, () => Math.round(20 + 5 * random.normal()));
  const y = g.map((person, row) => 0.06 * traits[person] + 0.3 * (person % 4 === 0) - (h[row] % 3) - (h[row] >= 12));
  addEffects(y, g, 1.3, null, random);
  addEffects(y, h, 0.5, null, random);
  const trait = g.map((person) => traits[person]);
  const sex = Array.from(g, (person) => (person % 4 === 0 ? "male" : "female"));
  const kind = Array.from(h, (item) => "abc"[item % 3]);
  const setting = Array.from(h, (item) => (item >= 12 ? "self" : "other"));
  return dichotomize({ y, g, h, trait, sex, kind, setting }, random);
}

function logisticData() {
  const random = draws(1);
  const data = regressionData(500_000, 8, random);
  return dichotomize({ ...data, y: data.y.map((latent) => latent - 10.5) }, random);
}

/** 7,000 rows in 420 clusters, with a fixed factor of 200 levels. */
function manyLevelsData() {
  const random = draws(1);
  const data = regressionData(7000, 1, random);
  const g = unequalClusters(7000, 420, random);
  const levels = column(7000, () => random.below(200));
  const y = data.x1.map((x) => 0.3 * x);
  addEffects(y, g, 0.8, null, random);
  addEffects(y, levels, 0.4, null, random);
  return dichotomize({ ...data, y, g, f: Array.from(levels, (level) => `l${level}`) }, random);
}

/** 2,400 births to 1,600 mothers in 160 villages. Half of the 12 predictors are the mother's. */
function birthsData() {
  const random = draws(1);
  const data = regressionData(2400, 12, random);
  const mother = column(2400, (row) => (row < 1600 ? row : random.below(1600)));
  const village = mother.map((code) => Math.floor(160 * (code / 1600) ** 1.3));
  const y = column(2400, () => 0);
  for (let j = 1; j <= 12; j++) {
    if (j > 6) data[`x${j}`] = mother.map((code) => data[`x${j}`][code]);
    for (let row = 0; row < 2400; row++) y[row] += 0.3 * data[`x${j}`][row];
  }
  addEffects(y, mother, 2, null, random);
  addEffects(y, village, 1.2, null, random);
  return dichotomize({ ...data, y, mother, village }, random);
}

/** 3,000 rows in 150 clusters, with three predictors. `draw` makes an outcome of each row's linear predictor. */
const drawnData = (draw) => () => {
  const random = draws(1);
  const data = regressionData(3000, 3, random);
  const g = unequalClusters(3000, 150, random);
  const predictor = data.x1.map((x1, row) => 0.3 * (x1 + data.x2[row] + data.x3[row]));
  addEffects(predictor, g, 0.7, null, random);
  return { ...data, g, y: predictor.map((eta) => draw(eta, random)) };
};

const rating = (eta, { uniform }) => {
  const latent = eta - Math.log(1 / uniform() - 1);
  return 1 + [-1.5, -0.5, 0.5, 1.5].filter((threshold) => latent > threshold).length;
};
const duration = (eta, random) => rounded((Math.exp(1 + eta) * gamma(3, random)) / 3);
const inflatedCount = (eta, random) => (random.uniform() < 0.25 ? 0 : poisson(duration(eta, random), random));

/** Both sides take the Laplace approximation. */
const laplaceCase = (name, target, formula, makeData, family = "binomial", peer = undefined) =>
  fitCase(name, target, formula, makeData, { options: { family, quadrature: 1 }, peer });

const inTmb = (formula, rest) => ({ name: "glmmTMB", library: "glmmTMB", call: `glmmTMB(${formula}, d, ${rest})` });

const MANY_LEVELS = "y ~ x1 + f + (1 | g)";
const BIRTHS = `y ~ ${sumOfPredictors(12)} + (1 | mother) + (1 | village)`;
const CLUSTERED = `y ~ ${sumOfPredictors(3)} + (1 | g)`;

export const cases = [
  laplaceCase(
    "logistic, crossed, 7,500 rows",
    200,
    "y ~ trait + sex + kind + setting + (1 | g) + (1 | h)",
    questionnaireData,
  ),
  laplaceCase("logistic regression, 500,000 rows, 8 predictors", 3, `y ~ ${sumOfPredictors(8)}`, logisticData),
  laplaceCase(
    "logistic, a fixed factor of 200 levels",
    50,
    MANY_LEVELS,
    manyLevelsData,
    "binomial",
    inTmb(MANY_LEVELS, "family = binomial"),
  ),
  laplaceCase("logistic, mothers in villages", 50, BIRTHS, birthsData, "binomial", inTmb(BIRTHS, "family = binomial")),
  laplaceCase("ordinal, 3,000 rows", 400, CLUSTERED, drawnData(rating), "ordinal", {
    name: "clmm",
    library: "ordinal",
    call: `clmm(${CLUSTERED}, data = d)`,
    factors: ["y"],
  }),
  laplaceCase(
    "zero-inflated negative binomial, 3,000 rows",
    150,
    `${CLUSTERED}; zero ~ 1`,
    drawnData(inflatedCount),
    "negative-binomial",
    inTmb(CLUSTERED, "family = nbinom2, ziformula = ~1"),
  ),
  laplaceCase(
    "gamma, 3,000 rows",
    150,
    CLUSTERED,
    drawnData(duration),
    "gamma",
    inTmb(CLUSTERED, 'family = Gamma("log")'),
  ),
];
