/** Runs replicates in the kernel: each draws an outcome, and fits several models to it. */
import { withModels } from "../binaries/models.ts";
import { GeneralizedHandle, type GeneralizedInput } from "../models/generalized-model.ts";
import { LinearHandle } from "../models/linear-model.ts";
import { Upload } from "../models/upload.ts";
import { type TruthInput, uploadTruth } from "./truth.ts";

/** One fit of every replicate. */
export interface FitStep {
  /** The place of its model among the designs. */
  design: number;
  reml: boolean;
  /** Where its part of a record starts: the deviance, 1 if it is singular, and any estimates. */
  place: number;
  /** Whether the fixed effects and then their standard errors are recorded. */
  withEstimates: boolean;
  /** An earlier fit with the same random terms to start from, and how far above it other peaks are worth seeking. */
  leader: { fit: number; screenAbove: number } | null;
}

/** Two fits of which the larger must not end worse. */
export interface FitLink {
  smaller: number;
  larger: number;
  /** The larger's covariances that reproduce the smaller's: entry `to` gains `weight` times entry `from`. */
  map: { from: number; to: number; weight: number }[];
}

/** What each replicate does. A fit's links to smaller fits come before its links to larger ones. */
export interface Program {
  fits: FitStep[];
  links: FitLink[];
  /** The numbers in a record. The first is the number of rows, or 0 if the replicate failed. */
  width: number;
  /** The nodes for generalised models; 1 is the Laplace approximation. */
  quadrature: number;
}

/** Replicates that follow one another in a stream of a seed. */
export interface ReplicateRun {
  seed: number;
  stream: number;
  first: number;
  count: number;
}

/** The replicates' records, end to end. */
export function runReplicates(
  truth: TruthInput,
  designs: GeneralizedInput[],
  { fits, links, width, quadrature }: Program,
  { seed, stream, first, count }: ReplicateRun,
): Float64Array {
  return withModels((heap) => {
    const { exports } = heap;
    const upload = new Upload(heap);
    const engine = exports.newEngine(uploadTruth(heap, upload, truth));
    for (const { design, reml, place, withEstimates, leader } of fits) {
      const input = designs[design];
      const model =
        input.family === "gaussian"
          ? exports.newLinearRefit(new LinearHandle(heap, input, reml, upload).pointer, upload.array(input.offset))
          : exports.newGeneralizedRefit(new GeneralizedHandle(heap, input, { quadrature }, upload).pointer);
      exports.addFit(engine, model, place, withEstimates, leader?.fit ?? -1, leader?.screenAbove ?? 0);
    }
    for (const { smaller, larger, map } of links) {
      exports.addLink(engine, smaller, larger, heap.vector(map.flatMap(({ from, to, weight }) => [from, to, weight])));
    }
    const records = heap.vector(new Float64Array(count * width));
    exports.runReplicates(engine, seed, stream, first, truth.mean.length, width, records);
    return heap.readVector(records);
  });
}
