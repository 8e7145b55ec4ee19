import { describe, expect, test } from "vitest";
import { Candidates } from "../../src/comparison/candidates.ts";
import { compare, fit, prepare } from "../../src/index.ts";
import { likelihoodRatio } from "../../src/inference/likelihood-ratio.ts";
import { refusal, sequence } from "../formula/helpers.ts";
import reference from "./fixtures/tests.json";
import { example, expectNear } from "./helpers.ts";

const [reaction, schools] = await Promise.all([example("reaction"), example("schools")]);
const brief = { details: false };
const [INTERCEPTS, SLOPES] = ["score ~ ses + (1 | school)", "score ~ ses + (ses | school)"];

describe("against R", () => {
  test.each(reference.incremental)("the incremental F of $formulas, in either order", ({ formulas, weights, f }) => {
    for (const order of [formulas, formulas.toReversed()]) {
      const [pair] = compare(reaction, order, { weights }).tests;
      expectNear(pair.f, f, 1e-7);
      expect(pair.verdict).toMatchObject({ test: "f", p: pair.f.p });
    }
  });

  test.each(reference.satterthwaite)("the Satterthwaite F of $formulas", ({ formulas, f }) => {
    const [pair] = compare(schools, formulas, brief).tests;
    expectNear(pair.f, f, 1e-3);
    expect(pair.verdict.test).toBe("f");
  });
});

test("the likelihood ratio follows its closed forms", () => {
  const { p, pBoundary } = likelihoodRatio(6, 2, 1);
  expect(p).toBeCloseTo(Math.exp(-3), 14);
  expect(pBoundary).toBeCloseTo((Math.exp(-3) + 0.01430587843542965) / 2, 14);
  expect(likelihoodRatio(5e-9, 1, 1)).toEqual({ chisq: 0, df: 1, p: 1, pBoundary: 1 });
  expect([likelihoodRatio(6, 2, 0).pBoundary, likelihoodRatio(6, 2, 2).pBoundary, likelihoodRatio(0, 0, 0).p]).toEqual([
    null,
    null,
    null,
  ]);
});

test("a pair that differs in a variance and a fixed effect has the boundary test and no F", () => {
  const [pair] = compare(schools, [INTERCEPTS, `${SLOPES} + sex`], brief).tests;
  expect(pair).toMatchObject({
    df: 3,
    rankLost: 1,
    f: null,
    verdict: { test: "boundary", p: pair.pBoundary, favours: 1 },
  });
  expect(pair.added).toEqual(["sex", "a random slope of ses by school"]);
});

test("losing several variances is called conservative", () => {
  const { tests, notes } = compare(schools, ["score ~ ses", SLOPES], brief);
  expect([tests[0].pBoundary, notes[0].code]).toEqual([null, "conservative"]);
});

test("weights are normalised exponentials of the differences, and the result is plain data", () => {
  const result = compare(reaction, ["rt ~ age", "rt ~ age + smoker", "rt ~ age + sleep"]);
  const [a, b, c] = result.models;
  for (const name of ["aic", "aicc", "bic", "caic"]) {
    expect(a[`${name}Weight`] / b[`${name}Weight`]).toBeCloseTo(Math.exp((b[name] - a[name]) / 2), 9);
    expect(a[`${name}Weight`] + b[`${name}Weight`] + c[`${name}Weight`]).toBeCloseTo(1, 12);
  }
  expect(a.rss - b.rss).toBeCloseTo(result.tests[0].f.sumOfSquares, 5);
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
});

test("the tests choose a model only where they single one out", () => {
  const chain = ["rt ~ 1", "rt ~ age", "rt ~ scale(age)", "rt ~ age + sex"];
  expect(compare(reaction, chain).best).toEqual({ tests: 1, aic: 1, aicc: 1, bic: 1, predictive: "aic", overall: 1 });
  expect(compare(reaction, chain.toReversed()).best.tests).toBe(1);
  expect(compare(reaction, ["rt ~ 1", "rt ~ age + smoker", "rt ~ age"]).best.tests).toBe(1);
  expect(compare(reaction, ["rt ~ age", "rt ~ 1", "rt ~ age + sex"]).best.tests).toBe(0);
  expect(compare(reaction, ["rt ~ 1", "rt ~ age", "rt ~ age + sex"], { against: 0 }).best.tests).toBeNull();
});

