/**
 * The Type III hypothesis of a term: its coefficients are all zero when the factors are coded to sum to zero, and the
 * covariates that it interacts with are centred. It is written over the columns that were fitted, whatever their
 * coding, so nothing is fitted again.
 */
import { eliminate } from "../fit/estimability.ts";
import type { CodedTerm, CodedVariable, Design } from "../formula/design.ts";
import { designFrame } from "../formula/rows.ts";
import { cellsOf, factorOf } from "../formula/variables.ts";
import { dot } from "../sums.ts";
import { asFactor } from "../table/levels.ts";
import { type NamedFactor, type Nest, nestsOf, weightsWithin } from "./nested-factors.ts";

/** Weights on a factor's levels or on a covariate's columns, by the variable's text. */
type Weights = Map<string, Float64Array>;

/** A design's factors by their text, each with the place of the level that sorts first, and those that are nested. */
export interface Factors {
  all: Map<string, NamedFactor & { first: number }>;
  nests: Map<string, Nest>;
}

const has = ({ variables }: CodedTerm, name: string): boolean => variables.some(({ text }) => text === name);
const covariatesOf = ({ variables }: CodedTerm): CodedVariable[] => variables.filter(({ levels }) => !levels);
const indicator = (size: number, place: number): Float64Array => new Float64Array(size).with(place, 1);

export function factorsOf(design: Design): Factors {
  const frame = designFrame(design);
  const all: Factors["all"] = new Map();
  for (const variable of design.terms.flatMap(({ variables }) => variables)) {
    const { text: name, levels, expression } = variable;
    if (!levels || all.has(name)) continue;
    // Differences from any level state the same hypothesis, but Satterthwaite's df depends a little on which are
    // taken, and must not depend on a chosen reference.
    const [sorted] = asFactor({ ...cellsOf(expression, frame), reference: undefined }).levels;
    frame.learned.levels.set(name, levels);
    all.set(name, { name, ...factorOf(variable, frame), first: levels.indexOf(sorted) });
  }
  const terms = design.terms.map(({ variables }) => variables.map(({ text }) => text));
  return { all, nests: nestsOf([...all.values()], terms) };
}

/** The covariates that a term interacts with, on whose values its test depends. */
export function heldCovariates(terms: CodedTerm[], tested: CodedTerm): CodedVariable[] {
  const wider = terms.filter((term) => tested.variables.every(({ text }) => has(term, text)));
  const held = wider.flatMap(covariatesOf).filter(({ text }) => !has(tested, text));
  return [...new Map(held.map((variable) => [variable.text, variable])).values()];
}

/** Weights over a variable's levels (or a covariate's columns) for one of its columns in the tested term. */
function testedWeights({ levels, contrasts, width }: CodedVariable, column: number, first: number): Float64Array {
  if (!contrasts) return indicator(width, column);
  return indicator((levels as string[]).length, column >= first ? column + 1 : column).with(first, -1);
}

/** Weights on a variable's levels as weights on its columns. */
function onColumns({ contrasts, coding }: CodedVariable, weights: Float64Array): ArrayLike<number> {
  if (!contrasts || !coding) return weights.subarray(Number(contrasts));
  return coding.columns.map((column) => dot(column, weights)).map((sum) => (Math.abs(sum) < 1e-12 ? 0 : sum));
}

/** A term's columns: the products of its variables' weights, with the first variable's changing fastest. */
export function productsOf(parts: ArrayLike<number>[]): Float64Array {
  return parts.reduce<Float64Array>(
    (earlier, own) =>
      new Float64Array(own.length * earlier.length).map(
        (_, j) => own[Math.floor(j / earlier.length)] * earlier[j % earlier.length],
      ),
    Float64Array.of(1),
  );
}

/**
 * Adds a term's share of a hypothesis to its columns. A factor without weights is averaged over. The weights of a
 * nested one depend on the levels of those around it, so each combination of these is taken in turn.
 */
function spread(row: Float64Array, term: CodedTerm, weights: Weights, { all, nests }: Factors): void {
  const levelsOf = (name: string): string[] => (all.get(name) as NamedFactor).levels;
  const placeOf = new Map<string, number>();
  const levelNow = (name: string): string => levelsOf(name)[placeOf.get(name) as number];
  const weightsOf = (name: string): Float64Array => {
    if (weights.has(name)) return weights.get(name) as Float64Array;
    const [nest, levels] = [nests.get(name), levelsOf(name)];
    if (nest) return weightsWithin(nest, levels, nest.within.map(levelNow));
    return new Float64Array(levels.length).fill(1 / levels.length);
  };
  const around = (name: string, inner: string[] = []): string[] =>
    weights.has(name) || inner.includes(name)
      ? []
      : (nests.get(name)?.within ?? []).flatMap((outer) => [...around(outer, [...inner, name]), outer]);
  const outers = [...new Set(term.variables.flatMap(({ text }) => around(text)))];
  const visit = (depth: number, share: number): void => {
    if (depth < outers.length) {
      weightsOf(outers[depth]).forEach((weight, place) => {
        placeOf.set(outers[depth], place);
        if (weight !== 0) visit(depth + 1, share * weight);
      });
      return;
    }
    const parts = term.variables.map((variable) => {
      const place = placeOf.get(variable.text);
      const own = place === undefined ? weightsOf(variable.text) : indicator(levelsOf(variable.text).length, place);
      return onColumns(variable, own);
    });
    eliminate(row.subarray(term.start, term.start + term.count), -share, productsOf(parts));
  };
  visit(0, 1);
}

/** The terms whose columns carry a part of `tested`'s effect. */
function carriers({ terms, intercept }: Design, tested: CodedTerm, { nests }: Factors): CodedTerm[] {
  const own = covariatesOf(tested).map(({ text }) => text);
  const allowed = [...own, ...heldCovariates(terms, tested).map(({ text }) => text)];
  const kin = terms.filter(
    (term) => own.every((name) => has(term, name)) && covariatesOf(term).every(({ text }) => allowed.includes(text)),
  );
  const contrasted = tested.variables.filter(({ contrasts }) => contrasts).map(({ text }) => text);
  const dependsOn = ({ variables }: CodedTerm, name: string): boolean =>
    variables.some(({ text }) => text === name || (!has(tested, text) && nests.get(text)?.within.includes(name)));
  if (contrasted.length > 0) return kin.filter((term) => contrasted.every((name) => dependsOn(term, name)));
  // A term with a column for every level takes the others' averages, unless an earlier term has taken them.
  const isPeer = (term: CodedTerm): boolean => covariatesOf(term).length === own.length;
  const taken = kin.find(isPeer) !== tested || (intercept && own.length === 0);
  return taken ? kin.filter((term) => term === tested || !isPeer(term)) : kin;
}

/** A row for each of the term's columns, over all of the design's. `held` has the columns of its `heldCovariates`. */
export function typeThreeHypothesis(
  design: Design,
  tested: CodedTerm,
  factors: Factors,
  held: Weights,
): Float64Array[] {
  const terms = carriers(design, tested, factors);
  return Array.from({ length: tested.count }, (_, column) => {
    const weights = new Map(held);
    let rest = column;
    for (const variable of tested.variables) {
      const first = factors.all.get(variable.text)?.first ?? 0;
      weights.set(variable.text, testedWeights(variable, rest % variable.width, first));
      rest = Math.floor(rest / variable.width);
    }
    const row = new Float64Array(design.fixed.names.length);
    for (const term of terms) spread(row, term, weights, factors);
    return row;
  });
}
