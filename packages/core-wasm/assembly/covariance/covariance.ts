/**
 * A random term's covariance matrix, and a chart of the valid ones around it. Here any matrix is valid, or any diagonal
 * one: the chart is LLᵀ along the matrix's own axes, with L = diag(sds) + Δ and Δ lower triangular. Choosing the axes
 * afresh at each point pivots perfectly, so the order of the effects does not matter and a lost rank shows last.
 */
import { symmetricEigen } from "../linalg/eigen";
import { Matrix } from "../linalg/matrix";
import { product, sandwich } from "../linalg/products";
import { Vector } from "../linalg/vector";
import { scale } from "../linalg/vector-math";

/**
 * The SD that stands for zero. Its square changes no deviance, but it keeps Λ invertible, so derivatives in the
 * coordinates Λ still give the exact gradient with respect to Σ on the boundary.
 */
export const ZERO_SD: f64 = 1e-10;
const SINGULAR_SD: f64 = 1e-4;
/** A zero SD is stationary in a chart, so a search that must leave it starts this share of √unit away. */
export const LIFT: f64 = 0.2;

/**
 * Σ = ΛΛᵀ with Λ = axes · diag(sds), in whitened coordinates and relative to the residual variance. Never changed once
 * made. Vectors over its entries run down each column of the lower triangle, or along the diagonal if it is uncorrelated.
 */
export class Covariance {
  constructor(
    /** Orthonormal columns; the identity for an uncorrelated term. */
    public axes: Matrix,
    /** Largest first, unless the term is uncorrelated. */
    public sds: Vector,
    public correlated: bool,
    /** The variance that equals the sampling error of an average cluster's effect: the scale on which Σ matters. */
    public unit: f64,
    /** How unequal the clusters are: 0 in a balanced design, and over 1 where a few large ones dominate. */
    public imbalance: f64,
  ) {}

  get size(): i32 {
    return this.sds.length;
  }

  get entries(): i32 {
    return this.correlated ? (this.size * (this.size + 1)) / 2 : this.size;
  }

  /** Whether a structure ties the entries together. */
  get structured(): bool {
    return false;
  }

  /** How many of a chart's `entries` places are in use. */
  get coordinates(): i32 {
    return this.entries;
  }

  /** The row after a column's last entry. */
  @inline endRow(column: i32): i32 {
    return this.correlated ? this.size : column + 1;
  }

  @inline isZero(axis: i32): bool {
    return this.sds[axis] <= ZERO_SD;
  }

  /** How far an axis's SD must move to change the deviance markedly. */
  @inline reach(axis: i32): f64 {
    return Math.sqrt(this.sds[axis] * this.sds[axis] + this.unit);
  }

  /** The φ of a change by one reach. */
  @inline stretch(axis: i32): f64 {
    return this.reach(axis) / this.sds[axis];
  }

  isSingular(): bool {
    for (let i = 0; i < this.size; i++) if (this.sds[i] < SINGULAR_SD) return true;
    return false;
  }

  /** Σ along its own axes, as a new diagonal matrix. */
  local(): Matrix {
    const local = Matrix.zeros(this.size, this.size);
    for (let i = 0; i < this.size; i++) local.set(i, i, this.sds[i] * this.sds[i]);
    return local;
  }

  /** Λ as a new matrix, with true zeros on the boundary. */
  factor(): Matrix {
    const factor = this.axes.clone();
    for (let j = 0; j < this.size; j++) scale(factor.column(j), this.isZero(j) ? 0 : this.sds[j]);
    return factor;
  }

  withUnit(unit: f64): Covariance {
    return new Covariance(this.axes, this.sds, this.correlated, unit, this.imbalance);
  }

  /** For differences only: the axes need not be orthonormal, and any structure is lost. */
  withAxes(axes: Matrix): Covariance {
    return new Covariance(axes, this.sds, this.correlated, this.unit, this.imbalance);
  }

  /** A plain start, in which every whitened effect has the given SD. */
  spherical(sd: f64): Covariance {
    const sds = Vector.uninitialized(this.size).fill(sd);
    return new Covariance(Matrix.identity(this.size), sds, this.correlated, this.unit, this.imbalance);
  }

  /** A neighbour with no SD at zero. */
  lifted(): Covariance {
    const sds = this.sds.clone();
    for (let i = 0; i < sds.length; i++) sds[i] = max(sds[i], LIFT * Math.sqrt(this.unit));
    return new Covariance(this.axes, sds, this.correlated, this.unit, this.imbalance);
  }