test("a small lead in AIC alone does not outweigh a simpler model", () => {
  const formulas = ["rt ~ age + smoker", "rt ~ poly(age, 2) + smoker", "rt ~ 1"];
  expect(compare(reaction, formulas, { against: 2 }).best).toMatchObject({ tests: null, aic: 1, bic: 0, overall: 0 });
});

test("on request, every pair's nesting is given", () => {
  const { nesting } = compare(reaction, ["rt ~ poly(age, 2)", "rt ~ sex", "rt ~ age", "rt ~ scale(age)"], {
    nesting: true,
  });
  expect(nesting.map((row) => row.map(Number).join(""))).toEqual(["1000", "0100", "1011", "1011"]);
});

test("the best model is detailed by REML, unless ML is asked for", () => {
  for (const reml of [undefined, false]) {
    const { details } = compare(schools, [INTERCEPTS, SLOPES], { reml });
    expect(details.deviance).toBeCloseTo(fit(schools, SLOPES, { reml }).deviance, 6);
  }
});

test("under REML, equal spans are put on one basis, and the details keep the model's own", () => {
  const rescaled = "score ~ I(1000 * ses + 5) + (ses | school)";
  const [plain, other] = [SLOPES, rescaled].map((larger) => compare(schools, [INTERCEPTS, larger], { reml: true }));
  expect(other.tests[0].chisq).toBeCloseTo(plain.tests[0].chisq, 6);
  expect(other.details.coefficients[1].estimate).toBeCloseTo(plain.details.coefficients[1].estimate / 1000, 8);
});

describe("generalised models", () => {
  const counts = "absences ~ ses + (1 | school)";

  test("the Poisson within the negative binomial is a boundary test", () => {
    const { tests, best, details } = compare(schools, [counts, counts], { family: ["poisson", "negative-binomial"] });
    expect(tests[0]).toMatchObject({ df: 1, pBoundary: tests[0].p / 2, added: ["negative binomial overdispersion"] });
    expect(best.overall).toBe(1);
    expectNear(
      details.coefficients[1],
      { se: fit(schools, counts, { family: "negative-binomial" }).coefficients[1].se },
      1e-5,
    );
  });

  test("counts with no overdispersion give χ² = 0", () => {
    const table = { y: sequence(60, (row) => 3 + (row % 3)) };
    const result = compare(table, ["y ~ 1", "y ~ 1"], { family: ["poisson", "negative-binomial"] });
    expect(result.tests[0]).toMatchObject({ chisq: 0, p: 1, pBoundary: 1 });
  });

  test("earlier fits are brought to one quadrature", () => {
    const formulas = ["passed ~ (1 | school)", "passed ~ ses + (1 | school)"];
    const earlier = [1, 9].map((quadrature, place) =>
      fit(schools, formulas[place], { family: "binomial", quadrature }),
    );
    const result = compare(earlier, brief);
    expect(result.tests[0].chisq).toBeCloseTo(
      compare(schools, formulas, { family: "binomial", quadrature: 9 }).tests[0].chisq,
      6,
    );
    expect([result.quadrature, result.notes.at(-1).code]).toEqual([9, "refitted"]);
  });

  test("equal proportions of other trials are other data", () => {
    const table = { y: [0, 0.5, 1, 0.5], x: [1, 2, 3, 5], two: [2, 2, 2, 2], four: [4, 4, 4, 4] };
    const earlier = ["two", "four"].map((weights) => fit(table, "y ~ x", { family: "binomial", weights }));
    expect(refusal(() => compare(earlier))).toMatch(/^different-outcomes: .* different trials/);
  });
});

