/**
 * A few blocks in place of many, with the same cross-products. Lay the N blocks of a pattern out as the rows of a matrix
 * A, with a column for each time of each model column. The likelihood sees them only through AᵀA, so the rows of the
 * triangle T in A = QT serve as well. Most columns of A are zero or repeat another, so T is small whatever N is.
 */
import { Matrix } from "../linalg/matrix";
import { Indices, Vector } from "../linalg/vector";
import { addScaled, dot, scale } from "../linalg/vector-math";
import { Blocks, Run } from "./blocks";
import { blocksOf } from "./patterns";

/** Pooling a run must leave at most this share of its blocks, and cost no more than this many evaluations of it. */
const MOST_KEPT = 0.7;
const MOST_EVALUATIONS = 8;

class Pool {
  /** For each time of each model column, its column of Q, or −1 if it is zero. */
  sources: Indices;
  /** The number of Q's columns for the model's. The outcome's follow, one for each time. */
  distinct: i32 = 0;
  private orthonormal: Matrix;
  private triangle: Matrix = Matrix.uninitialized(0, 0);

  constructor(
    public run: Run,
    columns: Vector[],
  ) {
    const affordable = <i32>Math.sqrt(<f64>(MOST_EVALUATIONS * run.size) * (columns.length + 1) ** 2);
    const most = min(min(<i32>(MOST_KEPT * run.blocks), affordable), run.size * (columns.length + 1));
    this.sources = Indices.uninitialized(run.size * columns.length);
    this.orthonormal = Matrix.uninitialized(run.blocks, most);
    for (let j = 0; j < columns.length && this.worthwhile; j++) {
      const cells = blocksOf(columns[j], run);
      for (let time = 0; time < run.size && this.worthwhile; time++)
        this.sources[j * run.size + time] = this.sourceOf(cells, time);
    }
    if (this.worthwhile) {
      this.triangle = Matrix.zeros(this.blocks, this.blocks);
      for (let k = 0; k < this.distinct; k++) this.orthogonalize(k);
    }
  }

  get worthwhile(): bool {
    return this.distinct + this.run.size <= this.orthonormal.columns;
  }

  get blocks(): i32 {
    return this.worthwhile ? this.distinct + this.run.size : this.run.blocks;
  }

  /** Writes the pooled blocks of model column j, or of an outcome if j is negative, with a column for each. */
  write(out: Matrix, values: Vector, j: i32): void {
    const cells = blocksOf(values, this.run);
    if (!this.worthwhile) {
      out.copyFrom(cells);
      return;
    }
    for (let time = 0; time < out.rows; time++) {
      const source = j < 0 ? this.distinct + time : this.sources[j * out.rows + time];
      if (j < 0) this.orthogonalize(this.load(source, cells, time));
      for (let block = 0; block < out.columns; block++)
        out.set(time, block, source < 0 ? 0 : this.triangle.at(block, source));
    }
  }

  private sourceOf(cells: Matrix, time: i32): i32 {
    const blocks = cells.columns;
    let block = 0;
    while (block < blocks && cells.at(time, block) === 0) block++;
    if (block === blocks) return -1;
    for (let k = 0; k < this.distinct; k++) {
      for (block = 0; block < blocks && cells.at(time, block) === this.orthonormal.at(block, k); ) block++;
      if (block === blocks) return k;
    }
    return this.load(this.distinct++, cells, time);
  }

  private load(k: i32, cells: Matrix, time: i32): i32 {
    for (let block = 0; block < cells.columns; block++) this.orthonormal.set(block, k, cells.at(time, block));
    return k;
  }

  /** A step of modified Gram-Schmidt, whose T is accurate even where A has lost rank. */
  private orthogonalize(k: i32): void {
    const mark = Arena.mark();
    const column = this.orthonormal.column(k);
    for (let i = 0; i < k; i++) {
      const earlier = this.orthonormal.column(i);
      const share = dot(column, earlier);
      this.triangle.set(i, k, share);
      addScaled(column, -share, earlier);
    }
    const length = Math.sqrt(dot(column, column));
    this.triangle.set(k, k, length);
    scale(column, length > 1e-150 ? 1 / length : 0);
    Arena.release(mark);
  }
}

export class Pooling {
  /** The pooled rows. */
  blocks: Blocks;
  private pools: Pool[];

  /** `columns` are over the rows of `given`. */
  constructor(given: Blocks, columns: Vector[]) {
    const pools = new Array<Pool>(given.runs.length);
    let rows = 0;
    for (let r = 0; r < pools.length; r++) {
      pools[r] = new Pool(given.runs[r], columns);
      rows += pools[r].blocks * given.runs[r].size;
    }
    const blocks = new Blocks(Vector.uninitialized(rows), Indices.uninitialized(rows));
    for (let r = 0, row = 0; r < pools.length; r++) {
      const run = given.runs[r];
      blocks.runs.push(new Run(row, run.size, pools[r].blocks, run.weight));
      for (let block = 0; block < pools[r].blocks; block++) {
        for (let i = run.first; i < run.first + run.size; i++, row++) {
          blocks.times[row] = given.times[i];
          blocks.strata[row] = given.strata[i];
        }
      }
    }
    this.blocks = blocks;
    this.pools = pools;
  }

  /** Sets `out` to the pooled form of model column j, or of an outcome if j is negative. */
  pool(out: Vector, values: Vector, j: i32): Vector {
    const mark = Arena.mark();
    for (let r = 0; r < this.pools.length; r++) {
      this.pools[r].write(blocksOf(out, this.blocks.runs[r]), values, j);
      Arena.release(mark);
    }
    return out;
  }
}
