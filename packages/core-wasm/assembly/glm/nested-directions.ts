/**
 * X̃ = (I − PW)X, the change in the predictor at the modes with each fixed effect, for factors that are all nested. There
 * P = QQᵀ for the loadings Q, so X̃ = X − QA with A = QᵀWX, which has a row for each cluster and effect. Products with X̃
 * then come from sums within clusters. X̃ itself is never formed, so a fixed factor of many levels stays sparse.
 */
import { BlockMatrix } from "../linalg/block-matrix";
import { Matrix } from "../linalg/matrix";
import { addCrossProduct, UPPER_RESULT } from "../linalg/products";
import { Indices, Vector } from "../linalg/vector";
import { addScaled, multiplyElements, pick, scale, scatterAdd } from "../linalg/vector-math";
import { Chain } from "./chain";
import { Loadings } from "./loadings";

export class NestedDirections {
  private chain: Chain;
  /** For each effect, its rows of A. */
  private absorbed: Matrix[] = [];
  /** For each stage, the cluster that holds each of the finest clusters. */
  private ancestors: Indices[] = [];

  constructor(
    public loadings: Loadings,
    private matrix: BlockMatrix,
    private weights: Vector,
  ) {
    const chain = loadings.chain;
    this.chain = chain;
    this.ancestors.push(Indices.ascending(chain.clusters(0)));
    for (let s = 1; s < chain.stages.length; s++)
      this.ancestors.push(chain.parentOf[s - 1].picked(this.ancestors[s - 1]));
    for (let e = 0; e < chain.depth; e++)
      this.absorbed.push(this.plainSums(chain.stageOf[e], this.timesLoading(weights, e)));
  }

  /** Sets `out` to XᵀWX̃ = XᵀWX − AᵀA. */
  setInformation(out: Matrix): void {
    this.matrix.gram(out, this.weights);
    for (let e = 0; e < this.chain.depth; e++) this.addProduct(out, -1, this.absorbed[e], this.absorbed[e]);
    out.mirrorUpper();
  }

  /** Sets `out` to X̃ᵀDX̃ = XᵀDX − AᵀB − BᵀA, where B = ½QᵀD(X + X̃), for a diagonal D. */
  setSquare(out: Matrix, diagonal: Vector): void {
    const half = Matrix.zeros(out.rows, out.rows);
    const mark = Arena.mark();
    for (let e = 0; e < this.chain.depth; e++) {
      this.addProduct(
        half,
        -1,
        this.absorbed[e],
        this.sums(this.chain.stageOf[e], this.timesLoading(diagonal, e), 0.5),
      );
      Arena.release(mark);
    }
    this.matrix.gram(out, diagonal);
    for (let j = 0; j < out.rows; j++) for (let i = 0; i < out.rows; i++) out.add(i, j, half.at(i, j) + half.at(j, i));
  }

  /** A new matrix with a row for each cluster of a stage: Σ vᵢ(xᵢ − share · Aᵀqᵢ) over its rows, which is Σ vᵢx̃ᵢ for a share of 1. */
  sums(stage: i32, v: Vector, share: f64 = 1): Matrix {
    const sums = this.plainSums(stage, v);
    const into = this.ancestors[stage];
    const mark = Arena.mark();
    for (let e = 0; e < this.chain.depth; e++) {
      const totals = this.chain.sums(0, this.timesLoading(v, e));
      const from = this.ancestors[this.chain.stageOf[e]];
      const own = this.chain.stageOf[e] === 0;
      const scratch = Vector.uninitialized(totals.length);
      scale(totals, -share);
      for (let b = 0; b < sums.columns; b++) {
        const column = sums.column(b);
        const absorbed = this.absorbed[e].column(b);
        multiplyElements(scratch, totals, own ? absorbed : pick(scratch, absorbed, from));
        if (stage) scatterAdd(scratch, into, column);
        else addScaled(column, 1, scratch);
      }
      Arena.release(mark);
    }
    return sums;
  }

  /**
   * out += factor · LᵀR, and only its upper triangle if L is R. A cluster has only some of a fixed factor's levels, so the
   * zeros of R are skipped.
   */
  addProduct(out: Matrix, factor: f64, left: Matrix, right: Matrix): void {
    if (this.matrix.coded.length === 0) {
      addCrossProduct(out, left, right, factor, left === right ? UPPER_RESULT : 0);
      return;
    }
    const start = Arena.mark();
    const rows = left.transposed();
    const mark = Arena.mark();
    for (let b = 0; b < right.columns; b++) {
      const column = out.column(b).slice(0, left === right ? b + 1 : out.rows);
      const values = right.column(b);
      for (let j = 0; j < values.length; j++)
        if (values[j] !== 0) addScaled(column, factor * values[j], rows.column(j));
      Arena.release(mark);
    }
    Arena.release(start);
  }

  /** Adds ûᵀEₐ dû/dβ = −(SᵀEₐû)ᵀA to row a of `out`, for each covariance parameter a. `modes` has û for each stage. */
  addCovarianceForms(out: Matrix, factor: f64, modes: Matrix[]): void {
    const chain = this.chain;
    const mark = Arena.mark();
    for (let s = 0; s < chain.stages.length; s++) {
      const entries = chain.stages[s].factor.entries;
      for (let effect = 0; effect < chain.size(s); effect++) {
        const loadings = this.loadings.ofEffect(s, effect);
        for (let k = 0; k < entries.length; k++) {
          const entry = entries[k];
          if (entry.row !== effect && entry.column !== effect) continue;
          const other = modes[s].column(entry.row + entry.column - effect);
          this.addForm(out.block(entry.parameter, 0, 1, out.columns), -factor, s, loadings, other);
        }
        Arena.release(mark);
      }
    }
  }

  /** row += factor · (Sᵀu)ᵀA, for one effect's rows of S and a value u for each cluster of its stage. */
  private addForm(row: Matrix, factor: f64, stage: i32, loadings: Matrix, u: Vector): void {
    const chain = this.chain;
    const mark = Arena.mark();
    let products = Matrix.uninitialized(u.length, chain.depth);
    for (let e = 0; e < chain.depth; e++) multiplyElements(products.column(e), loadings.column(e), u);
    for (let e = chain.first(stage); e < chain.depth; e++) {
      if (chain.stageOf[e] > stage) {
        products = chain.addToParents(stage, products, Matrix.zeros(chain.clusters(stage + 1), chain.depth));
        stage++;
      }
      addCrossProduct(row, products.block(0, e, products.rows, 1), this.absorbed[e], factor);
    }
    Arena.release(mark);
  }

  /** Σ vᵢxᵢ over each cluster's rows. */
  private plainSums(stage: i32, v: Vector): Matrix {
    const matrix = this.matrix;
    const clusters = this.chain.clusterOfRow[stage];
    const sums = Matrix.zeros(this.chain.clusters(stage), matrix.columns);
    const mark = Arena.mark();
    const products = Vector.uninitialized(v.length);
    for (let k = 0; k < matrix.full.length; k++)
      scatterAdd(multiplyElements(products, v, matrix.full[k].values), clusters, sums.column(matrix.full[k].column));
    for (let k = 0; k < matrix.coded.length; k++) {
      const codes = matrix.coded[k].codes;
      multiplyElements(products, v, matrix.coded[k].values);
      for (let i = 0; i < codes.length; i++) sums.add(clusters[i], codes[i], products[i]);
    }
    Arena.release(mark);
    return sums;
  }

  private timesLoading(v: Vector, effect: i32): Vector {
    return multiplyElements(Vector.uninitialized(v.length), v, this.loadings.rows.column(effect));
  }
}