describe("earlier fits", () => {
  const byMl = (formula, table = schools, options = {}) => fit(table, formula, { reml: false, ...options });

  test("are refitted by ML, and then compare as their formulas do", () => {
    const formulas = [INTERCEPTS, `${INTERCEPTS} + sex`, `${SLOPES} + sex`];
    const earlier = compare(
      formulas.map((formula) => fit(schools, formula)),
      brief,
    );
    compare(schools, formulas, brief).tests.forEach(({ chisq, verdict }, place) => {
      expect(earlier.tests[place].chisq).toBeCloseTo(chisq, 6);
      expectNear(earlier.tests[place].verdict, { p: verdict.p, favours: verdict.favours }, 1e-4);
    });
    expect(earlier.notes.map(({ code }) => code)).toEqual(["refitted"]);
  });

  test("by REML are compared as they are, when that is asked for", () => {
    const earlier = [INTERCEPTS, SLOPES].map((formula) => fit(schools, formula));
    const { tests, notes } = compare(earlier, { reml: true });
    expect([tests[0].chisq, notes]).toEqual([earlier[0].deviance - earlier[1].deviance, []]);
  });

  test("that stopped short start again from any better fit that they contain", () => {
    const stuck = { ...byMl(SLOPES), deviance: 1e5 };
    const { models } = compare([byMl(INTERCEPTS), byMl("score ~ school"), stuck], brief);
    expect(models[2].deviance).toBeCloseTo(byMl(SLOPES).deviance, 6);
    expect(stuck.deviance).toBe(1e5);
  });

  test("that did not converge are refused", () => {
    const failed = { ...byMl(SLOPES), converged: false, notes: [{ code: "not-converged", message: "It is flat." }] };
    expect(refusal(() => compare([byMl("score ~ sex"), failed]))).toMatch(/^not-converged: .* It is flat\./);
  });

  test("never give a negative χ² as zero", () => {
    const candidates = new Candidates({ reml: false });
    candidates.models.push(byMl(INTERCEPTS), { ...byMl(SLOPES), deviance: 1e5 });
    expect(refusal(() => candidates.devianceDrop(0, 1))).toMatch(/^not-converged: .* did not reach its optimum/);
  });

  test("need the same rows and outcome values, not just as many", () => {
    const y = [1, 2, 2, 4, 3, 7];
    const gappy = { y, a: [1, null, 3, 5, 2, 2], b: [2, 1, null, 3, 8, 1] };
    expect(refusal(() => compare([fit(gappy, "y ~ a"), fit(gappy, "y ~ b")]))).toMatch(
      /^different-outcomes: .* different rows \(5 rows each\)/,
    );
    const scaled = prepare(reaction, { standardize: true });
    expect(refusal(() => compare([fit(reaction, "rt ~ 1"), fit(scaled, "rt ~ age")]))).toMatch(
      /different values of rt/,
    );
  });

  test("with other weights are not nested", () => {
    expect(compare([fit(reaction, "rt ~ 1"), fit(reaction, "rt ~ age", { weights: "sleep" })]).tests[0].nested).toBe(
      false,
    );
  });
});

test.each([
  [
    ["score ~ ses", "log(score) ~ ses"],
    {},
    /^different-outcomes: .* score and log\(score\).* --family gaussian,lognormal/,
  ],
  [["absences ~ ses", "absences ~ ses"], { family: ["gaussian", "poisson"] }, /^different-outcomes: .* densities/],
  [["score ~ ses", "score ~ sex"], { reml: true }, /^reml-fixed-effects: Models 1 and 2/],
  [["score ~ ses"], {}, /^invalid-option: .* two or more/],
  ["score ~ ses", {}, /^invalid-option: .* two or more/],
  [["score ~ 1", "score ~ ses"], { alpha: 5 }, /^invalid-option: alpha/],
  [sequence(1001, () => "score ~ 1"), {}, /^too-large: .* 1,000 models/],
])("refusal %# names its cause", (formulas, options, message) => {
  expect(refusal(() => compare(schools, formulas, options))).toMatch(message);
});