  /** Starts from which a structure may reach another peak. */
  rivals(): Covariance[] {
    return [];
  }

  withSd(axis: i32, sd: f64): Covariance {
    const local = this.local();
    local.set(axis, axis, sd * sd);
    return this.nearest(local);
  }

  /** Two axes become one, which runs between them. */
  withPerfectCorrelation(first: i32, second: i32, sign: f64): Covariance {
    const local = this.local();
    local.set(first, first, this.reach(first) * this.reach(first));
    local.set(first, second, sign * this.reach(first) * this.sds[second]);
    local.set(second, first, local.at(first, second));
    return this.nearest(local);
  }

  /** The valid covariance nearest to a symmetric matrix, which is given along this one's axes and is destroyed. */
  nearest(local: Matrix): Covariance {
    const axes = this.correlated ? this.axes.clone() : this.axes;
    const sds = this.correlated ? symmetricEigen(local, axes) : local.diagonal();
    const rounding = this.correlated ? max(1e-14, 1e-15 * sds[0]) : 1e-14;
    for (let i = 0; i < sds.length; i++) sds[i] = sds[i] > rounding ? Math.sqrt(sds[i]) : ZERO_SD;
    return new Covariance(axes, sds, this.correlated, this.unit, this.imbalance);
  }

  /** The valid covariance of this one's kind that is nearest to a symmetric matrix in whitened coordinates. */
  nearestWhitened(sigma: Matrix): Covariance {
    return this.nearest(sandwich(this.axes.transposed(), sigma));
  }

  /** From a gradient with respect to φ, the symmetric G for which df = tr(G dΣ). */
  whitenedGradient(gradient: Vector): Matrix {
    const local = Matrix.zeros(this.size, this.size);
    for (let j = 0, a = 0; j < this.size; j++) {
      for (let i = j; i < this.endRow(j); i++, a++) {
        const half = gradient[a] / (2 * this.sds[i] * this.sds[j]);
        local.add(i, j, half);
        local.add(j, i, half);
      }
    }
    return sandwich(this.axes, local);
  }

  /** The covariance at x in the chart. */
  moved(x: Vector): Covariance {
    const factor = this.triangleAt(x);
    return this.nearest(product(factor, factor.transposed()));
  }

  /** ∂φ/∂x at the chart's centre, with a column for each coordinate. */
  jacobian(): Matrix {
    const jacobian = Matrix.zeros(this.entries, this.entries);
    for (let j = 0, a = 0; j < this.size; j++) {
      for (let i = j; i < this.endRow(j); i++, a++) jacobian.set(a, a, (i === j ? 2 : 1) * this.stretch(i));
    }
    return jacobian;
  }

  /** Sets `out` to the gradient of tr(GΣ) with respect to x, at x. */
  pullBack(out: Vector, x: Vector, whitenedGradient: Matrix): void {
    const half = product(sandwich(this.axes.transposed(), whitenedGradient), this.triangleAt(x));
    for (let j = 0, a = 0; j < this.size; j++) {
      for (let i = j; i < this.endRow(j); i++, a++) out[a] = 2 * this.reach(i) * half.at(i, j);
    }
  }

  /**
   * Puts on the boundary whatever the step x heads there, and says whether there is any: a small SD that the step cuts
   * by over a third, so that Newton's step in the variance would pass zero. `gradient` is with respect to φ.
   */
  snap(x: Vector, gradient: Vector): bool {
    let snapped = false;
    for (let j = 0, a = 0; j < this.size; a += this.endRow(j) - j, j++) {
      const sd = this.sds[j];
      if (this.isZero(j) || gradient[a] <= 0 || sd * sd >= this.unit || x[a] * this.reach(j) >= -sd / 3) continue;
      x.slice(a, this.endRow(j) - j).clear();
      x[a] = -sd / this.reach(j);
      snapped = true;
    }
    return snapped;
  }

  /** L at x, whose entries are in units of their rows' reach. */
  private triangleAt(x: Vector): Matrix {
    const triangle = Matrix.zeros(this.size, this.size);
    for (let j = 0, a = 0; j < this.size; j++) {
      triangle.set(j, j, this.sds[j]);
      for (let i = j; i < this.endRow(j); i++, a++) triangle.add(i, j, x[a] * this.reach(i));
    }
    return triangle;
  }
}
