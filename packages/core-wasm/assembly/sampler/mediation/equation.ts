/** One equation of a mediation model, in the user's units. The rows are grouped by participant. */

import { FamilySpecification } from "../../families/specification";
import { Matrix } from "../../linalg/matrix";
import { Indices, Vector } from "../../linalg/vector";
import { pick } from "../../linalg/vector-math";
import { Regression } from "../regression";

/**
 * ηᵢ = Σ βₖ betweenⱼₖ + Σ βₖ withinᵢₖ + the effects of participant j. The coefficients come in that order, and the
 * first between column is the intercept's. The effects are an intercept, and then slopes on some within columns.
 */
export class Equation {
  specification: FamilySpecification;
  response: Vector;
  /** Participant j has the rows from starts[j] to starts[j + 1]. */
  starts: Indices;
  between: Matrix;
  within: Matrix;

  /** The regression's first `between` columns are constant within participants, and `slopes` are places among all. */
  constructor(
    regression: Regression,
    between: i32,
    private slopeColumns: Indices,
  ) {
    const term = regression.terms[0];
    const fixed = regression.fixed;
    const starts = Indices.zeros(term.levels + 1);
    for (let row = 0; row < fixed.rows; row++) starts[term.codes[row] + 1] = row + 1;
    const means = Matrix.uninitialized(term.levels, between);
    for (let c = 0; c < between; c++) pick(means.column(c), fixed.column(c), starts);
    this.specification = regression.specification;
    this.response = regression.outcome;
    this.starts = starts;
    this.between = means;
    this.within = fixed.block(0, between, fixed.rows, fixed.columns - between);
  }

  get participants(): i32 {
    return this.between.rows;
  }

  get coefficients(): i32 {
    return this.between.columns + this.within.columns;
  }

  get effects(): i32 {
    return 1 + this.slopeColumns.length;
  }

  /** The coefficient to which effect k is added. */
  coefficientOf(k: i32): i32 {
    return k === 0 ? 0 : this.slopeColumns[k - 1];
  }

  /** The place in `within` of the slope that is effect k. */
  withinColumnOf(k: i32): i32 {
    return this.coefficientOf(k) - this.between.columns;
  }
}
