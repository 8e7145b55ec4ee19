/** A model's random part as blocks of correlated effects, and the inner products of the matrices that they give y. */
import { addColumns, type Clusters, type RandomColumns, withLinearModel } from "@ockham/core-wasm";
import type { EffectColumns } from "../fit/row-covariance.ts";
import { crossClusters, rowsByCluster } from "../formula/clusters.ts";
import { rowsOf, transpose } from "../inference/matrix.ts";
import { dot, sumOf } from "../sums.ts";

/** Effects whose covariance matrix is free: a whole `|` term, or one column of a `||` term. */
export type CovarianceBlock = EffectColumns;

/** A structure is taken for a free matrix. With `merged`, levels that share one variance are an intercept for each. */
export function covarianceBlocks(terms: readonly RandomColumns[], merged = true): CovarianceBlock[] {
  let end = 0;
  return terms.flatMap(({ group, columns, correlated, structure }): CovarianceBlock[] => {
    const size = columns.length;
    const start = end;
    end += size * size;
    if (correlated) return [{ group, columns, entry: (a, b) => start + a * size + b }];
    const cells = merged && structure ? cellsOf(group, columns) : null;
    if (cells) return [{ group: cells, columns: [null], entry: () => start }];
    return columns.map((column, a) => ({ group, columns: [column], entry: () => start + a * size + a }));
  });
}

/** The clusters by level, if the columns are those of a factor's levels. */
function cellsOf(group: Clusters, columns: RandomColumns["columns"]): Clusters | null {
  const codes = group.codes.map((_, row) => columns.findIndex((values) => values?.[row] !== 0));
  const isLevel = (values: Float64Array | null, level: number) =>
    values?.every((value, row) => value === Number(codes[row] === level));
  return !codes.includes(-1) && columns.every(isLevel) ? crossClusters(group, { codes, count: columns.length }) : null;
}

/** A block with orthogonal columns of mean square 1, so that units and origins cost no digits. */
export interface WhitenedBlock extends CovarianceBlock {
  columns: Float64Array[];
  /** R and T = R⁻¹, row after row: a covariance Σ of the given columns is RΣRᵀ for these. */
  toWhitened: Float64Array;
  toGiven: Float64Array;
}

/** By the kernel's own change of basis. As the new columns U = ZT are orthonormal, R is UᵀZ/n. */
export function whitened(block: CovarianceBlock): WhitenedBlock {
  const n = block.group.codes.length;
  const size = block.columns.length;
  const random = [{ group: { codes: new Int32Array(n), count: 1 }, columns: block.columns, correlated: true }];
  const input = {
    n,
    outcome: new Float64Array(n),
    weights: null,
    offset: null,
    fixed: { names: [], blocks: [] },
    random,
  };
  const toGiven = withLinearModel(input, false, (handle) => handle.termTransform(0));
  const blocks = block.columns.map((values, column) => ({ values, column }));
  const columns = rowsOf(transpose(toGiven, size), size).map((recipe) =>
    addColumns(new Float64Array(n), blocks, recipe),
  );
  const toWhitened = toGiven.map((_, at) => {
    const [a, b] = [Math.floor(at / size), at % size];
    const given = block.columns[b];
    return a > b ? 0 : (given ? dot(columns[a], given) : sumOf(columns[a])) / n;
  });
  return { ...block, columns, toWhitened, toGiven };
}

/** A symmetric matrix has a coordinate for each a ≤ b: Σ_aa, or √2 Σ_ab. Their dot product is then Frobenius's. */
export function coordinatesOf(size: number): { a: number; b: number; scale: number }[] {
  const coordinates = [];
  for (let a = 0; a < size; a++)
    for (let b = a; b < size; b++) coordinates.push({ a, b, scale: a === b ? 1 : Math.SQRT2 });
  return coordinates;
}

/**
 * Each coordinate of a block multiplies an n × n matrix, Σ over its clusters of z_a z_bᵀ, symmetrised. Returns the inner
 * products of the first block's matrices (as rows) with the second's. They need only M = ZᵀU in each cell of the two
 * groupings, as ⟨z_a z_bᵀ, u_c u_dᵀ⟩ = Σ over cells of M_ac M_bd.
 */
export function innerProducts(first: WhitenedBlock, second: WhitenedBlock): Float64Array {
  const cells = first.group === second.group ? first.group : crossClusters(first.group, second.group);
  const { order, starts } = rowsByCluster(cells);
  const width = second.columns.length;
  const [left, right] = [coordinatesOf(first.columns.length), coordinatesOf(width)];
  const m = new Float64Array(first.columns.length * width);
  const products = new Float64Array(left.length * right.length);
  for (let cell = 0; cell < cells.count; cell++) {
    let place = 0;
    for (const z of first.columns) {
      for (const u of second.columns) {
        let sum = 0;
        for (let at = starts[cell]; at < starts[cell + 1]; at++) sum += z[order[at]] * u[order[at]];
        m[place++] = sum;
      }
    }
    place = 0;
    for (const { a, b, scale } of left) {
      for (const { a: c, b: d, scale: other } of right) {
        const both = m[a * width + c] * m[b * width + d] + m[a * width + d] * m[b * width + c];
        products[place++] += 0.5 * scale * other * both;
      }
    }
  }
  return products;
}
