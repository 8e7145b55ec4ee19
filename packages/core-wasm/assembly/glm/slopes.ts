/**
 * Derivatives of the Laplace deviance, in two parts. The fit, −2 log p(y | û) + ‖û‖², is a minimum over u, so its
 * gradient and Hessian are exactly those of the working linear model. The log-determinant also depends on every
 * parameter through the weights: by Σ h w′ dη with the leverages h, which is one more solve for the load v = h w′.
 */
import { Matrix } from "../linalg/matrix";
import { addCrossProduct } from "../linalg/products";
import { Vector } from "../linalg/vector";
import { addScaled, dot, multiplyElements } from "../linalg/vector-math";
import { Sensitivity } from "../mixed/sensitivity";
import { Derivatives } from "../optimize/objective";
import { DispersionSlopes } from "./counts";
import { Dispersion } from "./dispersion";
import { FixedEffects } from "./fixed-effects";
import { Leverage } from "./leverage";
import { Modes } from "./modes";
import { Quadrature } from "./quadrature";
import { Response } from "./response";

/** The response of the modes to α: to the load ρ = ∂r/∂α. */
class DispersionResponse {
  /** How η moves with α. */
  predictor: Vector;
  response: Response;

  constructor(
    public rows: DispersionSlopes,
    modes: Modes,
  ) {
    const predictor = Vector.zeros(rows.residual.length);
    this.predictor = predictor;
    this.response = modes.respond(rows.residual, predictor);
  }
}

export class Slopes {
  /** The gradient of all that is not the fit: the log-determinant, and any correction by quadrature. */
  determinant: Vector;
  /** Its last element, with respect to α in place of s. */
  private alphaSlope: f64 = 0;
  private sums: Sensitivity;
  private solution: Response;
  private byAlpha: DispersionResponse | null = null;
  /** The number of covariance parameters. */
  private count: i32;

  /** At the modes. */
  constructor(
    modes: Modes,
    private fixed: FixedEffects,
    private dispersion: Dispersion | null,
    quadrature: Quadrature | null,
  ) {
    const system = modes.solvedSystem();
    const count = system.structure.parameters.length;
    const leverage = count ? new Leverage(system) : null;
    this.count = count;
    this.determinant = Vector.zeros(count + fixed.count + (dispersion ? 1 : 0));
    this.sums = new Sensitivity(system, false, leverage);
    this.solution = new Response(system, null);
    const alphaRows = dispersion ? dispersion.counts.dispersionSlopes(modes.iterate.predictor) : null;
    if (alphaRows) this.byAlpha = new DispersionResponse(alphaRows, modes);
    if (leverage) this.setDeterminant(modes, leverage.values);
    if (quadrature) {
      const correction = quadrature.slopes(modes, dispersion ? dispersion.counts : null, alphaRows);
      this.determinant[0] += correction.variance;
      addScaled(this.determinant.slice(1, fixed.count), 1, fixed.gradient(correction.predictor));
      this.alphaSlope += correction.alpha;
    }
    if (dispersion) this.determinant[count + fixed.count] = dispersion.slope * this.alphaSlope;
  }

  /** Sets the gradient and the Hessian to those of the fit, and the information to that of the working linear model. */
  setFit(into: Derivatives): void {
    const count = this.count;
    const fixed = this.fixed;
    const hessian = into.hessian;
    addScaled(into.gradient.slice(0, count), -1, this.sums.score);
    addScaled(into.gradient.slice(count, fixed.count), -2, fixed.liftOne(this.solution.fixedLoad));
    const root = fixed.lift(Matrix.identity(fixed.count)).transposed();
    const amongFixed = hessian.block(count, count, fixed.count, fixed.count);
    addCrossProduct(amongFixed, root, root, 2);
    addCrossProduct(hessian.block(0, count, count, fixed.count), this.sums.coefficientSlopes, root, -2);
    addScaledMatrix(hessian, 2, this.sums.traceQuadratic);
    addScaledMatrix(into.information, 1, this.sums.levelTrace);
    into.information.block(count, count, fixed.count, fixed.count).copyFrom(amongFixed);
    if (this.dispersion) this.setDispersionFit(into, this.dispersion!, this.byAlpha!);
    hessian.mirrorUpper();
  }

  /**
   * Adds the determinant's gradient, and the Hessian that it would have if the weights were fixed: see
   * `LinearModel.differentiate`. What that leaves out is small unless clusters hold little information.
   */
  addDeterminant(into: Derivatives): void {
    addScaled(into.gradient, 1, this.determinant);
    addScaledMatrix(into.hessian, -1, this.sums.levelTrace);
    addScaledMatrix(into.hessian, -1, this.sums.traceQuadratic);
    addScaledMatrix(into.hessian, 1, this.sums.levelQuadratic);
    const dispersion = this.dispersion;
    if (!dispersion) return;
    const last = into.gradient.length - 1;
    into.hessian.add(last, last, dispersion.bend * this.alphaSlope);
    // A scoring step in s goes downhill, and by no more than 1.
    into.information.set(last, last, max(abs(into.hessian.at(last, last)), abs(into.gradient[last])));
  }

  /** With s the response to v: vᵀdη is sᵀEₐû for a covariance, and Xᵀ(v − WZΛs) for the fixed effects. */
  private setDeterminant(modes: Modes, leverage: Vector): void {
    const byAlpha = this.byAlpha;
    if (byAlpha) this.alphaSlope = dot(leverage, byAlpha.rows.weight);
    const load = multiplyElements(leverage, leverage, modes.expansion.skew);
    if (byAlpha) this.alphaSlope += dot(load, byAlpha.predictor);
    const response = modes.respond(load, null);
    response.addForms(this.determinant.slice(0, this.count).copyFrom(this.sums.trace), 1, this.solution);
    this.determinant.slice(this.count, this.fixed.count).copyFrom(this.fixed.liftOne(response.fixedLoad));
  }

  private setDispersionFit(into: Derivatives, dispersion: Dispersion, byAlpha: DispersionResponse): void {
    const last = into.gradient.length - 1;
    const column = into.hessian.column(last);
    const slope = dispersion.slope;
    const rows = byAlpha.rows;
    into.gradient[last] = 2 * slope * rows.first;
    byAlpha.response.addForms(column, -2 * slope, this.solution);
    addScaled(column.slice(this.count, this.fixed.count), -2 * slope, this.fixed.liftOne(byAlpha.response.fixedLoad));
    const second = rows.second - dot(rows.residual, byAlpha.predictor);
    column[last] = 2 * (slope * slope * second + dispersion.bend * rows.first);
  }
}

/** Adds a multiple of a matrix to the top left corner of another. */
function addScaledMatrix(total: Matrix, scale: f64, part: Matrix): void {
  for (let j = 0; j < part.columns; j++) addScaled(total.column(j).slice(0, part.rows), scale, part.column(j));
}
