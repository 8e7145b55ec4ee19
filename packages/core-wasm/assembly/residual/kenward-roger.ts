/**
 * Kenward and Roger's covariance in its first-order form, with the observed information. With Φ = (XᵀV⁻¹X)⁻¹ and
 * F = V⁻¹XΦ, their Φ + 2Φ{Σ Wₐᵦ(Qₐᵦ − PₐΦPᵦ)}Φ is Φ + 2Σₖ (VₖF)ᵀP(VₖF), over the columns k of a root of W.
 */
import { Matrix } from "../linalg/matrix";
import { product } from "../linalg/products";
import { addScaled, scale } from "../linalg/vector-math";
import { Chart } from "../optimize/chart";
import { ResidualModel } from "./residual-model";
import { Whitened } from "./whitener";

/** For the columns of the model's basis, at its REML optimum. `sources` is that root, in the optimum's chart. */
export function adjustedCovariance(model: ResidualModel, sources: Matrix): Matrix {
  const chart = new Chart(model.current!, model.parameters);
  const adjusted = model.unscaledCovariance();
  const weights = product(model.whitened.project(model.whitened.fixedColumns(), false), adjusted);
  const forms = new Array<Whitened>(weights.columns);
  for (let j = 0; j < forms.length; j++) forms[j] = new Whitened(weights.column(j), model.residuals.whitener);
  model.residuals.whitener.prepareSlopes();
  const mark = Arena.mark();
  for (let k = 0; k < sources.columns; k++) {
    const direction = chart.tangent(sources.column(k));
    const changes = Matrix.zeros(weights.rows, weights.columns);
    for (let j = 0; j < forms.length; j++) model.addSlope(changes.column(j), forms[j], direction);
    addScaled(adjusted.elements(), 2, model.whitened.quadratic(changes).elements());
    Arena.release(mark);
  }
  scale(adjusted.elements(), model.residualVariance);
  return adjusted;
}
