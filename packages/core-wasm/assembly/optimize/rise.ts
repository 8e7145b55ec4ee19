/**
 * How far a Gaussian deviance must rise when one variance is multiplied by 1 + φ, judged from its derivatives alone.
 * For some rᵢ and sᵢ, about one pair for each cluster, the log-determinant rises by Σ log(1 + φrᵢ), and the RSS falls by
 * σ² Σ φrᵢsᵢ/(1 + φrᵢ). The derivatives give Σr, Σr², Σrs and Σr²s, which settle both sums where the rᵢ are equal.
 */
import { Covariance } from "../covariance/covariance";
import { Derivatives } from "./objective";

/** Where the clusters' r is further than this factor from that of equal, unconfounded ones, nothing is foretold. */
const MOST_DEPARTURE = 2.0;
/** Nor beyond this r, where log(1 − r) is so steep that small differences between the clusters count. */
const MOST_R = 0.3;

/**
 * A cautious estimate of the rise when the variance of parameter a, along `axis`, moves to `variance`; 0 or NaN where there is
 * none. It is exact in a balanced design. `degrees` are those of the profiled residual variance.
 */
export function foretoldRise(
  derivatives: Derivatives,
  degrees: f64,
  a: i32,
  covariance: Covariance,
  axis: i32,
  variance: f64,
): f64 {
  const trace = derivatives.shrinkage[a] * degrees;
  const squares = derivatives.information.at(a, a) + (trace * trace) / degrees;
  const score = trace - derivatives.gradient[a];
  const quadratic = (derivatives.hessian.at(a, a) + squares + (score * score) / degrees) / 2;
  const r = squares / trace;
  const departure = r * covariance.stretch(axis) * covariance.stretch(axis);
  if (!(departure < MOST_DEPARTURE && departure > 1 / MOST_DEPARTURE && r < MOST_R && quadratic > 0)) return 0;

  const phi = variance / (covariance.sds[axis] * covariance.sds[axis]) - 1;
  // A second peak comes from signal in the small clusters. Whatever share may lie there is taken to have r = 0.
  const ordinary = min(1, quadratic / (score * r));
  const fall = phi * score * (ordinary / (1 + phi * r) + 1 - ordinary);
  return (trace / r) * Math.log1p(phi * r) + degrees * Math.log1p(-fall / degrees);
}
