/** The approximate sampling distribution of some estimates, and the t and F tests that follow from it. */
import { cholesky, matrixProduct, OckhamError, solvePositive, symmetricEigen } from "@ockham/core-wasm";
import { fUpper } from "../distributions/beta.ts";
import { dot } from "../sums.ts";
import { rowsOf, sandwich, transpose } from "./matrix.ts";

export interface Sampling {
  estimate: Float64Array;
  /** C, as it would be if the variance parameters were known. */
  covariance: Float64Array;
  /** Kenward and Roger's inflated C, where their method is in use. */
  adjusted?: Float64Array;
  /**
   * How unsure C itself is, as independent sources of error: its scale, which has `degrees` degrees of freedom
   * (infinite outside the Gaussian family), and one matrix Cₖ for each other direction, per standard error along it.
   */
  degrees: number;
  sensitivities: Float64Array[];
}

/** An F test. */
export interface FTest {
  statistic: number;
  df1: number;
  df2: number;
  p: number;
}

/** Past this many contrasts an eigendecomposition costs more than the fit. */
const MOST_ROTATED = 150;

/** The distribution of some linear combinations of the estimates, one a row. */
export function project(
  { estimate, covariance, adjusted, degrees, sensitivities }: Sampling,
  rows: Float64Array,
): Sampling {
  return {
    estimate: matrixProduct(rows, estimate, estimate.length),
    covariance: sandwich(rows, covariance),
    adjusted: adjusted && sandwich(rows, adjusted),
    degrees,
    sensitivities: sensitivities.map((matrix) => sandwich(rows, matrix)),
  };
}

/** A weighted sum of a few of the estimates. */
export type Sum = { place: number; weight: number }[];

/** A sum of the estimates, with Satterthwaite's df = 2v²/Var(v) for its variance v. */
export function single(sampling: Sampling, sum: Sum): { estimate: number; se: number; df: number } {
  const { estimate, covariance, adjusted = covariance, degrees, sensitivities } = sampling;
  const form = (matrix: Float64Array): number => {
    let total = 0;
    for (const a of sum)
      for (const b of sum) total += a.weight * b.weight * matrix[a.place * estimate.length + b.place];
    return total;
  };
  const variance = form(covariance);
  const spread = sensitivities.reduce((total, matrix) => total + (form(matrix) / variance) ** 2, 0);
  return {
    estimate: sum.reduce((total, { place, weight }) => total + weight * estimate[place], 0),
    se: Math.sqrt(form(adjusted)),
    df: spread > 0 ? 1 / (1 / degrees + spread / 2) : degrees,
  };
}

/** One of the estimates by itself. */
export const alone = (place: number): Sum => [{ place, weight: 1 }];

/** The result of a factorisation of some estimates' covariance matrix, which fails only where they are collinear. */
function solved(result: Float64Array | null): Float64Array {
  if (result) return result;
  throw new OckhamError(
    "not-estimable",
    "A term's columns are too nearly collinear to test together. Centre its predictors.",
  );
}

/** Rows that turn the estimates into uncorrelated ones: the principal axes, as lmerTest takes, or else L⁻¹. */
function decorrelation(covariance: Float64Array, size: number): Float64Array {
  if (size <= MOST_ROTATED) return symmetricEigen(covariance).vectors;
  return solved(solvePositive(covariance, transpose(solved(cholesky(covariance)), size)));
}

/** Fai and Cornelius: the F whose mean is that of the average of the uncorrelated contrasts' t². */
function pooledDf(sampling: Sampling): number {
  const size = sampling.estimate.length;
  const parts = project(sampling, decorrelation(sampling.covariance, size));
  const dfs = Array.from({ length: size }, (_, i) => single(parts, alone(i)).df);
  // At 2 df or fewer, t² has no mean.
  if (dfs.some((df) => df <= 2)) return Math.min(2, Math.max(...dfs));
  return 2 + size / dfs.reduce((sum, df) => sum + 1 / (df - 2), 0);
}

/** Kenward and Roger's match of the first two moments: the df, and the factor by which F is scaled. */
function matchMoments({ estimate, covariance, degrees, sensitivities }: Sampling): { df2: number; scale: number } {
  const q = estimate.length;
  let [a1, a2] = [(2 * q * q) / degrees, (2 * q) / degrees];
  for (const matrix of sensitivities) {
    const relative = solved(solvePositive(covariance, matrix));
    a1 += rowsOf(relative, q).reduce((trace, row, i) => trace + row[i], 0) ** 2;
    a2 += dot(relative, transpose(relative, q));
  }
  // Within one error stratum the test is exact, and the general formula is 0/0 at 2 df.
  if (q * a2 - a1 <= 1e-8 * a1) return { df2: (2 * q) / a2, scale: 1 };
  const b = (a1 + 6 * a2) / (2 * q);
  const g = ((q + 1) * a1 - (q + 4) * a2) / ((q + 2) * a2);
  const [c1, c2, c3] = [g, q - g, q + 2 - g].map((top) => top / (3 * q + 2 * (1 - g)));
  const inverseMean = 1 - a2 / q;
  const rho = ((inverseMean / (1 - c2 * b)) ** 2 * (1 + c1 * b)) / (q * (1 - c3 * b));
  const df2 = 4 + (q + 2) / (q * rho - 1);
  return { df2, scale: (df2 * inverseMean) / (df2 - 2) };
}

/** The test that all the estimates are zero. */
export function jointTest(sampling: Sampling): FTest {
  const { estimate, covariance, adjusted, degrees, sensitivities } = sampling;
  const df1 = estimate.length;
  const wald = dot(estimate, solved(solvePositive(adjusted ?? covariance, estimate))) / df1;
  const { df2, scale } = adjusted
    ? matchMoments(sampling)
    : { df2: sensitivities.length > 0 ? pooledDf(sampling) : degrees, scale: 1 };
  const statistic = scale * wald;
  return { statistic, df1, df2, p: df2 > 0 && scale > 0 ? fUpper(statistic, df1, df2) : Number.NaN };
}
