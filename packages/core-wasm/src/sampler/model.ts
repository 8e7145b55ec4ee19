/** The equations of a mediation model as plain data, and their way into the kernel. */

import { FAMILY_NAMES, type Family } from "../../build/bayes.bindings.ts";
import type { BayesHeap } from "../binaries/bayes.ts";
import type { Pointer } from "../kernel.ts";

export type ResponseFamily = Family;

/**
 * A regression on rows that are grouped by participant. Its coefficients are those of `between` and then of `within`.
 * Each participant's effects are an intercept, and then a slope on each of `slopes`.
 */
export interface Equation {
  family: ResponseFamily;
  /** 1 for a dispersion, the number of thresholds for an ordinal response, and else 0. */
  auxiliaries: number;
  /** An ordinal response counts its categories from 0. */
  response: Float64Array;
  /** Participant j has the rows from starts[j] to starts[j + 1]. */
  starts: Int32Array;
  /** Columns with a value a participant. The first is the intercept's. */
  between: Float64Array[];
  /** Columns with a value a row. One with a random slope has the mean 0. */
  within: Float64Array[];
  /** Places in `within`. */
  slopes: number[];
}

/** The density of log v is proportional to v^shape exp(−rate · v^power). */
export interface ScalePrior {
  shape: number;
  rate: number;
  power: number;
}

export interface EquationPriors {
  /** For each coefficient, and then for each threshold. The thresholds sum to zero, and their means must increase. */
  normals: { mean: number; sd: number }[];
  /** Whether the intercept's prior is for η at the columns' means, rather than at zero. */
  interceptAtMeans: boolean;
  /** For each effect's SD. Last comes the dispersion's, where v is σ, or else κ, φ or θ to the power −½. */
  scales: ScalePrior[];
}

/** Equations that are sampled together. */
export interface EquationBlock {
  equations: Equation[];
  priors: EquationPriors[];
  /** The η of the LKJ prior on the correlations of all its slopes; 0 keeps them independent. */
  lkjShape: number;
}

/** One equation's draws, column after column. */
export interface EquationDraws {
  /** Its coefficients, its auxiliary parameters, and its effects' SDs. */
  parameters: Float64Array;
  /** The first participant's effects, then the second's. Single precision is ample for departures from a mean. */
  effects: Float32Array;
}

/** A seed, and two more whole numbers that pick one of its independent streams. */
export type Stream = [seed: number, stream: number, index: number];

/** A `Vector` that holds columns of one length, one after another. */
export function uploadColumns(heap: BayesHeap, columns: Float64Array[]): Pointer {
  const rows = columns[0]?.length ?? 0;
  const vector = heap.exports.newVector(rows * columns.length);
  const view = heap.viewVector(vector);
  for (const [c, column] of columns.entries()) view.set(column, c * rows);
  return vector;
}

export function uploadEquation(heap: BayesHeap, equation: Equation): Pointer {
  return heap.exports.newEquation(
    FAMILY_NAMES.indexOf(equation.family),
    equation.auxiliaries,
    heap.vector(equation.response),
    heap.indices(equation.starts),
    uploadColumns(heap, equation.between),
    uploadColumns(heap, equation.within),
    heap.indices(equation.slopes),
  );
}

/** The block's posterior, or without `data` its prior. */
export function uploadPosterior(heap: BayesHeap, block: EquationBlock, data: boolean): Pointer {
  const equations = block.equations.map((equation) => uploadEquation(heap, equation));
  const priors = block.priors.map(({ normals, interceptAtMeans, scales }) =>
    heap.exports.newPriors(
      heap.vector(normals.map(({ mean }) => mean)),
      heap.vector(normals.map(({ sd }) => sd)),
      interceptAtMeans,
      heap.vector(scales.flatMap(({ shape, rate, power }) => [shape, rate, power])),
    ),
  );
  return heap.exports.newPosterior(heap.indices(equations), heap.indices(priors), block.lkjShape, data);
}
