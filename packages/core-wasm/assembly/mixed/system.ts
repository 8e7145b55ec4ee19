/**
 * The penalised least-squares problem of a mixed model, min ‖y − Xβ − ZΛu‖² + ‖u‖², in blocks. The rows are read once,
 * to gather cross-products; each factorisation works on those alone.
 */
import { BlockMatrix } from "../linalg/block-matrix";
import { logDeterminant } from "../linalg/cholesky";
import { Matrix } from "../linalg/matrix";
import { Indices, Vector } from "../linalg/vector";
import { multiplyElements, segmentDots } from "../linalg/vector-math";
import { Point } from "../optimize/point";
import { Batch } from "./batch";
import { Batching } from "./batching";
import { Cells } from "./cells";
import { ClusterProducts } from "./cluster-products";
import { Root } from "./root";
import { Structure } from "./structure";

/** A masked column's sum of squares is multiplied by this: a prior so tight that its coefficient is 0 to every digit. */
const MASKED = 1e40;

/** All vectors over rows are in the structure's sorted order. */
export class BlockedSystem {
  root: Root;
  /** The top stage's batches, and the finest stage's. */
  batches: Batch[];
  leaves: Batch[] = [];
  /** The columns of the chain's factors, in the order of a leaf's front. */
  nestedColumns: Vector[] = [];
  /** log|ΛᵀZᵀZΛ + I|, from the last factorisation. */
  logDetRandom: f64 = 0;
  /** 0 for each fixed column that the model is to do without, under ML. Empty where it has them all. */
  mask: Indices = Indices.uninitialized(0);
  /** Added to the diagonal of XᵀWX in each factorisation, as by normal priors with the mean 0. */
  fixedPenalty: Vector | null = null;

  constructor(
    public structure: Structure,
    fixed: BlockMatrix,
  ) {
    const root = new Root(structure.crossed, fixed, structure.order);
    this.root = root;
    this.batches = new Batching(structure.stages, root.matrix).top();
    this.findLeaves(this.batches);
    if (structure.stages.length === 1 && root.random) this.findCells();
    root.makeSolver(structure.crossing.pattern, this.batches);
    for (let s = 0; s < structure.stages.length; s++) {
      this.nestedColumns = this.nestedColumns.concat(structure.stages[s].factor.columns);
    }
  }

  /** log|XᵀV⁻¹X|, with V = ZΛΛᵀZᵀ + W⁻¹. */
  get logDetFixed(): f64 {
    return logDeterminant(this.fixedFactor);
  }

  /** The Cholesky factor of XᵀV⁻¹X. */
  get fixedFactor(): Matrix {
    return this.root.solver.corner.block(0, 0, this.root.fixed, this.root.fixed);
  }

  get penalizedRss(): f64 {
    const last = this.root.solver.corner.at(this.root.fixed, this.root.fixed);
    return last * last;
  }

  /** Gathers every cross-product that does not involve the outcome. `fixedGram` is XᵀWX, if that is at hand. */
  gatherDesign(weights: Vector | null, fixedGram: Matrix | null): void {
    const root = this.root;
    if (fixedGram && root.random === 0) root.solver.fixedProducts.copyFrom(fixedGram);
    else root.solver.gather(this.leaves, weights);
    if (this.structure.unsorted) {
      this.gatherUnsorted(weights);
      return;
    }
    const start = Arena.mark();
    const positions = Indices.uninitialized(root.size);
    const mark = Arena.mark();
    for (let b = 0; b < this.leaves.length; b++) {
      const leaf = this.leaves[b];
      for (let link = 0; link < leaf.links.length; link++) positions[leaf.links[link]] = leaf.stage.depth + link;
      this.gatherLeaf(leaf, positions, weights);
      Arena.release(mark);
    }
    Arena.release(start);
  }

  /** Gathers the cross-products with the outcome, given Wy and yᵀWy. `fixedProducts` is XᵀWy, if that is at hand. */
  gatherOutcome(weightedOutcome: Vector, squares: f64, fixedProducts: Vector | null): void {
    const mark = Arena.mark();
    const root = this.root;
    const last = root.size - 1;
    const products = root.solver.outcome.slice(0, last);
    if (fixedProducts && root.random === 0) products.copyFrom(fixedProducts);
    else root.matrix.transposeTimes(products, weightedOutcome);
    root.solver.outcome[last] = squares;
    const nested = this.nestedColumns;
    const sums = this.structure.unsorted
      ? new ClusterProducts(this.structure.factors[0], [weightedOutcome], nested, null)
      : null;
    for (let b = 0; b < this.leaves.length; b++) {
      const leaf = this.leaves[b];
      for (let i = 0; i < nested.length; i++) {
        if (sums) sums.copyTo(leaf, i, leaf.front.columns - 1, weightedOutcome, nested[i]);
        else gatherElement(leaf, i, leaf.front.columns - 1, nested[i], weightedOutcome);
      }
    }
    Arena.release(mark);
  }

