/** The diagonal of the hat matrix of a design's fixed columns. */
import { withLinearModel } from "@ockham/core-wasm";
import { placesAmong } from "../../formula/columns.ts";
import type { Design } from "../../formula/design.ts";
import { rowsOf } from "../matrix.ts";

/**
 * hᵢ = wᵢ uᵢᵀ(UᵀWU)⁻¹uᵢ, where U = XT is the kernel's well-conditioned basis. T is the identity but for the few
 * columns that were nearly collinear, so uᵢ is about as sparse as the row of X, and costs no more to use.
 */
export function leverages(design: Design, weights: Float64Array | null): Float64Array {
  const { n, fixed } = design;
  const { kept, inverse, transform } = withLinearModel({ ...design, weights, random: [] }, false, (handle) => {
    handle.evaluate([]);
    return { kept: handle.columns(), inverse: handle.unscaledCovariance(true), transform: handle.basisTransform() };
  });
  const size = kept.length;
  const places = placesAmong(design.fixed, kept);
  const columnsOfT = rowsOf(transform, size);
  const isReplaced = columnsOfT.map((column, j) => column.some((entry, i) => entry !== Number(i === j)));
  const replaced = kept.flatMap((_, j) => (isReplaced[j] ? j : []));

  // The row's entries of u: those of the replaced columns first, and then its own.
  const where = Int32Array.from({ length: replaced.length + fixed.blocks.length }, (_, k) => replaced[k] ?? 0);
  const entries = new Float64Array(where.length);
  const result = new Float64Array(n);
  for (let row = 0; row < n; row++) {
    let count = replaced.length;
    for (let k = 0; k < count; k++) entries[k] = 0;
    for (const { values, column } of fixed.blocks) {
      const given = typeof column === "number" ? column : column[row];
      const place = given < 0 ? -1 : places[given];
      if (place < 0) continue;
      const value = values ? values[row] : 1;
      for (let k = 0; k < replaced.length; k++) entries[k] += value * columnsOfT[replaced[k]][place];
      if (isReplaced[place]) continue;
      where[count] = place;
      entries[count++] = value;
    }
    let sum = 0;
    for (let a = 0; a < count; a++) {
      const start = where[a] * size;
      let inner = 0.5 * entries[a] * inverse[start + where[a]];
      for (let b = 0; b < a; b++) inner += entries[b] * inverse[start + where[b]];
      sum += 2 * entries[a] * inner;
    }
    result[row] = Math.min(1, sum * (weights ? weights[row] : 1));
  }
  return result;
}
