import { OckhamError } from "@ockham/core-wasm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { quoteName } from "../../src/formula/expression.ts";
import { formulaColumns, parseFormula, printFormula } from "../../src/formula/formula.ts";
import reference from "./fixtures/matrices.json";
import { designOf, refusal, sequence } from "./helpers.ts";

test.each([
  ["y~(x|a/b/c)", "y ~ 1 + (1 + x | c:b:a) + (1 + x | b:a) + (1 + x | a)"],
  ["y ~ x + (x - 1 || a:b)", "y ~ x + (0 + x || a:b)"],
  ["y ~ ((1 | g)) - 1 + offset(log(t))", "y ~ 0 + offset(log(t)) + (1 | g)"],
  ["`my y` ~ 'a b' * \"c-d\" + größe.2", "`my y` ~ `a b` + `c-d` + größe.2 + `a b`:`c-d`"],
  ["cbind(k,n-k)~poly(degree=2,x)\n+I(f!='a')", 'cbind(k, n - k) ~ poly(x, 2) + I(f != "a")'],
])("%j means %s", (text, meaning) => {
  expect(printFormula(parseFormula(text))).toBe(meaning);
});

test("the columns in use leave out levels, settings and removed terms", () => {
  expect(formulaColumns("log(y) ~ scale(x, scale = F) + I(f == 'a') + w - w + offset(t) + (z | g/h)")).toEqual([
    "y",
    "x",
    "f",
    "z",
    "h",
    "g",
    "t",
  ]);
});

describe("a broken formula is refused with a caret at the fault", () => {
  // § marks where the caret belongs.
  test.each([
    ["§", /is empty/],
    ["§~ x", /no outcome/],
    ["y + x§", /needs ~/],
    ["y §= x", /needs ~/],
    ["y ~ x +§", /ends too soon/],
    ["y ~ x + §* z", /missing before "\*"/],
    ["y ~ x + §(1 | g", /never closed/],
    ["y ~ x§)", /closes nothing/],
    ["y ~ §`x", /quote is never closed/],
    ["y ~ x §~ z", /one ~/],
    ["y ~ reaction §time", /put a name that has spaces in quotes/],
    ["y ~ x§, z", /Join terms with \+/],
    ["y ~ x §(1 | g)", /joined to the others with \+/],
    ["y ~ x + 1 §| g", /its own parentheses/],
    ["y ~ x * (1 §| g)", /added with \+/],
    ["y ~ (1 | a §| b)", /one bar/],
    ["y ~ (0 §| g)", /no effects/],
    ["y ~ (1 | §1)", /Name the grouping column/],
    ["y ~ x^§2", /I\(x\^2\) or poly\(x, 2\)/],
    ["y ~ §2 * x", /inside I\(\)/],
    ["y ~ x §> 2", /comparison inside I\(\)/],
    ["y ~ x§:1", /a variable on each side/],
    ["y ~ §2nd", /starts with a digit/],
    ["y ~ x §− 1", /plain -/],
    ["y ~ d§$x", /cannot hold "\$"/],
    ["y ~ §sqr(x)", /Did you mean sqrt\(\)/],
    ["y ~ §constructor(x)", /no function/],
    ["y ~ §poly(x)", /poly\(x, 2\)/],
    ["y ~ poly(x, §1.5)", /whole number/],
    ["y ~ scale(x, centre = §TRUE)", /is written as/],
    ["y ~ x:§offset(t)", /stands on its own/],
  ])("%s", (marked, message) => {
    const text = marked.replace("§", "");
    const [first, ...rest] = refusal(() => parseFormula(text)).split("\n");
    expect(first).toMatch(/^formula-syntax: /);
    expect(first).toMatch(message);
    expect(rest).toEqual([`  ${text}`, `  ${" ".repeat(marked.indexOf("§"))}^`]);
  });

  test("a long formula is shown around the fault", () => {
    const [, excerpt, caret] = refusal(() => parseFormula(`y ~ ${"x + ".repeat(200)}) ${"+ z".repeat(200)}`)).split(
      "\n",
    );
    expect(excerpt.length).toBeLessThan(100);
    expect(excerpt[caret.indexOf("^")]).toBe(")");
  });
});

describe("limits", () => {
  const names = (count) => sequence(count, (i) => `x${i}`);

  test.each([
    [`y ~ ${"x + ".repeat(20_000)}x`, /50,000 characters/],
    [`y ~ ${"(".repeat(5000)}x${")".repeat(5000)}`, /50 nested levels/],
    [`y ~ ${"-".repeat(5000)}x`, /50 nested levels/],
    [`y ~ I(${"x^".repeat(5000)}x)`, /50 nested levels/],
    [`y ~ ${names(40).join("*")}`, /2,000 terms/],
    [`y ~ (${names(100).join("+")})^1e9`, /2,000 terms/],
    [`y ~ ${new Array(9).fill(`(${names(10).join("*")})`).join(":")}`, /2,000,000 steps/],
    [`y ~ (1 | ${names(150).join("/")})`, /100 random terms/],
  ])("case %# is refused", (text, limit) => {
    expect(refusal(() => parseFormula(text))).toMatch(/^too-large/);
    expect(refusal(() => parseFormula(text))).toMatch(limit);
  });

  test("real use is within them", () => {
    expect(parseFormula(`y ~ ${names(2000).join(" + ")}`).terms).toHaveLength(2000);
    expect(parseFormula(`y ~ (${names(60).join(" + ")})^2`).terms).toHaveLength(1830);
    expect(parseFormula(`y ~ I(${names(5000).join(" + ")})`).terms).toHaveLength(1);
  });
});

describe("fuzzing", () => {
  const pieces =
    "y x z a b k 0 1 2 + - * : / ^ ( ) ( ) | || ~ , = == > ` ' %in% I( log( poly( scale( factor( offset( cbind( TRUE".split(
      " ",
    );
  const valid = fc.constantFrom(
    ...reference.cases.slice(0, 44).map(({ right }) => `y ~ ${right} + offset(z) + (1 + x | a/b)`),
  );
  const mutated = fc
    .tuple(
      valid,
      fc.nat(70),
      fc.nat(3),
      fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: "binary", maxLength: 2 })),
    )
    .map(([text, at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut));
  const truncated = fc.tuple(valid, fc.nat(70)).map(([text, length]) => text.slice(0, length));
  const jumbled = fc.array(fc.constantFrom(...pieces), { maxLength: 10 }).map((parts) => `y ~ ${parts.join(" ")}`);

  test("any text gives a finite design that can be printed and read again, or a refusal", () => {
    let built = 0;
    const check = (text) => {
      try {
        const { fixed, n, parsed } = designOf(reference.data, text);
        expect(denseValues(fixed).every(Number.isFinite) && n === 36).toBe(true);
        expect(refusal(() => designOf(reference.data, printFormula(parsed)))).toBe("not refused");
        built++;
      } catch (error) {
        if (!(error instanceof OckhamError)) throw error;
      }
    };
    const denseValues = ({ blocks }) => blocks.flatMap(({ values }) => [...(values ?? [])]);
    fc.assert(fc.property(fc.oneof(mutated, truncated, jumbled), check), { seed: 9, numRuns: 6000 });
    expect(built).toBeGreaterThan(300);
  });

  test("any column's name can be written in a formula", () => {
    const names = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.string(),
      fc.constantFrom("__proto__", "TRUE", ".", ".5", "a\\"),
    );
    const roundTrip = (name) => formulaColumns(`${quoteName(name)} ~ 1`)[0] === name;
    fc.assert(fc.property(names, roundTrip), { seed: 4, numRuns: 1000 });
  });
});
