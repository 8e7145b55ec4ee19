/** The model that outcomes are drawn from. */
import { NOISE_NAMES } from "../../build/models.bindings.ts";
import { type ModelsHeap, withModels } from "../binaries/models.ts";
import type { Pointer } from "../kernel.ts";
import type { RandomColumns } from "../matrices.ts";
import { Upload } from "../models/upload.ts";

/** How an outcome varies about its linear predictor. */
export interface Noise {
  kind: (typeof NOISE_NAMES)[number];
  /** The df of t, the skewness, or the negative binomial's θ. */
  parameter: number;
}

export interface TruthInput {
  /** Xβ and the offset. */
  mean: Float64Array;
  random: RandomColumns[];
  /** For each random term, row after row, an L for which LLᵀ is the covariance of a cluster's effects. */
  factors: Float64Array[];
  noise: Noise;
  /** Each row's residual SD, or its number of binomial trials. */
  scales: Float64Array;
}

export function uploadTruth(heap: ModelsHeap, upload: Upload, input: TruthInput): Pointer {
  const { mean, random, factors, noise, scales } = input;
  const kind = NOISE_NAMES.indexOf(noise.kind);
  const truth = heap.exports.newTruth(
    upload.array(mean),
    upload.terms(random),
    kind,
    noise.parameter,
    upload.array(scales),
  );
  for (const factor of factors) heap.exports.addTruthFactor(truth, upload.array(factor));
  return truth;
}

/** The outcome that `runReplicates` draws for the same three integers. A binomial one is the proportion of successes. */
export function drawOutcome(truth: TruthInput, seed: number, stream: number, replicate: number): Float64Array {
  return withModels((heap) => {
    const random = heap.exports.newRandom(seed, stream, replicate);
    return heap.readVector(heap.exports.drawOutcome(uploadTruth(heap, new Upload(heap), truth), random));
  });
}
