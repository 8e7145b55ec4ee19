/**
 * A blocked system whose columns A = [Z X] are whitened afresh for each residual covariance. Every grouping is constant
 * within a block, so whitening changes a column's values and never its codes, and the elimination stays as it is.
 */
import { BlockMatrix, CodedBlock } from "../linalg/block-matrix";
import { solveTransposed } from "../linalg/cholesky";
import { Matrix } from "../linalg/matrix";
import { addCrossProduct, UPPER_RESULT } from "../linalg/products";
import { Indices, Vector } from "../linalg/vector";
import { addScaled, dot, multiplyElements, weighted } from "../linalg/vector-math";
import { Structure } from "../mixed/structure";
import { Solved, Sweep } from "../mixed/sweep";
import { BlockedSystem } from "../mixed/system";
import { Blocks } from "./blocks";
import { Pooling } from "./pooling";
import { Residuals } from "./residuals";

/** Up to this many fixed columns are all held in full, which lets blocks be pooled. */
const FEW_COLUMNS = 64;

export class WhitenedSystem {
  system: BlockedSystem;
  blocks: Blocks;
  /** The system's own arrays of values: the nested columns, then the root's full columns, then its coded blocks. */
  columns: Vector[];
  /** The outcome before it is whitened, and after. */
  givenOutcome: Vector;
  outcome: Vector;
  private givenColumns: Vector[] = [];
  private rootWeights: Vector | null;
  private pooling: Pooling | null;

  /** `fixed` is in the structure's order of rows. The structure's columns are taken over. */
  constructor(structure: Structure, fixed: BlockMatrix) {
    const weights = structure.weights;
    const rootWeights = weights ? weights.clone() : null;
    for (let i = 0; rootWeights && i < rootWeights.length; i++) rootWeights[i] = Math.sqrt(rootWeights[i]);
    let blocks = Blocks.of(structure.residual!, structure.order!);
    let matrix = weightedCopy(fixed, blocks, rootWeights);
    let pooling: Pooling | null = null;
    if (structure.factors.length === 0 && matrix.coded.length === 0) {
      const full = valuesOf(matrix);
      pooling = new Pooling(blocks, full);
      blocks = pooling.blocks;
      const pooled = new BlockMatrix(blocks.rows, matrix.columns);
      for (let k = 0; k < full.length; k++)
        pooled.addColumn(pooling.pool(Vector.uninitialized(blocks.rows), full[k], k), matrix.full[k].column);
      matrix = pooled;
    }
    for (let f = 0; f < structure.factors.length; f++) {
      const columns = structure.factors[f].columns;
      for (let j = 0; j < columns.length; j++) columns[j] = timesWeights(columns[j].clone(), rootWeights);
    }
    const system = new BlockedSystem(pooling ? new Structure(blocks.rows, [], null) : structure, matrix);
    this.system = system;
    this.blocks = blocks;
    this.columns = system.nestedColumns.concat(valuesOf(system.root.matrix));
    this.givenOutcome = Vector.uninitialized(blocks.rows);
    this.outcome = Vector.uninitialized(blocks.rows);
    this.rootWeights = rootWeights;
    this.pooling = pooling;
    for (let s = 0; s < this.columns.length; s++) this.givenColumns.push(this.columns[s].clone());
  }

  /** In the structure's order of rows. */
  setOutcome(outcome: Vector): void {
    const pooling = this.pooling;
    if (pooling) pooling.pool(this.givenOutcome, weighted(outcome, this.rootWeights), -1);
    else timesWeights(this.givenOutcome.copyFrom(outcome), this.rootWeights);
  }

  /** Whitens and gathers all columns. Returns the outcome's sum of squares. */
  gather(residuals: Residuals): f64 {
    for (let s = 0; s < this.columns.length; s++) residuals.whiten(this.columns[s], this.givenColumns[s]);
    residuals.whiten(this.outcome, this.givenOutcome);
    const squares = dot(this.outcome, this.outcome);
    this.system.gatherDesign(null, null);
    this.system.gatherOutcome(this.outcome, squares, null);
    return squares;
  }

  /** Py for the outcome, as a new vector. P leaves a whitened vector's residual from its penalised fit on A. */
  residual(): Vector {
    return new Remainder(this.system, this.outcome.clone()).values;
  }

  /** Overwrites each column of U with its residual from a fit on A, or on the random effects alone. */
  project(columns: Matrix, withFixed: bool): Matrix {
    const system = this.system;
    const mark = Arena.mark();
    for (let j = 0; j < columns.columns; j++) {
      this.solveFor(columns.column(j));
      if (!withFixed) system.root.reducedOutcome.slice(system.root.random, system.root.fixed).clear();
      new Remainder(system, columns.column(j));
      Arena.release(mark);
    }
    this.solveFor(this.outcome);
    return columns;
  }

