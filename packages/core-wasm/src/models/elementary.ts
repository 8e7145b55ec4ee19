/**
 * Logarithms and exponentials with the same bits everywhere. JavaScript engines round their own differently, and a
 * sampler that starts one bit apart gives other draws for the same seed.
 */
import { withModels } from "../binaries/models.ts";

function applied(name: "takeLogs" | "takeExponentials", values: ArrayLike<number>): Float64Array {
  return withModels((heap) => {
    const vector = heap.vector(values);
    heap.exports[name](vector);
    return heap.readVector(vector);
  });
}

/** The natural logarithm of each value. */
export function logs(values: ArrayLike<number>): Float64Array {
  return applied("takeLogs", values);
}

/** e to the power of each value. */
export function exponentials(values: ArrayLike<number>): Float64Array {
  return applied("takeExponentials", values);
}
