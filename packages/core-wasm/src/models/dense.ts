/** Linear algebra on small dense matrices, each held row after row. */
import { type ModelsHeap, withModels } from "../binaries/models.ts";
import type { Pointer } from "../kernel.ts";

type Numbers = ArrayLike<number>;

/** AB, where A has `depth` columns and B has `depth` rows. */
export function matrixProduct(a: Numbers, b: Numbers, depth: number): Float64Array {
  // The kernel reads by columns, so it sees transposes, and (AB)ᵀ = BᵀAᵀ.
  return withModels((heap) =>
    heap.readVector(
      heap.exports.denseProduct(heap.vector(b), heap.vector(a), b.length / depth, depth, a.length / depth),
    ),
  );
}

/** The lower triangular L with LLᵀ = A; null unless A is positive definite. */
export function cholesky(a: Numbers): Float64Array | null {
  return withFactor(a, (heap, factor) => heap.readVector(factor));
}

/** A⁻¹b for each vector b in `vectors`, one after another; null unless A is positive definite. */
export function solvePositive(a: Numbers, vectors: Numbers): Float64Array | null {
  return withFactor(a, (heap, factor, size) => {
    const solutions = heap.vector(vectors);
    heap.exports.denseSolve(factor, size, solutions);
    return heap.readVector(solutions);
  });
}

/** A⁻¹; null unless A is positive definite. */
export function invertPositive(a: Numbers): Float64Array | null {
  return withFactor(a, (heap, factor, size) => heap.readVector(heap.exports.denseInverse(factor, size)));
}

/** The eigenvalues, largest first, and the eigenvectors as rows. Meant for sizes up to a few hundred. */
export function symmetricEigen(a: Numbers): { values: Float64Array; vectors: Float64Array } {
  return withModels((heap) => {
    const matrix = heap.vector(a);
    const values = heap.readVector(heap.exports.denseEigen(matrix, Math.sqrt(a.length)));
    return { values, vectors: heap.readVector(matrix) };
  });
}

function withFactor<T>(a: Numbers, work: (heap: ModelsHeap, factor: Pointer, size: number) => T): T | null {
  return withModels((heap) => {
    const size = Math.sqrt(a.length);
    const factor = heap.vector(a);
    return heap.exports.denseCholesky(factor, size) ? work(heap, factor, size) : null;
  });
}