  /** UᵀPU, as a new matrix. Without random effects it is UᵀU − GᵀG, with G = R⁻ᵀXᵀU. */
  quadratic(columns: Matrix): Matrix {
    const system = this.system;
    const matrix = system.root.matrix;
    const result = Matrix.zeros(columns.columns, columns.columns);
    const mark = Arena.mark();
    if (this.pooling) {
      const products = Matrix.zeros(matrix.columns, columns.columns);
      addCrossProduct(products, this.fixedColumns(), columns);
      solveTransposed(system.fixedFactor, products);
      addCrossProduct(result, columns, columns, 1, UPPER_RESULT);
      addCrossProduct(result, products, products, -1, UPPER_RESULT);
    } else addCrossProduct(result, columns, this.project(columns.clone(), true), 1, UPPER_RESULT);
    Arena.release(mark);
    return result.mirrorUpper();
  }

  /** The whitened X, as a new matrix. */
  fixedColumns(): Matrix {
    const root = this.system.root;
    const columns = Matrix.zeros(this.blocks.rows, root.fixed);
    for (let k = 0; k < root.matrix.full.length; k++)
      columns.column(root.matrix.full[k].column - root.random).copyFrom(root.matrix.full[k].values);
    for (let k = 0; k < root.matrix.coded.length; k++) {
      const block = root.matrix.coded[k];
      for (let i = 0; block.codes[0] >= root.random && i < columns.rows; i++)
        columns.add(i, block.codes[i] - root.random, block.values[i]);
    }
    return columns;
  }

  private solveFor(outcome: Vector): void {
    this.system.gatherOutcome(outcome, dot(outcome, outcome), null);
    this.system.reduceOutcome();
  }
}

/** Takes the fit of the system's current outcome off some values. */
class Remainder extends Sweep {
  constructor(
    private system: BlockedSystem,
    public values: Vector,
  ) {
    super();
    this.wantsWeights = true;
    const weights = system.root.residualWeights(system.root.solve());
    system.root.matrix.addTimes(values, 1, weights);
    this.run(system.batches, null, weights, null);
  }

  protected visit(solved: Solved): void {
    const batch = solved.batch;
    const starts = batch.stage.rowStarts.slice(batch.first, batch.count + 1);
    for (let j = 0; batch.children.length === 0 && j < batch.front.rows; j++)
      addByCluster(this.values, this.system.nestedColumns[j], solved.weights!.element(j, 0), starts);
  }
}

/** out[i] += column[i] · factors[j], over starts[j] ≤ i < starts[j + 1]. */
export function addByCluster(out: Vector, column: Vector, factors: Vector, starts: Indices): void {
  const mark = Arena.mark();
  for (let j = 0; j < starts.length - 1; j++) {
    const rows = starts[j + 1] - starts[j];
    addScaled(out.slice(starts[j], rows), factors[j], column.slice(starts[j], rows));
    Arena.release(mark);
  }
}

/** A copy times the roots of the weights, in which a block stays coded only if it is wide and whitening keeps its codes. */
function weightedCopy(fixed: BlockMatrix, blocks: Blocks, rootWeights: Vector | null): BlockMatrix {
  const copy = new BlockMatrix(fixed.rows, fixed.columns);
  for (let k = 0; k < fixed.full.length; k++)
    copy.addColumn(timesWeights(fixed.full[k].values.clone(), rootWeights), fixed.full[k].column);
  for (let k = 0; k < fixed.coded.length; k++) {
    const values = timesWeights(fixed.coded[k].values.clone(), rootWeights);
    const codes = fixed.coded[k].codes;
    if (fixed.columns > FEW_COLUMNS && blocks.holdsConstant(codes)) {
      copy.coded.push(new CodedBlock(values, codes));
      continue;
    }
    const places = Indices.uninitialized(fixed.columns).fill(-1);
    let count = 0;
    for (let i = 0; i < codes.length; i++) if (places[codes[i]] < 0 && values[i] !== 0) places[codes[i]] = count++;
    const full = Matrix.zeros(fixed.rows, count);
    for (let i = 0; i < codes.length; i++) if (values[i] !== 0) full.set(i, places[codes[i]], values[i]);
    for (let j = 0; j < places.length; j++) if (places[j] >= 0) copy.addColumn(full.column(places[j]), j);
  }
  return copy;
}

function timesWeights(values: Vector, weights: Vector | null): Vector {
  return weights ? multiplyElements(values, values, weights) : values;
}

function valuesOf(matrix: BlockMatrix): Vector[] {
  const values: Vector[] = [];
  for (let k = 0; k < matrix.full.length; k++) values.push(matrix.full[k].values);
  for (let k = 0; k < matrix.coded.length; k++) values.push(matrix.coded[k].values);
  return values;
}
