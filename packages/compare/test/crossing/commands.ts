// Each command as the library calls that it makes. It gives the result and its document, once it has made sure that
// the numbers are those of this model: `model` is the usual fit, and `ml` the fit by ML.
import { expect } from "vitest";
import * as ockham from "../../../../dist/node/index.js";
import { effectDocument } from "../../src/inference/documents/effects.ts";

const named = (list, wanted, key = "name") => list.find((item) => item[key] === wanted);
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const expectNear = (actual, wanted, within) => expect(Math.abs(actual - wanted)).toBeLessThan(within);

/** The likelihood ratio for z, which has no effect. */
function ratioOfZ({ rows, formula, options, ml }) {
  const { quadrature, deviance } = ml;
  return ockham.fit(rows, formula("x + arm"), { ...options, reml: false, quadrature }).deviance - deviance;
}

function predictions({ model, rows }, options) {
  const result = ockham.listPredictions(model, undefined, options);
  const [predicted, observed] = ["predicted", "observed"].map((key) => result.predictions.map((row) => row[key]));
  const trials = model.family === "beta-binomial" ? 8 : 1;
  expect(observed).toEqual(rows.map(({ y }) => expect.closeTo(y / trials, 8)));
  expectNear(mean(predicted) / mean(observed), 1, 0.15);
  return result;
}

