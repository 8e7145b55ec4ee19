import { withLinearModel } from "@ockham/core-wasm";
import { expect, test } from "vitest";
import { nesting, startFrom } from "../../src/comparison/nesting.ts";
import { fitDesign } from "../../src/fit/fit-design.ts";
import { buildDesigns } from "../../src/formula/build-designs.ts";
import { compare } from "../../src/index.ts";
import reference from "./fixtures/r.json";

const { data } = reference;
const part = (structure) => `; residual ~ ${structure}(week | id)`;
const [cs, ar1, car1, toep, us] = ["cs", "ar1", "car1", "toep", "us"].map(part);
const designs = (...rests) =>
  buildDesigns(
    data,
    rests.map((rest) => `y ~ x${rest}`),
  );

test.each([
  ["", cs, 0],
  ["", ar1, 0],
  ["", car1, 1],
  ["", "; sigma ~ day", 0],
  ["", ` + (1 | id)${ar1}`, 1],
  [cs, toep, 0],
  [ar1, toep, 0],
  [car1, ar1, 0],
  [toep, "; residual ~ us(visit | id)", 0],
  [`${toep}; sigma ~ week`, us, 0],
  ["; sigma ~ week", `${cs}; sigma ~ visit`, 0],
  [" + (1 | id)", cs, 0],
  [" + (1 | id)", ` + (1 | id)${ar1}`, 0],
  [ar1, ` + (1 | id)${ar1}`, 1],
  [` + (1 | id)${ar1}`, toep, 0],
  [" + (1 + week | id)", us, 0],
  [" + (1 | site/id)", ` + (1 | site)${cs}`, 0],
  [" + (1 | id)", ` + (1 | site)${toep}`, 1],
  [" + (1 + x || id)", ` + (0 + x | id)${cs}`, 0],
  [" + ar1(0 + visit | id)", toep, 0],
  [" + (1 | site)", " + cs(0 + visit | site)", 1],
  [" + (1 | site)", " + ar1(0 + visit | site)", 1],
  [" + (1 | site) + (1 | site:visit)", " + cs(0 + visit | site, hom = TRUE)", 0],
  [" + diag(0 + visit | site, hom = TRUE)", " + (1 | site:visit)", 0],
  [" + diag(0 + visit | site, hom = TRUE)", " + ar1(0 + visit | site)", 0],
  [" + diag(0 + visit | site)", " + cs(0 + visit | site)", 0],
  [" + ar1(0 + visit | site)", " + ar1(0 + visit | site, hom = FALSE)", 0],
  [" + cs(0 + visit | site)", " + (0 + visit | site)", 0],
  ["", " + ar1(0 + visit | site)", 2],
])("y ~ x%s lies within y ~ x%s, on %i boundaries, and its fit carries over", (smaller, larger, rankLost) => {
  const [inner, outer] = designs(smaller, larger);
  const inside = nesting(inner, outer);
  expect(inside?.rankLost).toBe(rankLost);
  const model = fitDesign(inner, { reml: false });
  const start = startFrom(inside, outer, model.relativeCovariances);
  expect(withLinearModel(outer, false, (handle) => handle.evaluate(start, false))).toBeCloseTo(model.deviance, 5);
});

test.each([
  [cs, ar1],
  [cs, " + (1 | id)"],
  [cs, ` + (1 | id)${ar1}`],
  [ar1, car1],
  [ar1, `${cs}; sigma ~ visit`],
  [us, `${toep}; sigma ~ visit`],
  [" + (1 | id)", ar1],
  [" + (1 | site)", us],
  [" + (1 + x | id)", us],
  [" + (1 + week | id)", `${toep}; sigma ~ visit`],
  ["; sigma ~ arm", us],
  ["; sigma ~ visit", "; sigma ~ week"],
  ["; residual ~ cs(1 | site)", us],
  ["; residual ~ car1(day | id)", us],
  [" + ar1(0 + visit | site)", " + cs(0 + visit | site)"],
  [" + (0 + visit | site)", " + cs(0 + visit | site)"],
  [" + diag(0 + visit | site)", " + ar1(0 + visit | site)"],
  [" + cs(0 + visit | site, hom = TRUE)", " + (1 | site) + (1 | site:visit)"],
])("y ~ x%s does not lie within y ~ x%s", (smaller, larger) => {
  expect(nesting(...designs(smaller, larger))).toBeNull();
});

test("fixed effects beside a residual part get Satterthwaite's F, and only a real boundary gets the mixture", () => {
  const formulas = [
    "y ~ x",
    `y ~ x${ar1}`,
    `y ~ x + arm${ar1}`,
    `y ~ x + arm + (1 | id)${ar1}`,
    `y ~ x + arm${cs}; sigma ~ visit`,
  ];
  const { tests } = compare(data, formulas);
  expect(tests.map(({ verdict }) => verdict.test)).toEqual(["lrt", "f", "boundary", "vuong"]);
  expect(tests[0].added).toEqual(["AR(1) residuals within id"]);
  expect(tests[1].f.method).toBe("satterthwaite");
});
