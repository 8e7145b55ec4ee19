import { describe, expect, test } from "vitest";
import { prepare, simulateMediation } from "../../src/index.ts";
import { changed, codes, quickly, refusal, rowsOf } from "./support.ts";

const rows = rowsOf();
const withColumn = (name, value) => rows.map((row, i) => ({ ...row, [name]: value(row, i) }));
const positive = withColumn("m", ({ m }) => 1 / (1 + Math.exp(m)));
const counts = withColumn("y", (_, i) => i % 2);

test.each([
  ["a repeated key", changed(rows, 9, { trial: 1 }), {}, "duplicate-trial", "both row 7 and row 9"],
  [
    "a missing value",
    changed(changed(rows, 30, { x: null }), 5, { y: Number.NaN }),
    {},
    "missing-values",
    "y is missing in row 5, the first of 2",
  ],
  ["a missing key", changed(rows, 3, { participant: null }), {}, "missing-values", "participant is missing in row 3"],
  [
    "a lognormal 0",
    changed(positive, 4, { m: 0 }),
    { mediatorFamily: "lognormal" },
    "outside-support",
    "m is 0 in row 4",
  ],
  [
    "a negative gamma",
    changed(positive, 4, { m: -1 }),
    { mediatorFamily: "gamma" },
    "outside-support",
    "m is -1 in row 4",
  ],
  ["a beta 1", changed(positive, 48, { m: 1 }), { mediatorFamily: "beta" }, "outside-support", "m is 1 in row 48"],
  ["a Bernoulli 2", changed(counts, 1, { y: 2 }), { outcomeFamily: "bernoulli" }, "outside-support", "y is 2 in row 1"],
  [
    "a fractional count",
    changed(counts, 6, { y: 1.5 }),
    { outcomeFamily: "poisson" },
    "outside-support",
    "y is 1.5 in row 6",
  ],
  [
    "a negative count",
    changed(counts, 6, { y: -1 }),
    { outcomeFamily: "negative-binomial" },
    "outside-support",
    "row 6",
  ],
  ["an infinity", changed(rows, 2, { x: Infinity }), {}, "not-finite", "row 2"],
  ["a word", changed(rows, 2, { m: "slow" }), {}, "not-a-number", "row 2"],
  [
    "an exposure fixed within participants",
    withColumn("x", ({ w }) => w / 3),
    {},
    "no-within-variation",
    "x does not vary",
  ],
  ["a mediator fixed within participants", withColumn("m", ({ w }) => w), {}, "no-within-variation", "m does not vary"],
  ["a mediator with no noise", withColumn("m", ({ x, w }) => 2 * x + w), {}, "exact-fit", "m follows exactly"],
  ["a constant outcome", withColumn("y", () => 1), { outcomeFamily: "bernoulli" }, "no-variation", "y is"],
  [
    "a mediator that copies the exposure",
    counts.map((row) => ({ ...row, x: row.y, m: row.y, y: row.x })),
    { mediatorFamily: "bernoulli" },
    "collinear",
    "cPrimeWithin",
  ],
  ["three conditions", withColumn("x", (_, i) => "abc"[i % 3]), {}, "too-many-levels", "x has 3 labels"],
  ["one participant", rows.slice(0, 6), {}, "too-few-participants", "1 participant"],
  ["a quality score", withColumn("q", () => 0.9), { quality: "q" }, "invalid-quality", "row 1"],
  ["a column in two roles", rows, { covariates: "M" }, "invalid-option", "m has two roles"],
  ["a misspelt option", rows, { slope: "a" }, "invalid-option", "Did you mean slopes?"],
  ["an unknown path", rows, { slopes: "a,d" }, "invalid-option", "a, b, c, none"],
  ["a family for the wrong role", rows, { outcomeFamily: "beta" }, "invalid-option", "ordinal"],
  ["a prior for no parameter", rows, { prior: { aWithn: "normal(0, 1)" } }, "invalid-option", "Did you mean aWithin?"],
  ["a prior of the wrong kind", rows, { prior: { sdM: "normal(0, 1)" } }, "invalid-option", "half-normal(scale)"],
  ["a prior with no spread", rows, { prior: { aWithin: "normal(0, 0)" } }, "invalid-option", "the sd must be"],
  [
    "a fault in one candidate",
    rows,
    { candidates: [{ name: "one" }, { name: "two", mediatorFamily: "gamma" }] },
    "outside-support",
    'candidate "two"',
  ],
  [
    "candidates of one name",
    rows,
    { candidates: [{ name: "one" }, { name: "one" }] },
    "invalid-option",
    "Two candidates",
  ],
  ["more draws than fit", rowsOf({ participants: 200 }), { chains: 64, draws: 100_000 }, "too-large", "Keep at most"],
])("%s is refused", async (_, data, options, code, words) => {
  await expect(quickly(data, options)).rejects.toMatchObject(refusal(code, words));
});

