/**
 * The volume term's Hessian among the fixed effects, with no new factorisation. With X̃ = dη̂/dβ, it is X̃ᵀKX̃ for a
 * matrix K over the rows, which is a diagonal less a sum of products within clusters.
 */
import { Want } from "../families/expansion";
import { Matrix } from "../linalg/matrix";
import { addCrossProduct, UPPER_RESULT } from "../linalg/products";
import { Stack } from "../linalg/stack";
import { Indices, Vector } from "../linalg/vector";
import { addScaled, multiplyElements, scale, scatterAdd } from "../linalg/vector-math";
import { Factor } from "../mixed/factor";
import { addByCluster } from "./chain";
import { Gradient } from "./gradient";
import { GridRows } from "./grid-rows";
import { FixedReader } from "./hessian";
import { Loadings } from "./loadings";
import { NestedDirections } from "./nested-directions";
import { Quadrature, TINY } from "./quadrature";

/** The step in η by which ℓ⁗ is found. */
const STEP = 1e-6;

export abstract class FixedCurvature extends FixedReader {
  protected hessian: Matrix;

  constructor(protected at: Gradient) {
    super();
    this.hessian = Matrix.zeros(at.fixed.count, at.fixed.count);
  }

  /** In the fixed effects' coordinates, once every column has been read. */
  finish(): Matrix {
    return this.at.fixed.toHessian(this.hessian.mirrorUpper());
  }
}

/** A part of K with the element left[i]·right[j] for any two rows of one cluster. */
class ClusterProduct {
  constructor(
    public left: Vector,
    public right: Vector,
    public clusters: Indices,
    public count: i32,
  ) {}
}

/**
 * The gradient of log|H| is X̃ᵀv with v = hℓ‴. Let η̂ move by δ, so that W changes by Tδ for T = diag ℓ‴. As dP = −P dW P,
 * h changes by −(P∘P)Tδ, and X̃ by −P dW X̃; and ℓ‴ changes by ℓ⁗δ. Together, K = diag(hℓ⁗ − ℓ‴Pv) − T(P∘P)T.
 *
 * For nested factors P = QQᵀ, by their loadings, and K is exact. A crossed factor adds its levels' own blocks of P, and
 * leaves out the far smaller elements between levels.
 */
export class LaplaceCurvature extends FixedCurvature {
  private diagonal: Vector;
  private products: ClusterProduct[] = [];

  /** After `at.ofVolume`. */
  constructor(at: Gradient) {
    super(at);
    const chain = at.chain;
    const modes = at.modes;
    const third = modes.expansion.third;
    const leverage = at.leverage!.values;
    const pv = at.projectedSlope!;
    const diagonal = modes.iterate.predictor.clone();
    this.diagonal = diagonal;
    for (let i = 0; i < diagonal.length; i++) diagonal[i] += STEP;
    const ahead = modes.auxiliary.expand(diagonal, Want.Higher).third;
    for (let i = 0; i < diagonal.length; i++) {
      const own = third[i] * leverage[i];
      diagonal[i] = (leverage[i] * (ahead[i] - third[i])) / STEP - third[i] * pv[i] - own * own;
    }
    const loadings = new Loadings(chain, modes.system, false).rows;
    for (let e = 0; e < chain.depth; e++) {
      const stage = chain.stageOf[e];
      for (let c = e; c < chain.depth; c++)
        this.addProduct(loadings, loadings, e, c, chain.clusterOfRow[stage], chain.clusters(stage));
    }
    const crossed = modes.system.structure.crossed;
    for (let f = 0; f < crossed.length; f++) this.addCrossed(crossed[f], at.leverage!.levelBlocks[f]);
  }

  /** Column j is X̃ᵀy = Xᵀ(y − WPy), for y = Kx̃. */
  read(column: i32, direction: Vector): void {
    const modes = this.at.modes;
    const applied = multiplyElements(Vector.uninitialized(direction.length), this.diagonal, direction);
    const scratch = Vector.uninitialized(direction.length);
    for (let k = 0; k < this.products.length; k++) {
      const product = this.products[k];
      const sums = Vector.zeros(product.count);
      scatterAdd(multiplyElements(scratch, product.right, direction), product.clusters, sums);
      addByCluster(applied, -1, product.left, sums, product.clusters);
    }
    modes.respond(applied, scratch.clear());
    addScaled(applied, -1, multiplyElements(scratch, scratch, modes.expansion.second));
    this.at.fixed.basis.matrix.transposeTimes(this.hessian.column(column), applied);
  }

  /** Each product of a nested factor is symmetric, and so takes off a sum of squares. */
  readAll(directions: NestedDirections): bool {
    const chain = this.at.chain;
    const mark = Arena.mark();
    directions.setSquare(this.hessian, this.diagonal);
    for (let e = 0, k = 0; e < chain.depth; e++) {
      for (let c = e; c < chain.depth; c++, k++) {
        const sums = directions.sums(chain.stageOf[e], this.products[k].right);
        directions.addProduct(this.hessian, c === e ? -1 : -2, sums, sums);
        Arena.release(mark);
      }
    }
    return true;
  }

