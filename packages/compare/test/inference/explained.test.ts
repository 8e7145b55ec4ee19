import { expect, test } from "vitest";
import { fit, summarize, summaryDocument } from "../../src/index.ts";
import { expectClose, reading, reference } from "./reference.ts";

const { data } = reference;
const rows = data.y.map((_, row) => Object.fromEntries(Object.keys(data).map((name) => [name, data[name][row]])));

function shares(table, formula, options) {
  const { icc, r2Marginal, r2Conditional } = summarize(fit(table, formula, options), { profile: false });
  return { icc, r2Marginal, r2Conditional };
}

test("trials explain as much as their rows of 0 and 1", () => {
  const single = rows.flatMap((row) =>
    Array.from({ length: row.trials }, (_, i) => ({ ...row, hit: +(i < row.hits) })),
  );
  const options = { family: "binomial", quadrature: 1 };
  const expected = shares(single, "hit ~ x + (1 + x || g)", options);
  expectClose(shares(data, "cbind(hits, trials - hits) ~ x + (1 + x || g)", options), expected, 1e-4);
});

test("a count's weights explain as much as its repeated rows", () => {
  const repeated = rows.flatMap((row) => new Array(row.w).fill(row));
  const [formula, options] = ["count ~ x + (1 + x || g)", { family: "poisson", quadrature: 1 }];
  expectClose(shares(data, formula, { ...options, weights: "w" }), shares(repeated, formula, options), 1e-4);
});

test("an effect for each row belongs to the residual", () => {
  const table = { ...data, row: data.y.map((_, row) => row) };
  const model = fit(table, "count ~ x + (1 | w) + (1 | row)", { family: "poisson", quadrature: 1 });
  const [cluster, row] = model.random.map(({ sd }) => sd[0] ** 2);
  const mean = data.count.reduce((sum, count) => sum + count) / data.count.length;
  const { icc } = summarize(model, { profile: false });
  expectClose(icc.adjusted, cluster / (cluster + row + Math.log1p(1 / mean)), 1e-10);
  expect(icc.levels.map(({ group }) => group)).toEqual(["w"]);
});

test("a level's correlation adds the shares of the levels around it, and not of those that cross it", () => {
  const model = fit(data, "y ~ (1 | g/b) + (1 | item)");
  const [inner, outer, item] = model.random.map(({ sd }) => sd[0] ** 2);
  const total = inner + outer + item + model.sigma ** 2;
  const expected = [
    { group: "item", share: item / total, correlation: item / total },
    { group: "g", share: outer / total, correlation: outer / total },
    { group: "b:g", share: inner / total, correlation: (inner + outer) / total },
  ];
  expectClose(summarize(model, { profile: false }).icc.levels, expected, 1e-10);
});

test("R² agrees with MuMIn", () => {
  expectClose(shares(data, "y ~ a + x + (1 + x | g) + (1 | item)"), reading.shares.slopes, 1e-4);
  const binary = shares(data, "cbind(hits, trials - hits) ~ a + x + (1 | g)", { family: "binomial", quadrature: 1 });
  expectClose(binary, reading.shares.binary, 1e-3);
});

test.each(["(1 | g) + (1 | item)", "(1 + x | g) + (1 | item)"])(
  "the variance explained at each level is lme4's, under %s",
  (random) => {
    const { groups, residual, total } = summarize(fit(data, `y ~ arm + x + ${random}`)).explainedLevels;
    expectClose([...groups, residual], reading.levels, 1e-3);
    const sum = (field) => reading.levels.reduce((all, level) => all + level[field], 0);
    expectClose(total.explained, 1 - sum("with") / sum("without"), 1e-3);
  },
);

test("standardised coefficients are those of a refit to z-scores", () => {
  const [intercept, ...others] = summarize(fit(data, "y ~ a * x * log(w)"), { betas: true }).coefficients;
  expect(intercept.beta).toBeNull();
  expectClose(
    others.map(({ beta }) => beta.estimate),
    reading.betas,
    1e-7,
  );
});

test("a cluster's fitted line has its own slope, and the dashed one the fixed slope", () => {
  const model = fit(data, "y ~ a + x + (1 + x | g)");
  const { lines: views, random } = summarize(model, { effects: true, profile: false });
  expect(views.map(({ covariate, by }) => `${covariate} by ${by.name}`)).toEqual(["x by a", "x by g"]);
  const lines = views[1];
  const { levels, modes } = random[0].effects;
  expect(lines.groups).toHaveLength(12);
  for (const { label, line } of lines.groups) {
    const slope = (values) => (values.at(-1) - values[0]) / (line.x.at(-1) - line.x[0]);
    expectClose(slope(line.average), model.coefficients[3].estimate, 1e-9);
    expectClose(slope(line.own) - slope(line.average), modes[levels.indexOf(label)][1], 1e-7);
  }
});

test("at a few occasions, one group's dots do not hide another's", () => {
  const { blocks } = summaryDocument(summarize(fit(data, "y ~ b * w"), { effects: true }));
  const dots = blocks.find(({ id }) => id === "fitted-lines").marks[0].points;
  const sides = (series) =>
    new Set(dots.filter((dot) => dot.series === series).map(({ x }) => Math.sign(x - Math.round(x))));
  expect([...sides("b1"), ...sides("b2")]).toEqual([-1, 1]);
});
