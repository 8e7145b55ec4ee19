/** The model matrices, in the form that the kernels take. */

/**
 * Some columns of a matrix, of which at most one is non-zero in any row. A covariate is one block; so is a factor,
 * however many levels it has, and so is a product of factors and covariates.
 */
export interface ColumnBlock {
  /** Each row's entry; null stands for 1 in every row. */
  values: Float64Array | null;
  /** The column that holds the entry: one for all rows, or one a row, where −1 stands for none. */
  column: number | Int32Array;
}

/** A matrix as a sum of blocks. Each column belongs to one block. */
export interface BlockMatrix {
  /** The columns' names, in the order in which aliasing is judged and coefficients are shown. */
  names: string[];
  blocks: ColumnBlock[];
}

/** A partition of the rows into clusters. */
export interface Clusters {
  /** Each row's cluster, from 0 to `count` − 1. Every cluster has a row. */
  codes: Int32Array;
  count: number;
}

/** One random term, such as (1 + x | g). */
export interface RandomColumns {
  group: Clusters;
  /** The term's columns; null stands for 1 in every row. */
  columns: (Float64Array | null)[];
  /** False for `||`, whose covariance matrix is diagonal. */
  correlated: boolean;
  /** What ties its variances and covariances together, if anything does. */
  structure?: TermStructure;
}

/** Σ = S·C·S, where S holds the SDs and C has one correlation, or none. */
export interface TermStructure {
  kind: "diag" | "cs" | "ar1";
  /** Whether all the effects have one SD. */
  homogeneous: boolean;
  /** The term's columns in order of time. */
  order: Int32Array;
}
