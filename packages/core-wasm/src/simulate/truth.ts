/** The model that outcomes are drawn from. */
import { SHAPE_NAME_NAMES, type ShapeName } from "../../build/models.bindings.ts";
import { type ModelsHeap, withModels } from "../binaries/models.ts";
import type { Pointer } from "../kernel.ts";
import { type FamilyInput, uploadDistribution } from "../models/family.ts";
import type { ModelInput } from "../models/mixed-model.ts";
import { newResiduals } from "../models/residual.ts";
import { Upload } from "../models/upload.ts";

/** The distribution of some draws of mean 0 and variance 1. */
export interface Shape {
  name: ShapeName;
  /** The df of t, or the skewness. */
  parameter: number;
}

/** Whether a model is linear, in the outcome or in its logarithm, or is generalised. */
export type ModelForm = "linear" | "log-linear" | "generalized";

/** Values that suit any rows of a formula. */
export interface TrueValues {
  /** One for each fixed column. */
  coefficients: Float64Array;
  /** For each random term, row after row, an L for which LLᵀ is the covariance of a cluster's effects; and their shape. */
  random: { factor: Float64Array; shape: Shape }[];
  /** As the family takes them. A linear model has σ, and then the parameters of any residual part. */
  auxiliary: Float64Array;
  /** The shape of a linear model's errors. */
  errors: Shape;
}

export interface TruthInput {
  design: ModelInput & FamilyInput;
  form: ModelForm;
  values: TrueValues;
  /** For a linear model, 1 over the root of each row's weight; null for ones. */
  scales: Float64Array | null;
}

export function uploadTruth(heap: ModelsHeap, upload: Upload, { design, form, values, scales }: TruthInput): Pointer {
  const { exports } = heap;
  const shapeOf = ({ name, parameter }: Shape) => exports.newShape(SHAPE_NAME_NAMES.indexOf(name), parameter);
  const truth = exports.newTruth(
    upload.matrix(design.fixed, design.n),
    heap.vector(values.coefficients),
    upload.array(design.offset),
    upload.terms(design.random),
  );
  for (const { factor, shape } of values.random) exports.addTruthFactor(truth, heap.vector(factor), shapeOf(shape));
  const { auxiliary, errors } = values;
  if (form === "generalized") {
    exports.setTruthFamily(truth, uploadDistribution(heap, upload, design, auxiliary));
    return truth;
  }
  const { n, residual } = design;
  const residuals = residual ? newResiduals(heap, upload, { n, residual }, auxiliary.subarray(1)) : 0;
  exports.setTruthErrors(
    truth,
    shapeOf(errors),
    auxiliary[0],
    scales ? heap.vector(scales) : 0,
    residuals,
    form === "log-linear",
  );
  return truth;
}

/** The outcome that `runReplicates` draws for the same three integers. A binomial one is the proportion of successes. */
export function drawOutcome(truth: TruthInput, seed: number, stream: number, replicate: number): Float64Array {
  return withModels((heap) => {
    const random = heap.exports.newRandom(seed, stream, replicate);
    return heap.readVector(heap.exports.drawOutcome(uploadTruth(heap, new Upload(heap), truth), random));
  });
}
