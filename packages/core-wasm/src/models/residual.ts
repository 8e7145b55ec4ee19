/** Correlated residuals and unequal residual SDs: what the kernel is given, and their covariance at known parameters. */
import { CORRELATION_KIND_NAMES, type CorrelationKind } from "../../build/models.bindings.ts";
import { type ModelsHeap, withModels } from "../binaries/models.ts";
import type { Pointer } from "../kernel.ts";
import type { BlockMatrix, Clusters } from "../matrices.ts";
import { type InputHeap, Upload } from "./upload.ts";

/** The residuals' covariance is σ²DCD, over the roots of any weights. D is diagonal, with a mean square of 1. */
export interface ResidualInput {
  /** The form of C: `diag` where only the SDs differ. */
  structure: CorrelationKind;
  /** The most rows of a block for `cs`, and the number of positions that C spans for `toep` and `us`. */
  size: number;
  /** Rows of different blocks are uncorrelated. */
  block: Clusters | null;
  /** Each row's time, as an index into the rising `positions`, which are whole numbers except for `car1`. */
  times: { codes: Int32Array; positions: Float64Array } | null;
  /** Rows of one stratum have one SD. A stratum may have no rows. */
  strata: Clusters | null;
  /** The log SD is linear in these columns, of which the first is ones. They have a row for each stratum. */
  scales: BlockMatrix;
}

/** Residuals with no correlation and one SD. */
export const INDEPENDENT: ResidualInput = {
  structure: "diag",
  size: 1,
  block: null,
  times: null,
  strata: null,
  scales: { names: ["(Intercept)"], blocks: [{ values: null, column: 0 }] },
};

export function uploadResidual(heap: InputHeap, upload: Upload, input: ResidualInput, rows: number): Pointer {
  if (!heap.exports.newResidualPart) throw new Error("This binary takes no residual part.");
  const { structure, size, block, times, strata, scales } = input;
  const zeros = times && strata ? null : new Int32Array(rows);
  return heap.exports.newResidualPart(
    CORRELATION_KIND_NAMES.indexOf(structure),
    size,
    upload.array(block?.codes ?? new Int32Array(rows).map((_, row) => row)),
    block?.count ?? rows,
    upload.array(times?.codes ?? zeros),
    upload.array(times?.positions ?? new Float64Array(1)),
    upload.array(strata?.codes ?? zeros),
    upload.matrix(scales, strata?.count ?? 1),
  );
}

/** A model's rows, and its residual part. */
interface WithResidual {
  n: number;
  residual: ResidualInput;
}

/** The kernel's `FixedResiduals`. `parameters` are a fit's `residualParameters`. */
export function newResiduals(
  heap: ModelsHeap,
  upload: Upload,
  { n, residual }: WithResidual,
  parameters: Float64Array,
): Pointer {
  return heap.exports.newFixedResiduals(uploadResidual(heap, upload, residual, n), heap.vector(parameters));
}

/** DCD = KKᵀ, where K is lower triangular when each block's rows are in order of time. Weights play no part. */
export interface KnownResiduals {
  /** Kx and K⁻¹x, as new arrays. */
  correlate(values: Float64Array): Float64Array;
  whiten(values: Float64Array): Float64Array;
  /** K's diagonal: each row's SD over σ, given the earlier rows of its block. */
  innovationSds(): Float64Array;
}

export function withResiduals<T>(input: WithResidual, parameters: Float64Array, work: (known: KnownResiduals) => T): T {
  return withModels((heap) => {
    const { exports } = heap;
    const own = newResiduals(heap, new Upload(heap), input, parameters);
    const read = (make: () => Pointer) => heap.briefly(() => heap.readVector(make()));
    return work({
      correlate: (values) => read(() => exports.correlateErrors(own, heap.vector(values))),
      whiten: (values) => read(() => exports.whitenErrors(own, heap.vector(values))),
      innovationSds: () => read(() => exports.innovationSds(own)),
    });
  });
}