export const commands = {
  fit({ model }) {
    const result = ockham.summarize(model, { effects: true, betas: true });
    expect(result).toMatchObject({ deviance: model.deviance, family: model.family, link: model.link, converged: true });
    const { estimate, se, lower, upper } = named(result.coefficients, "x");
    expect([lower < estimate, estimate < upper]).toEqual([true, true]);
    expectNear(estimate, 0.4, 4 * se);
    return [result, ockham.summaryDocument];
  },

  "fit --df kenward-roger"({ model }) {
    const result = ockham.summarize(model, { df: "kenward-roger", profile: false });
    expectNear(named(result.coefficients, "x").se / named(model.coefficients, "x").se, 1, 0.15);
    return [result, ockham.summaryDocument];
  },

  "fit --cluster"({ rows, formula, options, model }) {
    const result = ockham.summarize(ockham.fit(rows, formula(), { ...options, cluster: "id" }), { profile: false });
    expectNear(named(result.coefficients, "z").se / named(model.coefficients, "z").se, 1, 0.4);
    return [result, ockham.summaryDocument];
  },

  terms(cell) {
    const result = ockham.terms(cell.model);
    const { estimate, se } = named(cell.model.coefficients, "z");
    expectNear(named(result.terms, "z", "term").statistic, cell.linear ? (estimate / se) ** 2 : ratioOfZ(cell), 1e-3);
    return [result, ockham.termsDocument];
  },

  means({ model }) {
    const result = ockham.means(model, { of: ["arm"] });
    const { estimate, se } = named(model.coefficients, "arm[b]");
    expectNear(Math.abs(result.contrasts[0].estimate), Math.abs(estimate), 1e-8);
    expectNear(result.contrasts[0].se, se, 1e-6);
    return [result, ockham.meansDocument];
  },

  "means --moderator"({ rows, formula, options }) {
    const result = ockham.johnsonNeyman(ockham.fit(rows, formula("arm + x * z"), options), {
      trend: "x",
      moderator: "z",
    });
    return [result, ockham.johnsonNeymanDocument];
  },

  check: ({ model }) => [ockham.check(model), ockham.checkDocument],

  predict: (cell) => [predictions(cell, {}), ockham.predictionDocument],

  "predict --interval prediction"(cell) {
    const result = predictions(cell, { interval: "prediction", level: 0.8 });
    const inside = result.predictions.map(({ lower, observed, upper }) => +(lower <= observed && observed <= upper));
    expect(mean(inside)).toBeGreaterThan(0.72);
    if (cell.linear) expect(mean(inside)).toBeLessThan(0.97);
    return [result, ockham.predictionDocument];
  },

  effects({ model }) {
    const random = ockham.randomEffects(model);
    expect(random.map(({ names }) => names)).toEqual(model.random.map(({ names }) => names));
    return [{ formula: model.formula, random, notes: model.notes }, effectDocument];
  },

  compare(cell) {
    const { rows, formula, options, ml } = cell;
    const settings = { ...options, quadrature: ml.quadrature, table: true, criteria: ["hqic"] };
    const result = ockham.compare(rows, [formula("x + arm"), formula(), formula("x + z")], settings);
    expect(result.models[1]).toMatchObject({ parameters: ml.parameters, deviance: expect.closeTo(ml.deviance, 3) });
    expect(result.models[1].coefficients.map(({ se }) => se)).toEqual(
      ml.coefficients.map(({ se }) => expect.closeTo(se, 3)),
    );
    expect(result.tests[0]).toMatchObject({ nested: true, df: 1, chisq: expect.closeTo(ratioOfZ(cell), 3) });
    return [result, ockham.comparisonDocument];
  },

  "compare, not nested"({ rows, formula, options }) {
    const result = ockham.compare(rows, [formula("x + arm"), formula("z + arm")], { ...options, details: false });
    expect(result.tests[0].nested).toBe(false);
    expect([0, null]).toContain(result.tests[0].verdict.favours);
    return [result, ockham.comparisonDocument];
  },

  ...Object.fromEntries(
    Object.entries({ cv: "cv", "conditional-aic": "conditionalAic" }).map(([criterion, field]) => [
      `compare --criteria ${criterion}`,
      ({ rows, formula, options }) => {
        const settings = { ...options, details: false, criteria: [criterion] };
        const result = ockham.compare(rows, [formula("arm"), formula("x + arm")], settings);
        const [without, full] = result.models;
        expect(full[field]).toBeLessThan(without[field]);
        expectNear(full[field] / full.aic, 1, 0.5);
        return [result, ockham.comparisonDocument];
      },
    ]),
  ),

  async "compare --bootstrap"({ rows, formula, options }) {
    const settings = { ...options, details: false, replicates: 39, workers: 1 };
    const result = await ockham.compareByBootstrap(rows, [formula("x + arm"), formula()], settings);
    expectNear(result.tests[0].bootstrap.p, result.tests[0].p, 0.25);
    return [result, ockham.comparisonDocument];
  },

  async select({ rows, formula, options, ml }) {
    const result = await ockham.select(rows, formula(), { ...options, quadrature: ml.quadrature, workers: 1 });
    const full = result.models.find(({ terms }) => terms.length === 3);
    expect(result.count).toBe(8);
    expect(full).toMatchObject({ parameters: ml.parameters, deviance: expect.closeTo(ml.deviance, 3) });
    return [result, ockham.selectionDocument];
  },

  reduce({ rows, formula, options, ml }) {
    const result = ockham.reduce(rows, formula(), { ...options, reml: false, quadrature: ml.quadrature });
    expect(result.maximal).toMatchObject({ parameters: ml.parameters, deviance: expect.closeTo(ml.deviance, 3) });
    return [result, ockham.reductionDocument];
  },

  async bayes({ rows, formula, options, model }) {
    const result = await ockham.bayes(rows, formula(), { ...options, chains: 2, draws: 150, insist: true, workers: 1 });
    const { estimate, se } = named(model.coefficients, "x");
    const posterior = named(result.models[0].coefficients, "x");
    expectNear(posterior.mean, estimate, se);
    expectNear(posterior.sd / se, 1, 0.4);
    return [result, ockham.bayesDocument];
  },

  async simulate({ rows, formula, options, model }) {
    const study = { ...options, truth: { formula: formula(), pilot: rows }, models: [formula()], effect: "x" };
    const result = await ockham.simulate({ ...study, replicates: 20 }, { workers: 1 });
    const [{ failed, models }] = result.conditions;
    const { estimate, se } = named(model.coefficients, "x");
    expect(failed).toBeLessThan(3);
    expectNear(named(models[0].coefficients, "x").mean.value, estimate, 1.2 * se);
    return [result, ockham.simulationDocument];
  },
};
