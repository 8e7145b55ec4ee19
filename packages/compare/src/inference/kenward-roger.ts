/**
 * Kenward and Roger's (1997) adjustment, from derivatives on the cross-products and with no n × n matrix. V is linear
 * in the variance parameters, so their Φ + 2Φ{Σ Wₐᵦ(Qₐᵦ − PₐΦPᵦ)}Φ equals Φ − Σ Wₐᵦ ∂²Φ/∂a∂b, and the expected
 * information W⁻¹ is −½ ∂²ℓ/∂a∂b. Neither depends on which basis of directions a, b is taken.
 */
import { matrixProduct } from "@ockham/core-wasm";
import { dot } from "../sums.ts";
import { type Likelihood, principalAxes } from "./likelihood.ts";
import { addScaled, combine, eigenpairs, rowsOf, stack } from "./matrix.ts";

/** A direction with less information than this, per squared scale, is one in which the model does not change. */
const FLAT = 1e-4;

/** The weights of f(0), f(h), f(2h), f(3h) in h·f′(0) and in h²·f″(0). */
const SLOPE = [-11 / 6, 3, -3 / 2, 1 / 3];
const CURVATURE = [2, -5, 4, -1];

/**
 * A basis of directions vvᵀ for all the terms' Ψ. Steps forward along them stay positive semi-definite, even from a
 * singular fit. Each v is a principal axis, or a sum of two, scaled to its SD.
 */
function directions({ terms, optimum }: Likelihood): Float64Array[] {
  return terms.flatMap((term) => {
    const { size, correlated, covariance, unit, offset } = term;
    const axes = rowsOf(principalAxes(term), size).map((axis) => {
      const sd = Math.sqrt(dot(axis, matrixProduct(covariance, axis, size)) + unit);
      return axis.map((entry) => sd * entry);
    });
    const sums = axes.flatMap((axis, i) =>
      axes.slice(0, correlated ? i : 0).map((other) => combine([1, 1], [axis, other])),
    );
    return [...axes, ...sums].map((v) => {
      const direction = new Float64Array(optimum.length);
      direction.set(matrixProduct(v, v, 1), offset);
      return direction;
    });
  });
}

/** The adjusted covariance and the matrices Cₖ of `Sampling`, for a REML fit whose handle is at its optimum. */
export function kenwardRoger(likelihood: Likelihood): { adjusted: Float64Array; sensitivities: Float64Array[] } {
  const { handle, optimum, degrees, noise } = likelihood;
  // A second difference errs by noise/h² and by h².
  // Engines round a general power differently, and differences would magnify that.
  const step = Math.sqrt(Math.sqrt(noise));
  const variance = handle.residualVariance();
  const basis = directions(likelihood);
  const covarianceHere = (): Float64Array => handle.unscaledCovariance(true).map((entry) => variance * entry);
  const tracesHere = (): Float64Array => {
    const { logDet } = handle.gradients();
    return Float64Array.from(basis, (direction) => dot(logDet, direction));
  };
  const walk = <T>(direction: Float64Array, read: () => T): T[] =>
    [1, 2, 3].map((steps) => {
      handle.evaluate(addScaled(optimum.slice(), steps * step, direction));
      return read();
    });
  const [covariance, traces] = [covarianceHere(), tracesHere()];
  const derivative = (weights: number[], order: number, values: Float64Array[]): Float64Array =>
    combine(
      weights.map((weight) => weight / (order === 1 ? step : step * step)),
      values,
    );

  // Scaling all of V is one more direction, in which Φ is linear. Eliminating it leaves the terms in 1/ν.
  const along = basis.map((direction, a) => {
    const points = walk(direction, () => [covarianceHere(), tracesHere()]);
    const covariances = [covariance, ...points.map((point) => point[0])];
    const secondTraces = derivative(SLOPE, 1, [traces, ...points.map((point) => point[1])]);
    return {
      information: combine([-0.5, (-0.5 * traces[a]) / degrees], [secondTraces, traces]),
      slope: addScaled(derivative(SLOPE, 1, covariances), -traces[a] / degrees, covariance),
      curvature: derivative(CURVATURE, 2, covariances),
    };
  });
  const roots = eigenpairs(stack(along.map(({ information }) => information)))
    .filter(({ value }) => value > FLAT)
    .map(({ value, vector }) => vector.map((entry) => entry / Math.sqrt(value)));

  // A mixed derivative is half of what the curvature along a + b has beyond those along a and b.
  const adjusted = covariance.slice();
  for (let a = 0; a < basis.length; a++) {
    for (let b = 0; b <= a; b++) {
      const weight = roots.reduce((sum, root) => sum + root[a] * root[b], 0);
      if (a === b) {
        addScaled(adjusted, -weight, along[a].curvature);
        continue;
      }
      const both = derivative(CURVATURE, 2, [
        covariance,
        ...walk(combine([1, 1], [basis[a], basis[b]]), covarianceHere),
      ]);
      addScaled(adjusted, -weight, combine([1, -1, -1], [both, along[a].curvature, along[b].curvature]));
    }
  }
  const slopes = along.map(({ slope }) => slope);
  return { adjusted, sensitivities: roots.map((root) => combine(root, slopes)) };
}
