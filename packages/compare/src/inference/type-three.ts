/**
 * The Type III hypothesis of a term: its coefficients under sum-to-zero coding are all zero. It is written here over
 * the treatment-coded columns that were fitted, so nothing is fitted again.
 */
import type { CodedTerm, CodedVariable, Design } from "../formula/design.ts";
import { designFrame } from "../formula/rows.ts";
import { cellsOf } from "../formula/variables.ts";
import { asFactor } from "../table/levels.ts";

const sameVariable = (a: CodedVariable) => (b: CodedVariable) => a.text === b.text;

/** Terms interact through their factors only where their covariates are the same. */
function covariatesOf({ variables }: CodedTerm): string {
  return JSON.stringify(variables.flatMap(({ levels, text }) => (levels ? [] : text)).sort());
}

/**
 * The place of the level that sorts first. Differences from any level state the same hypothesis, but Satterthwaite's
 * df depends a little on which are taken, and must not depend on a chosen reference.
 */
function firstLevels(design: Design): Map<string, number> {
  const frame = designFrame(design);
  const places = new Map<string, number>();
  for (const { text, levels, expression } of design.terms.flatMap(({ variables }) => variables)) {
    if (!levels || places.has(text)) continue;
    const cells = cellsOf(expression, frame);
    places.set(
      text,
      cells.reference === undefined ? 0 : levels.indexOf(asFactor({ ...cells, reference: undefined }).levels[0]),
    );
  }
  return places;
}

/** Weights over a variable's levels (or a covariate's columns) for one of its columns in the tested term. */
function testedWeights({ levels, contrasts, width }: CodedVariable, column: number, first: number): Float64Array {
  const weights = new Float64Array(levels?.length ?? width);
  if (contrasts) weights[first] = -1;
  weights[contrasts && column >= first ? column + 1 : column] = 1;
  return weights;
}

/** Fills a term's columns with the products of its variables' weights. A factor without weights is averaged over. */
function spread(row: Float64Array, term: CodedTerm, weights: Map<string, Float64Array>): void {
  let products = [1];
  for (const { text, levels, contrasts, width } of term.variables) {
    const own =
      weights.get(text)?.subarray(Number(contrasts)) ?? new Float64Array(width).fill(1 / (levels?.length ?? 1));
    const earlier = products;
    products = Array.from(
      { length: width * earlier.length },
      (_, j) => own[Math.floor(j / earlier.length)] * earlier[j % earlier.length],
    );
  }
  row.set(products, term.start);
}

/** The terms whose treatment-coded columns carry a part of `tested`'s sum-coded effect. */
function carriers(design: Design, tested: CodedTerm): CodedTerm[] {
  const kin = design.terms.filter((term) => covariatesOf(term) === covariatesOf(tested));
  const contrasted = tested.variables.filter(({ contrasts }) => contrasts);
  if (contrasted.length > 0) {
    return kin.filter(({ variables }) => contrasted.every((variable) => variables.some(sameVariable(variable))));
  }
  // A term with a column for every level takes the others' averages, unless an earlier term has taken them.
  const constant = design.intercept && tested.variables.every(({ levels }) => levels);
  return kin[0] === tested && !constant ? kin : [tested];
}

/** For each term, a row for each of its columns, over all of the design's columns. Made on request, as they are large. */
export function typeThreeHypotheses(design: Design): (term: CodedTerm) => Float64Array[] {
  const firsts = firstLevels(design);
  return (tested) => {
    const terms = carriers(design, tested);
    return Array.from({ length: tested.count }, (_, column) => {
      const weights = new Map<string, Float64Array>();
      let rest = column;
      for (const variable of tested.variables) {
        weights.set(variable.text, testedWeights(variable, rest % variable.width, firsts.get(variable.text) ?? 0));
        rest = Math.floor(rest / variable.width);
      }
      const row = new Float64Array(design.fixed.names.length);
      for (const term of terms) spread(row, term, weights);
      return row;
    });
  };
}
