/** Type III tests of a model's fixed terms. */

import { estimablePart, nullSpace, overCoefficients } from "../fit/estimability.ts";
import type { Model } from "../fit/model.ts";
import type { CodedTerm } from "../formula/design.ts";
import { checkOptions, is } from "../options.ts";
import { listed } from "../wording.ts";
import { combinationsOf, type DfMethod, type DfOption, readable, requireConverged } from "./fixed-effects.ts";
import { headingOf, type ModelHeading } from "./heading.ts";
import { stack } from "./matrix.ts";
import { constrainedDesign, refit, testNested } from "./refit.ts";
import { jointTest } from "./sampling.ts";
import { typeThreeHypotheses } from "./type-three.ts";

/** One term's test. A term of which nothing is estimable has df1 = 0, and no test. */
export interface TermTest {
  term: string;
  /** F, or outside the Gaussian family the likelihood-ratio χ². */
  statistic: number | null;
  df1: number;
  /** Null for a χ². */
  df2: number | null;
  p: number | null;
  /** For a linear regression. */
  sumOfSquares: number | null;
  /** F·df1/(F·df1 + df2). */
  partialEtaSquared: number | null;
}

/** What `terms` returns. */
export interface Terms extends ModelHeading {
  dfMethod: DfMethod | null;
  terms: TermTest[];
}

type Tester = (hypothesis: Float64Array[]) => Partial<TermTest>;

const UNTESTED = { statistic: null, df1: 0, df2: null, p: null, sumOfSquares: null, partialEtaSquared: null };

function fTester(model: Model, dfMethod: DfMethod | null): Tester {
  const combinations = combinationsOf(model, dfMethod);
  return (hypothesis) => {
    const test = jointTest(combinations(stack(hypothesis.map((row) => overCoefficients(model, row)))));
    if (Number.isNaN(test.p)) return { df1: test.df1 };
    const explained = test.statistic * test.df1;
    const sumOfSquares = dfMethod ? null : explained * (model.sigma as number) ** 2;
    return { ...test, sumOfSquares, partialEtaSquared: explained / (explained + test.df2) };
  };
}

function likelihoodRatioTester(model: Model): Tester {
  return (hypothesis) => {
    const smaller = refit(model, constrainedDesign(model, hypothesis));
    return smaller.converged ? testNested(smaller, model) : { df1: hypothesis.length };
  };
}

/** Tests each fixed term with all others in the model: by F, or outside the Gaussian family by the likelihood ratio. */
export function terms(fitted: Model, options: DfOption = {}): Terms {
  checkOptions(options, { df: is.text });
  const { model, dfMethod } = readable(fitted, options);
  requireConverged(model);
  const test = model.family === "gaussian" ? fTester(model, dfMethod) : likelihoodRatioTester(model);
  // A term that was dropped whole is not in the model, and so takes nothing from the others' tests.
  const owns = ({ start, count }: CodedTerm, column: number): boolean => column >= start && column < start + count;
  const present = model.design.terms.filter((term) => model.columns.some((column) => owns(term, column)));
  const hypothesisOf = typeThreeHypotheses({ ...model.design, terms: present });
  const nulls = nullSpace(model).filter(([aliased]) => present.some((term) => owns(term, aliased.column)));
  const tests = model.design.terms.map((term): TermTest => {
    const hypothesis = present.includes(term) ? estimablePart(hypothesisOf(term), nulls) : [];
    return { term: term.label, ...UNTESTED, ...(hypothesis.length > 0 && test(hypothesis)) };
  });

  const { notes, ...heading } = headingOf(model);
  const note = (
    code: string,
    applies: (test: TermTest, t: number) => boolean,
    word: (names: string) => string,
  ): void => {
    const names = tests.filter(applies).map(({ term }) => term);
    if (names.length > 0) notes.push({ code, message: word(listed(names)) });
  };
  note(
    "not-estimable",
    ({ df1 }, t) => df1 < model.design.terms[t].count,
    (names) =>
      `Empty cells or aliased columns leave some contrasts of ${names} without an estimate. Only the rest are tested, on fewer degrees of freedom.`,
  );
  note(
    "not-tested",
    ({ df1, p }) => df1 > 0 && p === null,
    (names) =>
      `There is no test of ${names}: ${dfMethod ? "the approximation breaks down with so few clusters" : "the model without it did not converge"}.`,
  );
  return { ...heading, dfMethod, terms: tests, notes };
}
