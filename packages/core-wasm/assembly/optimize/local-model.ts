/** The deviance near a point, as a quadratic in the coordinates of the point's `Chart`. */
import { Covariance } from "../covariance/covariance";
import { Matrix } from "../linalg/matrix";
import { addCrossProduct, product } from "../linalg/products";
import { Vector } from "../linalg/vector";
import { addScaled, dot } from "../linalg/vector-math";
import { Chart } from "./chart";
import { Derivatives, Parameter } from "./objective";
import { Point } from "./point";
import { newtonStep, Step } from "./trust-region";

/** The step of the differences that give a structure's own curvature. */
const STEP = 1e-5;

export class LocalModel {
  gradient: Vector;
  /** A coordinate that is not in use has a 1 on the diagonal, and no gradient. */
  hessian: Matrix;
  private chart: Chart;

  constructor(
    private point: Point,
    private parameters: Parameter[],
    private derivatives: Derivatives,
  ) {
    const size = derivatives.gradient.length;
    const chain = Vector.uninitialized(size).fill(1);
    this.gradient = Vector.uninitialized(size);
    this.hessian = Matrix.uninitialized(size, size);
    this.chart = new Chart(point, parameters);
    for (let a = 0; a < parameters.length; a++) {
      const parameter = parameters[a];
      const covariance = point.terms[parameter.term];
      if (!covariance.structured)
        chain[a] = (parameter.row === parameter.column ? 2 : 1) * covariance.stretch(parameter.row);
    }
    for (let b = 0; b < size; b++) {
      this.gradient[b] = chain[b] * derivatives.gradient[b];
      for (let a = 0; a < size; a++) this.hessian.set(a, b, chain[a] * chain[b] * derivatives.hessian.at(a, b));
    }
    for (let a = 0; a < parameters.length; a = this.chart.after(a)) {
      const covariance = point.terms[parameters[a].term];
      if (covariance.structured) this.applyStructure(covariance, a);
      else this.addGradientCurvature(covariance, a);
    }
    const differenced = derivatives.chartHessian;
    if (differenced) this.hessian.copyFrom(differenced);
    for (let a = 0; a < parameters.length; a++) if (!this.chart.uses(a)) this.hessian.set(a, a, 1);
  }

  /** Makes every SD that is zero stay so, whichever way the gradient points. */
  holdZeros(): void {
    for (let a = 0; a < this.parameters.length; a++) {
      const covariance = this.point.terms[this.parameters[a].term];
      if (covariance.structured || !covariance.isZero(this.parameters[a].column)) continue;
      this.gradient[a] = 0;
      this.hessian.column(a).clear();
      this.hessian.block(a, 0, 1, this.hessian.columns).clear();
      this.hessian.set(a, a, 1);
    }
  }

  move(step: Step): Point {
    return this.chart.at(step.x);
  }

  /** Where a step leads if all that heads for the boundary is put there at once; null if nothing does. */
  snap(step: Step): Point | null {
    const x = step.x.clone();
    let snapped = false;
    for (let a = 0; a < this.parameters.length; a = this.chart.after(a)) {
      const covariance = this.point.terms[this.parameters[a].term];
      const entries = covariance.entries;
      if (covariance.snap(x.slice(a, entries), this.derivatives.gradient.slice(a, entries))) snapped = true;
    }
    return snapped ? this.chart.at(x) : null;
  }

  /**
   * Fisher scoring in Σ itself, made valid again; null where the information is not positive definite, or a term has a
   * structure. In a balanced design this reaches the optimum in one step from anywhere.
   */
  score(): Point | null {
    if (this.derivatives.averaged) return null;
    const step = newtonStep(this.derivatives.gradient, this.derivatives.information);
    if (!step) return null;
    const residual = max(0.02, 1 - dot(this.derivatives.shrinkage, step.x));
    const terms = this.point.terms.slice();
    for (let a = 0; a < this.parameters.length; ) {
      const term = this.parameters[a].term;
      if (terms[term].structured) return null;
      const sds = terms[term].sds;
      const sigma = terms[term].local();
      for (const end = this.chart.after(a); a < end; a++) {
        const parameter = this.parameters[a];
        sigma.add(parameter.row, parameter.column, (step.x[a] * sds[parameter.row] * sds[parameter.column]) / residual);
        sigma.set(parameter.column, parameter.row, sigma.at(parameter.row, parameter.column));
      }
      terms[term] = terms[term].nearest(sigma);
    }
    const free = this.point.free.clone();
    addScaled(free, 1, step.x.slice(this.parameters.length, free.length));
    return new Point(terms, free);
  }

  /**
   * Adds the second derivative of tr(GΔΔᵀ), G being the gradient with respect to Σ. On the boundary it is the only
   * curvature, and it is negative exactly when some valid direction leads down.
   */
  private addGradientCurvature(covariance: Covariance, first: i32): void {
    const parameters = this.parameters;
    const end = first + covariance.entries;
    const slopes = Matrix.uninitialized(covariance.size, covariance.size);
    for (let a = first; a < end; a++) slopes.set(parameters[a].column, parameters[a].row, this.derivatives.gradient[a]);
    for (let b = first; b < end; b++) {
      const j = parameters[b].row;
      for (let a = first; a < end; a++) {
        if (parameters[a].column !== parameters[b].column) continue;
        const i = parameters[a].row;
        const slope = (a === b ? 2 : 1) * slopes.at(min(i, j), max(i, j));
        this.hessian.add(a, b, slope * covariance.stretch(i) * covariance.stretch(j));
      }
    }
  }

  /** The chain rule from a term's φ to its structure's coordinates: JᵀHJ, and the second derivative of tr(GΣ). */
  private applyStructure(covariance: Covariance, first: i32): void {
    const entries = covariance.entries;
    const size = this.hessian.rows;
    const jacobian = covariance.jacobian();
    const columns = product(this.hessian.block(0, first, size, entries), jacobian);
    this.hessian.block(0, first, size, entries).clear().block(0, 0, size, jacobian.columns).copyFrom(columns);
    const rows = this.hessian.block(first, 0, entries, size);
    const before = rows.clone();
    addCrossProduct(rows.clear().block(0, 0, jacobian.columns, size), jacobian, before);

    const gradient = covariance.whitenedGradient(this.derivatives.gradient.slice(first, entries));
    const x = Vector.zeros(entries);
    const slope = Vector.uninitialized(entries);
    covariance.pullBack(this.gradient.slice(first, entries), x, gradient);
    const mark = Arena.mark();
    for (let k = 0; k < jacobian.columns; k++) {
      for (let sign = -1.0; sign < 2; sign += 2) {
        x[k] = sign * STEP;
        covariance.pullBack(slope, x, gradient);
        addScaled(this.hessian.column(first + k).slice(first, entries), sign / (2 * STEP), slope);
      }
      x[k] = 0;
      Arena.release(mark);
    }
    this.hessian.block(first, first, entries, entries).mirrorUpper();
  }
}
