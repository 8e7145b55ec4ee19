// Logistic fits with their standard errors, beside glmer and glm.
import { fitCase } from "../support/fit-case.mjs";
import { addEffects, column, draws, regressionData, sumOfPredictors } from "../support/synthetic.mjs";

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

const logisticCase = (name, target, formula, makeData) =>
  fitCase(name, target, formula, makeData, { options: { family: "binomial" } });

export const cases = [
  logisticCase(
    "logistic, crossed, 7,500 rows",
    200,
    "y ~ trait + sex + kind + setting + (1 | g) + (1 | h)",
    questionnaireData,
  ),
  logisticCase("logistic regression, 500,000 rows, 8 predictors", 3, `y ~ ${sumOfPredictors(8)}`, logisticData),
];
