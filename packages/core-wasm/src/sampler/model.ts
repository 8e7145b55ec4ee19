/** The models that the sampler takes, as plain data, and their way into the kernel. */
import type { BayesHeap } from "../binaries/bayes.ts";
import type { Pointer } from "../kernel.ts";
import { type FamilyInput, uploadFamily } from "../models/family.ts";
import { type ModelInput, newStructure } from "../models/mixed-model.ts";
import { Upload } from "../models/upload.ts";

/** Its outcome is on its own scale, also where it is lognormal. A row of weight 0 is left out of the likelihood. */
export type Regression = ModelInput & FamilyInput;

/** Student's t, or with infinite `degrees` the normal. */
export interface LocationPrior {
  mean: number;
  scale: number;
  degrees: number;
}

/** The density of log v is proportional to v^shape (1 + x/tail)^−tail, with x = rate · v^power. The tail may be infinite. */
export interface ScalePrior {
  shape: number;
  rate: number;
  power: number;
  tail: number;
}

export interface RegressionPriors {
  /**
   * For each coefficient, and then for each threshold or each coefficient of a zero part. The thresholds are in order, and
   * sum to zero.
   */
  locations: LocationPrior[];
  /** For an equation: whether the intercept's prior is for η at the columns' means, rather than at zero. */
  interceptAtMeans: boolean;
  /** For each effect's SD. Last comes any dispersion's, where v is σ, a shape to the power −½, or an excess variance's root. */
  scales: ScalePrior[];
}

/** A formula's regression. Its parameters are its coefficients, its family's, and each term's Cholesky factor by columns. */
export interface FormulaModel {
  regression: Regression;
  priors: RegressionPriors;
  /** For each term, the η of the LKJ prior on its correlations; 0 where it has none. */
  lkjShapes: number[];
  /** The size of a normal outcome's spread. */
  unit: number;
}

/**
 * A regression with one random term, whose rows are grouped by participant in the order of their codes. The term has an
 * intercept and then slopes. Its parameters are its coefficients, its family's, and its effects' SDs.
 */
export interface Equation {
  regression: Regression;
  /** How many of the first columns are constant within participants. The very first is the intercept's. */
  between: number;
  /** The fixed column of each slope, which has the mean 0. */
  slopes: number[];
}

/** Equations of a mediation that are sampled together. */
export interface EquationBlock {
  equations: Equation[];
  priors: RegressionPriors[];
  /** The η of the LKJ prior on the correlations of all its slopes; 0 keeps them independent. */
  lkjShape: number;
}

export type SampledModel = FormulaModel | EquationBlock;

/** One regression's draws, column after column. */
export interface RegressionDraws {
  parameters: Float64Array;
  /** Term after term, each level's effects in turn. Single precision is ample for departures from a mean. */
  effects: Float32Array;
}

/** A seed, and two more whole numbers that pick one of its independent streams. */
export type Stream = [seed: number, stream: number, index: number];

/** A `Vector` that holds columns of one length, one after another. */
export function uploadColumns(heap: BayesHeap, columns: ArrayLike<number>[]): Pointer {
  const rows = columns[0]?.length ?? 0;
  const vector = heap.exports.newVector(rows * columns.length);
  const view = heap.viewVector(vector);
  for (const [c, column] of columns.entries()) view.set(column, c * rows);
  return vector;
}

export function uploadRegression(heap: BayesHeap, regression: Regression, upload = new Upload(heap)): Pointer {
  const { n, outcome, weights, offset, fixed, random } = regression;
  return heap.exports.newRegression(
    uploadFamily(heap, upload, regression),
    upload.array(outcome),
    upload.array(weights),
    upload.array(offset),
    upload.matrix(fixed, n),
    upload.terms(random),
  );
}

function uploadPriors(heap: BayesHeap, { locations, interceptAtMeans, scales }: RegressionPriors): Pointer {
  return heap.exports.newPriors(
    heap.vector(locations.flatMap(({ mean, scale, degrees }) => [mean, scale, degrees])),
    interceptAtMeans,
    heap.vector(scales.flatMap(({ shape, rate, power, tail }) => [shape, rate, power, tail])),
  );
}

/** A model's posterior, or without `data` its prior. */
export function uploadPosterior(heap: BayesHeap, model: SampledModel, data: boolean): Pointer {
  const { exports } = heap;
  const upload = new Upload(heap);
  if ("regression" in model) {
    return exports.newFormulaPosterior(
      uploadRegression(heap, model.regression, upload),
      newStructure(heap, upload, model.regression, null),
      uploadPriors(heap, model.priors),
      heap.vector(model.lkjShapes),
      model.unit,
      data,
    );
  }
  const equations = model.equations.map(({ regression, between, slopes }) =>
    exports.newEquation(uploadRegression(heap, regression, upload), between, heap.indices(slopes)),
  );
  const priors = model.priors.map((each) => uploadPriors(heap, each));
  return exports.newMediationPosterior(heap.indices(equations), heap.indices(priors), model.lkjShape, data);
}
