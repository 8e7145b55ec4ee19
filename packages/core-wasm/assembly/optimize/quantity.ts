/** The quantities whose profiles give intervals. Each is on a scale where its profile is smooth and nearly quadratic. */
import { Covariance } from "../covariance/covariance";
import { Matrix } from "../linalg/matrix";
import { addProduct } from "../linalg/products";
import { Vector } from "../linalg/vector";
import { addScaled, dot, scale } from "../linalg/vector-math";
import { Derivatives, Parameter } from "./objective";
import { Point } from "./point";

/** `logRatio` is log(σ²/σ̂²), for the residual variance at a point and at the optimum; it is 0 where there is none. */
export abstract class Quantity {
  lowest: f64 = -Infinity;
  highest: f64 = Infinity;

  abstract valueAt(point: Point, logRatio: f64): f64;

  /** Sets the gradient, and adds what it can of the Hessian, with `logRatio` held. Returns the slope in `logRatio`. */
  abstract differentiate(out: Derivatives, point: Point, logRatio: f64): f64;

  /** From this scale to the one that users read. An SD is then in units of σ̂. */
  reported(value: f64): f64 {
    return value;
  }
}

/** The log of the residual SD. */
export class ResidualSd extends Quantity {
  valueAt(_point: Point, logRatio: f64): f64 {
    return logRatio / 2;
  }

  differentiate(_out: Derivatives, _point: Point, _logRatio: f64): f64 {
    return 0.5;
  }

  reported(value: f64): f64 {
    return Math.exp(value);
  }
}

/** ½ log(1 + v/unit), where v is the variance of the combination w of a term's whitened effects, with |w| = 1. */
export class EffectSd extends Quantity {
  private length: f64;

  constructor(
    private parameters: Parameter[],
    private term: i32,
    private weights: Vector,
    private unit: f64,
  ) {
    super();
    this.length = Math.sqrt(dot(weights, weights));
    scale(weights, 1 / this.length);
    this.lowest = 0;
  }

  valueAt(point: Point, logRatio: f64): f64 {
    const loadings = loadingsOf(point.terms[this.term], this.weights);
    return Math.log1p((dot(loadings, loadings) * Math.exp(logRatio)) / this.unit) / 2;
  }

  differentiate(out: Derivatives, point: Point, logRatio: f64): f64 {
    const loadings = loadingsOf(point.terms[this.term], this.weights);
    const variance = dot(loadings, loadings);
    const total = variance + this.unit * Math.exp(-logRatio);
    addScaled(out.gradient, 0.5 / total, covarianceSlopes(out, this.parameters, this.term, loadings, loadings));
    addOuter(out.hessian, -2, out.gradient, out.gradient);
    return (0.5 * variance) / total;
  }

  reported(value: f64): f64 {
    return this.length * Math.sqrt(this.unit * Math.expm1(2 * value));
  }
}

/** r = c/√(v₁v₂), for two combinations of a term's whitened effects. */
export class EffectCorrelation extends Quantity {
  constructor(
    private parameters: Parameter[],
    private term: i32,
    private first: Vector,
    private second: Vector,
    least: f64,
  ) {
    super();
    this.lowest = least;
    this.highest = 1;
  }

  valueAt(point: Point, _logRatio: f64): f64 {
    return dot(this.unitLoadings(point, this.first), this.unitLoadings(point, this.second));
  }

  /** In units where v₁ = v₂ = 1, dr = dc − r·dm with m = (v₁ + v₂)/2, and d²r = r(dm² + (dv₁² + dv₂²)/2) − 2·dc·dm. */
  differentiate(out: Derivatives, point: Point, _logRatio: f64): f64 {
    const first = this.unitLoadings(point, this.first);
    const second = this.unitLoadings(point, this.second);
    const r = dot(first, second);
    const between = covarianceSlopes(out, this.parameters, this.term, first, second);
    const mean = Vector.zeros(between.length);
    for (let k = 0; k < 2; k++) {
      const own = covarianceSlopes(out, this.parameters, this.term, k ? second : first, k ? second : first);
      addScaled(mean, 0.5, own);
      addOuter(out.hessian, r / 2, own, own);
    }
    addScaled(out.gradient.copyFrom(between), -r, mean);
    addOuter(out.hessian, r, mean, mean);
    addOuter(out.hessian, -1, between, mean);
    addOuter(out.hessian, -1, mean, between);
    return 0;
  }

  private unitLoadings(point: Point, weights: Vector): Vector {
    const loadings = loadingsOf(point.terms[this.term], weights);
    scale(loadings, 1 / Math.sqrt(dot(loadings, loadings)));
    return loadings;
  }
}

/** matrix += factor · abᵀ */
export function addOuter(matrix: Matrix, factor: f64, a: Vector, b: Vector): void {
  addProduct(matrix, Matrix.over(a, a.length, 1), Matrix.over(b, 1, b.length), factor);
}

/** Λᵀw. */
function loadingsOf(covariance: Covariance, weights: Vector): Vector {
  const loadings = Vector.uninitialized(covariance.size);
  for (let j = 0; j < loadings.length; j++) loadings[j] = covariance.sds[j] * dot(covariance.axes.column(j), weights);
  return loadings;
}

/** The gradient in φ of the covariance of two combinations, given their loadings, as long as that of `like`. */
function covarianceSlopes(like: Derivatives, parameters: Parameter[], term: i32, u: Vector, v: Vector): Vector {
  const slopes = Vector.zeros(like.gradient.length);
  for (let a = 0; a < parameters.length; a++) {
    const i = parameters[a].row;
    const j = parameters[a].column;
    if (parameters[a].term === term) slopes[a] = i === j ? u[i] * v[i] : u[i] * v[j] + u[j] * v[i];
  }
  return slopes;
}