  /** False where rounding has left nothing of the residual or of a fixed column. */
  factorize(point: Point): bool {
    const factors = this.structure.factors;
    for (let f = 0; f < factors.length; f++) factors[f].setCovariances(point);
    const solver = this.root.solver;
    solver.reset();
    for (let j = 0; j < this.mask.length; j++) {
      if (!this.mask[j]) solver.corner.set(j, j, MASKED * solver.corner.at(j, j));
    }
    const penalty = this.fixedPenalty;
    for (let j = 0; penalty && j < penalty.length; j++) solver.corner.add(j, j, penalty[j]);
    let logDet = 0.0;
    for (let b = 0; b < this.batches.length; b++) logDet += this.batches[b].eliminate(null, solver);
    if (!solver.factorize()) return false;
    this.logDetRandom = logDet + (this.root.random ? solver.logDeterminant() : 0);
    return true;
  }

  /** Brings a newly gathered outcome into the last factorisation, at the cost of one solve. `penalizedRss` is not renewed. */
  reduceOutcome(): void {
    const root = this.root;
    const column = root.reducedOutcome.copyFrom(root.solver.outcome);
    for (let b = 0; b < this.batches.length; b++) this.batches[b].eliminateOutcome(null, column);
    const asMatrix = Matrix.over(column, column.length, 1);
    root.transformRows(asMatrix, true);
    root.solver.solveTransposed(asMatrix);
  }

  private findLeaves(batches: Batch[]): void {
    for (let b = 0; b < batches.length; b++) {
      if (batches[b].children.length) this.findLeaves(batches[b].children);
      else this.leaves.push(batches[b]);
    }
  }

  private findCells(): void {
    const effects = this.root.effectsOf(0);
    for (let b = 0; b < this.leaves.length; b++) {
      const leaf = this.leaves[b];
      const items = leaf.links.slice(0, leaf.links.countBelow(this.root.columnOf(0, 1, 0)));
      leaf.cells = Cells.of(leaf.stage.rowStarts.slice(leaf.first, leaf.count + 1), leaf.own, effects, items);
    }
  }

  /** Every leaf has the same links, which are the fixed effects. */
  private gatherUnsorted(weights: Vector | null): void {
    const mark = Arena.mark();
    const nested = this.nestedColumns;
    const full = this.root.matrix.full;
    const columns = nested.concat(new Array<Vector>(full.length));
    for (let k = 0; k < full.length; k++)
      columns[nested.length + this.leaves[0].links.countBelow(full[k].column)] = full[k].values;
    const sums = new ClusterProducts(this.structure.factors[0], nested, columns, weights);
    for (let b = 0; b < this.leaves.length; b++) {
      for (let j = 0; j < columns.length; j++) {
        for (let i = 0; i < nested.length; i++) sums.copyTo(this.leaves[b], i, j, nested[i], columns[j]);
      }
    }
    Arena.release(mark);
  }

  private gatherLeaf(leaf: Batch, positions: Indices, weights: Vector | null): void {
    const matrix = this.root.matrix;
    const front = leaf.front;
    if (leaf.cells) leaf.cells!.gather(this.nestedColumns, weights);
    const starts = leaf.stage.rowStarts.slice(leaf.first, leaf.count + 1);
    const top = starts[0];
    const rows = starts[leaf.count] - top;
    if (matrix.coded.length) front.columnRange(0, front.columns - 1).clear();
    // A view that is indexed by row, but has storage only for this leaf's rows.
    const scratch = new Vector(Vector.uninitialized(weights ? rows : 0).data - ((<usize>top) << 3), top + rows);
    for (let i = 0; i < front.rows; i++) {
      let weightedColumn = this.nestedColumns[i];
      if (weights) {
        multiplyElements(scratch.slice(top, rows), weightedColumn.slice(top, rows), weights.slice(top, rows));
        weightedColumn = scratch;
      }
      for (let j = 0; j < i; j++) front.element(i, j).copyFrom(front.element(j, i));
      for (let j = i; j < front.rows; j++) gatherElement(leaf, i, j, weightedColumn, this.nestedColumns[j]);
      for (let k = 0; k < matrix.full.length; k++) {
        gatherElement(leaf, i, positions[matrix.full[k].column], weightedColumn, matrix.full[k].values);
      }
      const lanes = front.block(i, 0, 1, front.columns).tall();
      for (let k = 0; k < matrix.coded.length; k++) {
        const values = matrix.coded[k].values;
        const codes = matrix.coded[k].codes;
        for (let lane = 0, row = top; lane < leaf.count; lane++) {
          for (const end = starts[lane + 1]; row < end; row++)
            lanes.add(lane, positions[codes[row]], weightedColumn[row] * values[row]);
        }
      }
    }
  }
}

/** Sets one element of each node's front to Σ xy over the node's rows. */
function gatherElement(leaf: Batch, row: i32, column: i32, x: Vector, y: Vector): void {
  segmentDots(
    leaf.front.element(row, column).slice(0, leaf.count),
    x,
    y,
    leaf.stage.rowStarts.slice(leaf.first, leaf.count + 1),
  );
}