  /** Within a level, Pᵢⱼ = (Czᵢ)ᵀzⱼ. */
  private addCrossed(factor: Factor, blocks: Stack): void {
    const order = this.at.modes.system.structure.order;
    const levels = order ? factor.codes.picked(order) : factor.codes;
    const left = Matrix.zeros(levels.length, factor.size);
    const right = Matrix.uninitialized(levels.length, factor.size);
    for (let a = 0; a < factor.size; a++) {
      right.column(a).copyFrom(factor.columns[a]);
      for (let b = 0; b < factor.size; b++)
        addByCluster(left.column(a), 1, factor.columns[b], blocks.element(a, b), levels);
    }
    for (let a = 0; a < factor.size; a++)
      for (let b = a; b < factor.size; b++) this.addProduct(left, right, a, b, levels, factor.levels);
  }

  /** Where Pᵢⱼ = Σₐ leftᵢₐ rightⱼₐ, adds the terms of its square in columns a and b. The diagonal has its own already. */
  private addProduct(left: Matrix, right: Matrix, a: i32, b: i32, clusters: Indices, count: i32): void {
    const product = new ClusterProduct(this.timesThird(left, a, b), this.timesThird(right, a, b), clusters, count);
    if (a !== b) scale(product.left, 2);
    for (let i = 0; i < clusters.length; i++) this.diagonal[i] += product.left[i] * product.right[i];
    this.products.push(product);
  }

  private timesThird(columns: Matrix, a: i32, b: i32): Vector {
    const out = multiplyElements(Vector.uninitialized(columns.rows), columns.column(a), columns.column(b));
    return multiplyElements(out, out, this.at.modes.expansion.third);
  }
}

/**
 * For the exact integral, K = 2 diag(Eℓ″ − w) − 2 Cov(R′), under the posterior (Louis 1982). On a grid it is as accurate
 * as the integral itself.
 */
export class QuadratureCurvature extends FixedCurvature {
  private directions: Matrix;
  private excess: Vector;
  private rows: GridRows;

  constructor(
    at: Gradient,
    private quadrature: Quadrature,
  ) {
    super(at);
    this.directions = Matrix.uninitialized(at.modes.known.length, at.fixed.count);
    this.excess = Vector.zeros(at.modes.known.length);
    this.rows = new GridRows(quadrature, at.modes, Want.First | Want.Higher);
  }

  read(column: i32, direction: Vector): void {
    this.directions.column(column).copyFrom(direction);
  }

  finish(): Matrix {
    this.meanScores(this.quadrature.posterior.length - 1, 0);
    addScaled(this.excess, -1, this.at.modes.expansion.second);
    this.addSquares(this.directions, this.excess, 2);
    return super.finish();
  }

  /**
   * A cluster's score is Σ R′x̃ over its rows. Returns its mean given the ancestors' point, and takes off the variance
   * that its own effects add. By the law of total variance, those of all stages sum to Cov.
   */
  private meanScores(stage: i32, above: i32): Matrix {
    const chain = this.quadrature.chain;
    const own = this.quadrature.ownPoints(stage);
    const means = Matrix.zeros(chain.clusters(stage), this.directions.columns);
    const totals = Vector.uninitialized(means.rows).fill(TINY);
    const mark = Arena.mark();
    for (let point = above * own; point < (above + 1) * own; point++) {
      const probabilities = this.quadrature.posterior[stage].column(point);
      const scores = Matrix.zeros(means.rows, means.columns);
      if (stage > 0) chain.addToParents(stage - 1, this.meanScores(stage - 1, point), scores);
      else this.addScores(scores, point);
      addScaled(means.elements(), 1, this.addSquares(scores, probabilities, -2).elements());
      addScaled(totals, 1, probabilities);
      Arena.release(mark);
    }
    for (let b = 0; b < means.columns; b++)
      for (let j = 0; j < means.rows; j++) means.set(j, b, means.at(j, b) / totals[j]);
    this.addSquares(means, totals, 2);
    return means;
  }

  private addScores(scores: Matrix, point: i32): void {
    const slopes = this.rows.moveTo(point).remainderSlopes();
    const scratch = Vector.uninitialized(slopes.length);
    addScaled(this.excess, 1, multiplyElements(scratch, this.rows.probabilities(), this.rows.expansion.second));
    for (let b = 0; b < scores.columns; b++) {
      multiplyElements(scratch, slopes, this.directions.column(b));
      scatterAdd(scratch, this.quadrature.chain.clusterOfRow[0], scores.column(b));
    }
  }

  /** Adds factor · AᵀDA for the diagonal D of `weights`, and returns DA. */
  private addSquares(values: Matrix, weights: Vector, factor: f64): Matrix {
    const weighted = Matrix.uninitialized(values.rows, values.columns);
    for (let b = 0; b < values.columns; b++) multiplyElements(weighted.column(b), values.column(b), weights);
    addCrossProduct(this.hessian, weighted, values, factor, UPPER_RESULT);
    return weighted;
  }
}
