/** The tree of nested clusters, numbered so that each node's children, and its rows, are adjacent. */
import { Indices } from "../linalg/vector";
import { Factor } from "./factor";

/** One factor of the chain. */
export class Stage {
  /** Node j has the sorted rows from rowStarts[j] up to rowStarts[j + 1]. */
  rowStarts: Indices;
  /** The same for the nodes of the stage below that each node above holds. The top stage has one node above it. */
  siblingStarts: Indices;
  /** The number of columns of this factor and of all above it. */
  depth: i32;
  /** Whether the data's rows come in the order of the nodes. */
  inOrder: bool = true;

  /** Siblings come in the order of `preferred`, a list of all levels, if there is one. */
  constructor(
    public factor: Factor,
    public above: Stage | null,
    preferred: Indices | null,
  ) {
    const rows = factor.codes.length;
    this.depth = factor.size + (above ? above.depth : 0);
    this.siblingStarts = Indices.zeros((above ? above.factor.levels : 1) + 1);
    this.rowStarts = Indices.zeros(factor.levels + 1);
    const nodes = Indices.uninitialized(factor.levels).fill(-1);
    factor.nodeOfLevel = nodes;

    const mark = Arena.mark();
    const codes = factor.codes;
    const parents = Indices.uninitialized(factor.levels);
    const sizes = Indices.zeros(factor.levels);
    // Siblings keep the order in which they first appear, so that data sorted by cluster need not move.
    for (let row = 0, lastParent = 0; row < rows; ) {
      const level = codes[row];
      const start = row;
      while (row < rows && codes[row] === level) row++;
      sizes[level] += row - start;
      if (nodes[level] >= 0) {
        this.inOrder = false;
        continue;
      }
      const parent = above ? above.factor.nodeOfRow(start) : 0;
      if (parent < lastParent) this.inOrder = false;
      lastParent = parent;
      parents[level] = parent;
      nodes[level] = this.siblingStarts[parent + 1];
      this.siblingStarts[parent + 1] += 1;
    }
    if (preferred) {
      this.inOrder = false;
      const ranks = Indices.zeros(this.siblingStarts.length);
      for (let k = 0; k < preferred.length; k++) {
        const level = preferred[k];
        nodes[level] = ranks[parents[level]];
        ranks[parents[level]] += 1;
      }
    }
    accumulate(this.siblingStarts);
    for (let level = 0; level < factor.levels; level++) {
      nodes[level] += this.siblingStarts[parents[level]];
      this.rowStarts[nodes[level] + 1] = sizes[level];
    }
    accumulate(this.rowStarts);
    Arena.release(mark);
  }

  /** The data's rows in the order of this stage's nodes, or null if they are in it already. */
  rowOrder(): Indices | null {
    if (this.inOrder) return null;
    const order = Indices.uninitialized(this.factor.codes.length);
    const next = this.rowStarts.picked(this.factor.nodeOfLevel!);
    const codes = this.factor.codes;
    for (let row = 0, rows = order.length; row < rows; row++) {
      const level = codes[row];
      const place = next[level];
      order[place] = row;
      next[level] = place + 1;
    }
    return order;
  }
}

function accumulate(counts: Indices): void {
  for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];
}
