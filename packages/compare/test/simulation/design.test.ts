import { expect, test } from "vitest";
import { fit, planStudy, replicateData } from "../../src/index.ts";
import { mean } from "./studies.ts";

const CONSTANT = { formula: "y ~ 1", fixed: { "(Intercept)": 0 }, sigma: 1 };

async function draws(design, truth = CONSTANT, rest = {}) {
  const plan = await planStudy({ design, truth, models: [truth.formula], ...rest });
  return [1, 2].map((replicate) => replicateData(plan, 1, replicate).data);
}

/** How many rows each combination of some columns has. */
function cells(data, ...names) {
  const counts = new Map();
  data.y.forEach((_, row) => {
    const key = names.map((name) => data[name][row]).join();
    counts.set(key, (counts.get(key) ?? 0) + 1);
  });
  return [...counts.values()];
}

const moment = (values, power, centre = mean(values)) => mean(values.map((value) => (value - centre) ** power));

test("units nest, with their own sizes, and cross everything else", async () => {
  const units = { school: 3, item: 2, class: { in: "school", count: [1, 2] }, pupil: { in: "class", count: 3 } };
  const [data] = await draws({ units, repeats: 2 });
  expect(cells(data, "school")).toEqual([12, 24, 12]);
  expect(cells(data, "class")).toEqual([12, 12, 12, 12]);
  expect(cells(data, "pupil", "item")).toEqual(new Array(24).fill(2));
  expect(cells(data, "pupil", "class", "school")).toHaveLength(12);
});

test("sizes between two bounds reach both, and are drawn anew unless that is turned off", async () => {
  const design = (redraw) => ({ units: { g: 60, person: { in: "g", count: { min: 2, max: 5, redraw } } } });
  const [first, second] = await draws(design(undefined));
  expect(new Set(cells(first, "g"))).toEqual(new Set([2, 3, 4, 5]));
  expect(second.g).not.toEqual(first.g);
  const [third, fourth] = await draws(design(false));
  expect(fourth.g).toEqual(third.g);
});

test("factors between units cross each other, and a counterbalanced one is balanced in both units", async () => {
  const factors = {
    arm: { levels: ["b", "a"], between: "subject" },
    dose: { levels: [1, 2, 4], between: "subject" },
    cue: { levels: [-1, 1], counterbalanced: ["subject", "item"] },
    time: ["before", "after"],
  };
  const [data] = await draws({ units: { subject: 12, item: 4 }, factors });
  expect(cells(data, "subject", "arm", "dose")).toHaveLength(12);
  expect(cells(data, "subject", "item", "time")).toEqual(new Array(96).fill(1));
  expect(cells(data, "arm", "dose", "item", "cue")).toEqual(new Array(48).fill(2));
  expect(cells(data, "subject", "cue")).toEqual(new Array(24).fill(4));
});

test("covariates have their level and their distribution, and are drawn anew unless that is turned off", async () => {
  const covariates = {
    age: { distribution: "normal", mean: 40, sd: 5, per: "g", redraw: false },
    smoker: { distribution: "binary", probability: 0.2 },
  };
  const [first, second] = await draws({ units: { g: 4000, person: { in: "g", count: 2 } }, covariates });
  expect(cells(first, "g", "age")).toHaveLength(4000);
  expect(Math.abs(mean(first.age) - 40)).toBeLessThan(0.3);
  expect(Math.abs(Math.sqrt(moment(first.age, 2)) - 5)).toBeLessThan(0.2);
  expect(Math.abs(mean(first.smoker) - 0.2)).toBeLessThan(0.02);
  expect(second.age).toEqual(first.age);
  expect(second.smoker).not.toEqual(first.smoker);
});

test("rows go missing anew in each replicate, unless that is turned off", async () => {
  const [first, second] = await draws({ units: { person: 4000 }, missing: 0.25 });
  expect(Math.abs(first.y.length - 3000)).toBeLessThan(110);
  expect(second.person).not.toEqual(first.person);
  const [third, fourth] = await draws({ units: { person: 100 }, missing: { share: 0.25, redraw: false } });
  expect(third.y.length).toBeLessThan(100);
  expect(fourth.person).toEqual(third.person);
});

test.each([
  [{ distribution: "normal" }, 0, 3],
  [{ distribution: "t", df: 12 }, 0, 3.75],
  [{ distribution: "skewed", skewness: -1 }, -1, 4.5],
])("errors %j keep the mean and sigma, and have their skewness and kurtosis", async (errors, skewness, kurtosis) => {
  const [{ y }] = await draws({ units: { person: 100_000 } }, { ...CONSTANT, sigma: 2, errors });
  expect(Math.abs(mean(y))).toBeLessThan(0.03);
  expect(Math.abs(moment(y, 2) - 4)).toBeLessThan(0.1);
  expect(Math.abs(moment(y, 3) / 8 - skewness)).toBeLessThan(0.07);
  expect(Math.abs(moment(y, 4) / 16 - kurtosis)).toBeLessThan(0.3);
});

test("a large replicate gives back the truth that it was drawn from", async () => {
  const truth = {
    formula: "y ~ x + arm + (x | g)",
    fixed: { "(Intercept)": 3, x: -1, "arm[a]": 2 },
    random: [{ sd: [2, 0.5], correlation: -0.6 }],
    sigma: 0.7,
  };
  const [data] = await draws({ units: { g: 5000 }, factors: { x: [-1, 0, 1], arm: ["b", "a"] } }, truth);
  const { coefficients, random, sigma } = fit(data, truth.formula);
  const found = [...coefficients.map(({ estimate }) => estimate), ...random[0].sd, random[0].correlation[0][1], sigma];
  // The written data sort their levels, so there a is the reference.
  for (const [i, value] of [5, -1, -2, 2, 0.5, -0.6, 0.7].entries()) expect(found[i]).toBeCloseTo(value, 0.8);
});

test("data gives the rows, less those that lack a predictor, and weights scale the errors", async () => {
  const w = Array.from({ length: 20_000 }, (_, row) => (row % 2 ? 4 : 0.25));
  const data = { w, x: w.map((_, row) => (row === 0 ? null : row % 7)), unused: w.map(() => null) };
  const [{ y, w: kept }] = await draws(
    { data },
    { ...CONSTANT, formula: "y ~ x", fixed: { "(Intercept)": 0, x: 0 } },
    { weights: "w" },
  );
  expect(y).toHaveLength(19_999);
  expect(
    moment(
      y.filter((_, row) => kept[row] === 4),
      2,
    ),
  ).toBeCloseTo(0.25, 1.5);
  expect(
    moment(
      y.filter((_, row) => kept[row] < 4),
      2,
    ),
  ).toBeCloseTo(4, 0.3);
});
