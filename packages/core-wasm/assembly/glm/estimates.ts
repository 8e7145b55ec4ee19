/** The estimates' covariance, from the observed Hessian over all parameters. */
import { cholesky, invertCholesky } from "../linalg/cholesky";
import { symmetricEigen } from "../linalg/eigen";
import { Matrix } from "../linalg/matrix";
import { addCrossProduct, product } from "../linalg/products";
import { scale } from "../linalg/vector-math";
import { LocalModel } from "../optimize/local-model";
import { Derivatives } from "../optimize/objective";
import { MarginalModel } from "./marginal-model";

/** A direction with less curvature than this is flat, and says nothing about the fixed effects. */
const FLAT = 1e-5;

/**
 * Twice the free parameters' block of the inverse Hessian, in their coordinates; NaN unless the point is a strict minimum
 * in the fixed effects. On the boundary, the covariances vary only among those of the same rank.
 */
export function freeCovariance(model: MarginalModel, derivatives: Derivatives): Matrix {
  const count = model.parameters.length;
  const size = model.current!.free.length;
  const hessian = new LocalModel(model.current!, model.parameters, derivatives).hessian;
  const directions = Matrix.identity(count);
  const curvatures = symmetricEigen(hessian.block(0, 0, count, count).clone(), directions);
  for (let a = 0; a < count; a++) scale(directions.column(a), curvatures[a] > FLAT ? 1 / Math.sqrt(curvatures[a]) : 0);
  const shared = product(directions.transposed(), hessian.block(0, count, count, size));
  const profile = hessian.block(count, count, size, size);
  addCrossProduct(profile, shared, shared, -1);
  const factor = profile.clone();
  let positive = cholesky(factor);
  // An auxiliary parameter that is on its way to infinity has no curvature left, and gets a huge variance.
  for (let ridge = 1e-9; !positive && ridge <= FLAT; ridge *= 10) {
    factor.copyFrom(profile);
    for (let b = model.fixed.count; b < size; b++) factor.add(b, b, ridge);
    positive = cholesky(factor);
  }
  const covariance = invertCholesky(factor);
  scale(covariance.elements(), positive ? 2 : NaN);
  return covariance;
}
