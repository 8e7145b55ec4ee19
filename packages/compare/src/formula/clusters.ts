/** Operations on partitions of the rows, all in linear time. */
import type { Clusters } from "@ockham/core-wasm";

/** Each row as a cluster of its own. */
export function rowsAsUnits(n: number): Clusters {
  const codes = new Int32Array(n);
  for (let row = 0; row < n; row++) codes[row] = row;
  return { codes, count: n };
}

/** The rows in order of cluster: those of cluster c are at `starts[c]` up to `starts[c + 1]`. */
export function rowsByCluster({ codes, count }: Clusters): { order: Int32Array; starts: Int32Array } {
  const starts = new Int32Array(count + 1);
  for (let row = 0; row < codes.length; row++) starts[codes[row] + 1]++;
  for (let cluster = 0; cluster < count; cluster++) starts[cluster + 1] += starts[cluster];
  const next = starts.slice();
  const order = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) order[next[codes[row]]++] = row;
  return { order, starts };
}

/** The cells of two partitions that have a row, and each cell's first row. */
export function crossClusters(a: Clusters, b: Clusters): Clusters & { firstRows: number[] } {
  const { order, starts } = rowsByCluster(a);
  const codes = new Int32Array(order.length);
  const firstRows: number[] = [];
  // The latest cell of each of b's clusters. It is stale when it was made for an earlier cluster of a.
  const latest = new Int32Array(b.count).fill(-1);
  for (let cluster = 0; cluster < a.count; cluster++) {
    const fresh = firstRows.length;
    for (let place = starts[cluster]; place < starts[cluster + 1]; place++) {
      const row = order[place];
      const other = b.codes[row];
      if (latest[other] < fresh) latest[other] = firstRows.push(row) - 1;
      codes[row] = latest[other];
    }
  }
  return { codes, count: firstRows.length, firstRows };
}

/** Whether each of `inner`'s clusters lies within one of `outer`'s. */
export function liesWithin(inner: Clusters, outer: Clusters): boolean {
  if (inner.codes === outer.codes) return true;
  if (inner.count < outer.count) return false;
  const parents = new Int32Array(inner.count).fill(-1);
  for (let row = 0; row < inner.codes.length; row++) {
    const cluster = inner.codes[row];
    if (parents[cluster] < 0) parents[cluster] = outer.codes[row];
    else if (parents[cluster] !== outer.codes[row]) return false;
  }
  return true;
}

/** Whether two partitions group the rows alike, whatever their labels. */
export function sameClusters(a: Clusters, b: Clusters): boolean {
  return a.count === b.count && liesWithin(a, b);
}

/** Whether each cluster's rows have exactly one value. */
export function isConstantWithin(values: Float64Array | Int32Array, { codes, count }: Clusters): boolean {
  const last = new Float64Array(count);
  for (let row = 0; row < codes.length; row++) last[codes[row]] = values[row];
  return codes.every((code, row) => values[row] === last[code]);
}
