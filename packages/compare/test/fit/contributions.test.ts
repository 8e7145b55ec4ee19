import { leverages } from "@ockham/core-wasm";
import { expect, test } from "vitest";
import { topGroupings } from "../../src/comparison/clustering.ts";
import { contributions, devianceOn, unitScores } from "../../src/fit/contributions.ts";
import { rowsAsUnits } from "../../src/formula/clusters.ts";
import { fullColumns } from "../../src/formula/columns.ts";
import { withOnlyRows } from "../../src/formula/rows.ts";
import { fit } from "../../src/index.ts";
import { sumOf } from "../../src/sums.ts";
import { example } from "../comparison/helpers.ts";

const schools = await example("schools");

test.each([
  ["score ~ ses + (ses | school) + (1 | school:sex) + offset(homework)", "gaussian", 1],
  ["score ~ ses + sex", "lognormal", 1],
  ["passed ~ ses + (ses | school)", "binomial", 1],
  ["passed ~ ses + (1 | school)", "binomial:probit", 9],
  ["cbind(absences, 2 * homework) ~ ses + (1 | school)", "binomial", 1],
  ["absences ~ ses + (1 | school/sex)", "poisson", 5],
  ["absences ~ ses + offset(log(size)) + (1 | school)", "negative-binomial", 1],
  ["absences ~ ses; zero ~ size", "poisson", 1],
  ["absences ~ ses + (1 | school); hurdle ~ ses", "negative-binomial", 1],
  ["pmin(absences, 3) ~ ses", "ordinal", 1],
])("the units' likelihoods of %s (%s) sum to the model's, and exact scores to zero", (formula, family, quadrature) => {
  const model = fit(schools, formula, { family, quadrature, reml: false });
  const [units = rowsAsUnits(model.n)] = topGroupings([model.design]);
  const { logLikelihood, covarianceScores, auxiliaryScores, rowScores } = contributions(model, units);
  expect(-2 * sumOf(logLikelihood)).toBeCloseTo(model.deviance, 5);
  expect(devianceOn(model, model.design)).toBeCloseTo(model.deviance, 5);
  if (model.sigma === null && model.random.length > 0) return;
  const fixedScores = fullColumns(unitScores(model, rowScores, units), units.count);
  for (const scores of [...covarianceScores, ...auxiliaryScores, ...fixedScores]) {
    expect(Math.abs(sumOf(scores))).toBeLessThan(1e-4 * Math.hypot(...scores));
  }
});

test("a cluster's likelihood is what the others lack", () => {
  const model = fit(schools, "absences ~ ses + (ses | school)", { family: "poisson", quadrature: 5 });
  const { codes, count } = model.design.random[0].group;
  const { logLikelihood } = contributions(model, { codes, count });
  const others = withOnlyRows(
    model.design,
    rowsAsUnits(model.n).codes.filter((row) => codes[row] !== 7),
  );
  expect(devianceOn(model, others)).toBeCloseTo(model.deviance + 2 * logLikelihood[7], 4);
});

test("a factor's scores are sums over each unit's rows of each level", () => {
  const model = fit(schools, "score ~ ses * factor(pmin(absences, 6)) + (1 | school)");
  const units = model.design.random[0].group;
  const sums = fullColumns(unitScores(model, model.design.outcome, units), units.count);
  for (const [j, column] of fullColumns(model.design.fixed, model.n).entries()) {
    const plain = new Float64Array(units.count);
    for (const [row, y] of model.design.outcome.entries()) plain[units.codes[row]] += y * (column?.[row] ?? 1);
    expect(sums[j]).toEqual(plain);
  }
});

test("a row's leverage is how far its fitted value follows its outcome", () => {
  const { design, columns } = fit(schools, "score ~ I(ses + 2000) * factor(pmin(absences, 6))", { weights: "size" });
  const hats = leverages(design.fixed, design.n, design.weights);
  expect(sumOf(hats)).toBeCloseTo(columns.length, 7);
  const byGroup = fit(schools, "score ~ school").design;
  const { codes } = fit(schools, "score ~ (1 | school)").design.random[0].group;
  expect(leverages(byGroup.fixed, byGroup.n, null)[0]).toBeCloseTo(
    1 / codes.filter((code) => code === codes[0]).length,
    12,
  );
});