describe("the policies for rows", () => {
  test("complete cases give the fit of a file without those rows, and list them", async () => {
    const result = await quickly(changed(changed(rows, 30, { x: null }), 5, { y: null }), { incomplete: "drop" });
    expect(result.models).toEqual((await quickly(rows.filter((_, i) => i !== 4 && i !== 29))).models);
    expect(result.dropped).toEqual([
      { row: 5, participant: "1", trial: "5", reason: "y is missing" },
      { row: 30, participant: "5", trial: "6", reason: "x is missing" },
    ]);
    expect(codes(result)).toContain("rows-dropped");
  });

  test("a row that fails the quality column is dropped before its values are judged", async () => {
    const data = positive.map((row, i) => ({
      ...row,
      ok: ["No", null][i] ?? (i === 1 ? null : "YES"),
      m: i === 0 ? -1 : row.m,
    }));
    const { n, dropped } = await quickly(data, { quality: "ok", mediatorFamily: "gamma" });
    expect([n, ...dropped.map(({ reason }) => reason)]).toEqual([46, "fails ok", "ok is missing"]);
  });

  test("every candidate loses a row that any one cannot use", async () => {
    const candidates = [{ name: "plain" }, { name: "adjusted", covariates: "w" }];
    const { models } = await quickly(changed(rows, 2, { w: null }), { incomplete: "drop", candidates });
    expect(models.map(({ loo }) => loo.observations)).toEqual([47, 47]);
  });
});

test("labels and letter case give the numbers' result, and a balanced exposure has no between paths", async () => {
  const numeric = rowsOf({ exposure: "binary", outcomeFamily: "bernoulli" });
  const labelled = numeric.map(({ x, y, ...row }) => ({ ...row, X: x ? "treated" : "control", Y: y ? "yes" : "no" }));
  const [want, got] = await Promise.all(
    [numeric, labelled].map((data) => quickly(data, { outcomeFamily: "Bernoulli", slopes: "c'" })),
  );
  expect(got.models[0].effects).toEqual(want.models[0].effects);
  expect(got.models[0].effects).toMatchObject({
    aBetween: null,
    cPrimeBetween: null,
    indirectBetween: null,
    bBetween: { sd: expect.any(Number) },
  });
  expect(got.models[0].natural.contrast).toEqual({ from: 0, to: 1, relative: false });
  expect(got.notes).toContainEqual({
    code: "path-omitted",
    message: expect.stringContaining("aBetween and cPrimeBetween"),
  });
});

describe("an ordinal outcome's labels", () => {
  const ordinal = rowsOf({ outcomeFamily: "ordinal", categories: 3 });
  const fit = async (labels, options) => {
    const { models } = await quickly(
      ordinal.map((row) => ({ ...row, y: labels[row.y - 1] })),
      { outcomeFamily: "ordinal", ...options },
    );
    return models[0].effects;
  };

  test.each([
    [["grade 2", "grade 9", "grade 10"], {}],
    [["-1 worse", "0 same", "1 better"], {}],
    [["a", "B) fair", "c"], {}],
    [["low", "medium", "high"], { outcomeLevels: "none, Low, Medium, High" }],
    [[30, 20, 10], { outcomeLevels: "30,20,10" }],
  ])("%j give the result of 1, 2 and 3", async (labels, options) => {
    expect(await fit(labels, options)).toEqual(await fit([1, 2, 3]));
  });

  test("words are refused unless their order is given in full", async () => {
    const words = ["low", "medium", "high"];
    await expect(fit(words)).rejects.toMatchObject(refusal("unordered-categories", "--outcome-levels"));
    await expect(fit(words, { outcomeLevels: "low,high" })).rejects.toMatchObject(
      refusal("invalid-option", '"medium"'),
    );
  });
});

test("standardising leaves keys and non-Gaussian responses alone", async () => {
  const { models } = await quickly(prepare(counts, { standardize: true }), { outcomeFamily: "bernoulli" });
  expect(models[0].loo.observed.outcome).toEqual(counts.map(({ y }) => y));
  expect(models[0].loo.keys.trial[5]).toBe("6");
});

test.each([
  [{ aWithn: 1 }, "Did you mean aWithin?"],
  [{ sdA: -1 }, "0 or more"],
  [{ corAB: 0.9, corAC: 0.9, corBC: -0.9 }, "correlations"],
])("the simulator refuses %o", (parameters, words) => {
  expect(() => simulateMediation({ parameters })).toThrow(words);
});
