/** Iteratively reweighted least squares for the fixed effects alone. It fits a plain model, and starts a mixed one. */
import { Expansion, Want } from "../families/expansion";
import { BlockMatrix } from "../linalg/block-matrix";
import { cholesky, solveCholesky } from "../linalg/cholesky";
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { addScaled, dot, scale, sum } from "../linalg/vector-math";
import { Iterate, makeSafe } from "./iterate";

const MAX_ITERATIONS = 200;
/** A separated row moves by more than this in every step, even in the thin upper tail of the complementary log-log link. */
export const LEAST_ESCAPE: f64 = 0.02;

export class Regression {
  /** A gain in deviance below this is too small to pursue, or to tell from rounding in the cross-products. */
  negligible: f64 = 0;

  /** `iterate` has room for the coefficients. `expansion` is left as it was before the last step. */
  constructor(
    private matrix: BlockMatrix,
    private offset: Vector,
    public iterate: Iterate,
    public expansion: Expansion,
  ) {}

  /**
   * Ends when a step moves no η by more than `tolerance`. Under separation that never happens, as some rows move on
   * in every step, and it ends when they have nothing left to gain.
   */
  fit(tolerance: f64): void {
    const mark = Arena.mark();
    const iterate = this.iterate;
    const expansion = this.expansion;
    const target = iterate.at(Vector.uninitialized(this.matrix.rows), Vector.uninitialized(this.matrix.columns));
    iterate.family.guess(iterate.predictor);
    this.reweigh();
    this.solve(iterate.unknowns, iterate.workingOutcome(target.predictor, expansion, this.offset));
    this.predict(iterate);
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      this.reweigh();
      this.negligible = 1e-10 + 1e-13 * sum(expansion.second);
      const gain = this.solve(target.unknowns, expansion.first);
      scale(target.unknowns, -1);
      addScaled(target.unknowns, 1, iterate.unknowns);
      const distance = iterate.distanceTo(this.predict(target));
      if (!isFinite(distance)) break;
      iterate.approach(target, iterate.safeStep);
      if (distance < tolerance || (distance > LEAST_ESCAPE && gain < this.negligible)) break;
    }
    Arena.release(mark);
  }

  private reweigh(): void {
    this.expansion.wanted = Want.First | Want.Higher;
    this.iterate.family.evaluate(this.expansion, this.iterate.predictor);
    if (!this.iterate.family.logConcave) makeSafe(this.expansion.second);
  }

  private predict(iterate: Iterate): Iterate {
    this.matrix.addTimes(iterate.predictor.copyFrom(this.offset), 1, iterate.unknowns);
    return iterate;
  }

  /**
   * Sets `out` to (XᵀWX)⁻¹Xᵀv, and returns its product with Xᵀv. Where the weights of separated rows vanish,
   * a ridge at the level of rounding keeps the matrix positive definite.
   */
  private solve(out: Vector, v: Vector): f64 {
    const mark = Arena.mark();
    const size = out.length;
    const gram = this.matrix.gram(Matrix.uninitialized(size, size), this.expansion.second);
    const factor = Matrix.uninitialized(size, size);
    for (let ridge = 1e-15; ridge < 1; ridge *= 10) {
      factor.copyFrom(gram);
      for (let j = 0; j < size; j++) factor.add(j, j, ridge * gram.at(j, j));
      if (cholesky(factor)) break;
    }
    const products = this.matrix.transposeTimes(Vector.uninitialized(size), v);
    solveCholesky(factor, out.copyFrom(products));
    const gain = dot(out, products);
    Arena.release(mark);
    return gain;
  }
}
