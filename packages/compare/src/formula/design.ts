/** A formula applied to a table: the numbers that the fitter needs, as plain data that can go to a worker. */

import type { BlockMatrix, Clusters, RandomColumns } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import type { Column } from "../table/column.ts";
import type { RowNumbering } from "../table/table.ts";
import type { Term, Variable } from "./algebra.ts";
import type { Family, Link } from "./family.ts";
import type { Formula, RandomSpecification } from "./formula.ts";
import type { Learned } from "./frame.ts";
import type { ZeroSpecification } from "./parts.ts";
import type { ResidualDesign } from "./residual.ts";

export type { Family };

/** A variable as one term codes it. */
export interface CodedVariable extends Variable {
  /** A factor's levels, the reference first; null for a covariate. */
  levels: string[] | null;
  /** Whether the factor has a column fewer than levels in this term. Without a `coding`, its first level has none. */
  contrasts: boolean;
  /** For sum and polynomial contrasts: each column's name, and its value at each level. */
  coding: { names: string[]; columns: Float64Array[] } | null;
  /** Its columns: 1 for a covariate, the degree for poly(), and a factor's levels less any reference. */
  width: number;
}

/** A term and its columns: every product of its variables' columns, with the first variable's changing fastest. */
export interface CodedTerm extends Term {
  variables: CodedVariable[];
  start: number;
  count: number;
}

export interface Grouping extends Clusters {
  /** As lme4 names it: `school`, `class:school`. */
  name: string;
  /** The grouping's columns, and for each cluster a row of them that has its label. */
  cells: Column[];
  examples: number[];
}

export interface RandomTerm extends RandomColumns {
  group: Grouping;
  /** The name of each column, such as `(Intercept)`. */
  names: string[];
  /** The term in the formula. */
  specification: RandomSpecification;
  /** Its slopes, without the intercept. */
  terms: CodedTerm[];
}

/** The columns of a zero, hurdle or sigma part. */
export interface PartDesign {
  intercept: boolean;
  terms: CodedTerm[];
  matrix: BlockMatrix;
}

/** Every array has one entry for each row in use, is finite, and must not be written to. */
export interface Design {
  /** The formula as the user wrote it. */
  formula: string;
  parsed: Formula;
  family: Family;
  link: Link;
  /** The columns that it read, on all of the table's rows. */
  data: RowNumbering & { columns: Column[] };
  n: number;
  /** The table's rows that are in use, in order; null when all are. */
  rows: Int32Array | null;
  /** The formula's left side, such as `log(rt)`. */
  outcomeName: string;
  /**
   * For the binomial kinds, the proportion of successes; for the ordinal family, the category's place from 0; and for a
   * lognormal model without a hurdle, the logarithm, so that it is a linear model in all but its deviance.
   */
  outcome: Float64Array;
  /** The failure and the success, where a binomial outcome is a factor. */
  outcomeLevels: string[] | null;
  /** An ordinal outcome's labels, from the lowest up. */
  categories: string[] | null;
  /** Positive: precision weights, trials or repeats, as the family's descriptor says. */
  weights: Float64Array | null;
  offset: Float64Array | null;
  /** Whether the fixed part has an intercept term, which is then its first column. An ordinal model always has. */
  intercept: boolean;
  fixed: BlockMatrix;
  /** The fixed terms, without the intercept. */
  terms: CodedTerm[];
  /** In the formula's order; `a/b` gives the terms for `b:a` and `a`, in that order. */
  random: RandomTerm[];
  zero: (PartDesign & Pick<ZeroSpecification, "kind">) | null;
  sigma: PartDesign | null;
  /** What the residual and sigma parts say of the residuals; null if there is neither. */
  residual: ResidualDesign | null;
  /** What `codeRows` needs to code new rows alike. */
  learned: Learned;
  notes: Note[];
}
