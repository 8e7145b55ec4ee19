/**
 * Bell and McCaffrey's bias-reduced sandwich (CR2), with their Satterthwaite df, and Pustejovsky and Tipton's
 * approximation to Hotelling's T² for several contrasts. The fitted covariance V is the working model. In rows that V
 * has whitened, cluster j's residuals are multiplied by (I − Hⱼⱼ)^(−1/2). That matrix is the identity outside the span of
 * the cluster's columns, so all follows from Gⱼ = XⱼᵀVⱼ⁻¹Xⱼ, the score sⱼ = XⱼᵀVⱼ⁻¹eⱼ and M = (ΣGⱼ)⁻¹.
 */
import { cholesky, matrixProduct, OckhamError, solvePositive, symmetricEigen } from "@ockham/core-wasm";
import { fUpper } from "../distributions/beta.ts";
import type { Model } from "../fit/model.ts";
import type { Grouping } from "../formula/design.ts";
import { dot } from "../sums.ts";
import { type ClusterSums, clusterSums } from "./cluster-sums.ts";
import type { Combinations } from "./fixed-effects.ts";
import { addScaled, combine, rowsOf, sandwich, stack, submatrix, transpose } from "./matrix.ts";
import type { FTest } from "./sampling.ts";

/** A direction whose leverage is within this of 1 is fitted exactly, as by a cluster's own fixed effect, and drops out. */
const EXACT = 1e-8;

/** The operations that one joint test may take: several seconds. */
const MOST_WORK = 2e10;

/** A cluster's matrices, over the columns that it touches. With A = (I − Hⱼⱼ)^(−1/2) and X, e whitened: */
interface Adjusted {
  columns: number[];
  /** M over these columns. */
  inverse: Float64Array;
  /** XᵀAe, XᵀAX and XᵀA²X. */
  score: Float64Array;
  once: Float64Array;
  twice: Float64Array;
}

/** With LLᵀ = M and LᵀGL = QΛQᵀ, Λ holds the eigenvalues of Hⱼⱼ, and Xᵀf(Hⱼⱼ)X = B Λf(Λ) Bᵀ for B = M⁻¹LQ. */
function adjust({ columns, information, score }: ClusterSums["clusters"][number], whole: Float64Array): Adjusted {
  const size = columns.length;
  const inverse = submatrix(whole, columns);
  const root = transpose(cholesky(inverse) as Float64Array, size);
  const { values, vectors } = symmetricEigen(sandwich(root, information));
  const axes = matrixProduct(vectors, root, size);
  const duals = transpose(solvePositive(inverse, axes) as Float64Array, size);
  const factors = values.map((leverage) => (1 - leverage > EXACT ? 1 / Math.sqrt(1 - leverage) : 0));
  const scaled = (power: number): Float64Array =>
    duals.map((entry, at) => entry * values[at % size] * factors[at % size] ** power);
  const along = matrixProduct(axes, score, size).map((entry, k) => entry * factors[k]);
  const back = transpose(duals, size);
  return {
    columns,
    inverse,
    score: matrixProduct(duals, along, size),
    once: matrixProduct(scaled(1), back, size),
    twice: matrixProduct(scaled(2), back, size),
  };
}

/** A small square matrix times the entries of a vector at some places. */
function times(matrix: Float64Array, vector: Float64Array, places?: number[]): Float64Array {
  const size = places?.length ?? vector.length;
  const result = new Float64Array(size);
  for (let i = 0; i < size; i++)
    for (let k = 0; k < size; k++) result[i] += matrix[i * size + k] * vector[places ? places[k] : k];
  return result;
}

function dotAt(own: Float64Array, vector: Float64Array, places: number[]): number {
  let sum = 0;
  for (let k = 0; k < places.length; k++) sum += own[k] * vector[places[k]];
  return sum;
}

/** The products of every pair of q things, as a q × q matrix. */
function pairwise(q: number, product: (s: number, t: number) => number): Float64Array {
  return new Float64Array(q * q).map((_, at) => product(Math.floor(at / q), at % q));
}

/**
 * For contrasts c with v = Mc, the estimated covariance is a quadratic form in the errors, whose blocks by cluster are
 * Pᵢⱼ = δᵢⱼ vᵀXᵀA²Xv − hᵢᵀMhⱼ with h = XᵀAXv. These are one cluster's h, and the two parts of its Pⱼⱼ.
 */
function blocksOf({ columns, inverse, once, twice }: Adjusted, vs: Float64Array[]) {
  const hs = vs.map((v) => times(once, v, columns));
  const [squared, mapped] = [vs.map((v) => times(twice, v, columns)), hs.map((h) => times(inverse, h))];
  return {
    hs,
    own: pairwise(vs.length, (s, t) => dotAt(squared[s], vs[t], columns)),
    shared: pairwise(vs.length, (s, t) => dot(hs[s], mapped[t])),
  };
}

/**
 * The df of the Wishart with the same total variance, q(q + 1)/Σᵢⱼ[tr(Pᵢⱼ²) + (tr Pᵢⱼ)²], for contrasts scaled so that
 * ΣPⱼⱼ = I. The sum over pairs of clusters is taken through Sˢᵗ = Σⱼ hⱼˢhⱼᵗᵀ, so the work is linear in the clusters.
 */
function degreesOf(clusters: Adjusted[], whole: Float64Array, given: Float64Array[]): number {
  const [q, p] = [given.length, given[0].length];
  const expected = new Float64Array(q * q);
  for (const cluster of clusters) {
    const { own, shared } = blocksOf(cluster, given);
    addScaled(addScaled(expected, 1, own), -1, shared);
  }
  const root = cholesky(expected);
  if (!root) return Number.NaN;
  const scaling = solvePositive(expected, transpose(root, q)) as Float64Array;
  const vs = rowsOf(matrixProduct(scaling, stack(given), q), p);
  const trace = (matrix: Float64Array): number => rowsOf(matrix, q).reduce((sum, row, s) => sum + row[s], 0);
  const size = (matrix: Float64Array): number => dot(matrix, matrix) + trace(matrix) ** 2;
  let total = 0;
  const hs = clusters.map((cluster) => {
    const { hs, own, shared } = blocksOf(cluster, vs);
    total += size(addScaled(own, -1, shared)) - size(shared);
    return hs;
  });
  for (let s = 0; s < q; s++) {
    for (let t = 0; t <= s; t++) {
      const sums = new Float64Array(p * p);
      clusters.forEach(({ columns }, j) => {
        const [left, right] = [hs[j][s], hs[j][t]];
        for (let a = 0; a < columns.length; a++)
          for (let b = 0; b < columns.length; b++) sums[columns[a] * p + columns[b]] += left[a] * right[b];
      });
      const [before, after] = [matrixProduct(whole, sums, p), matrixProduct(sums, whole, p)];
      total += (s === t ? 1 : 2) * (dot(before, after) + dot(before, transpose(before, p)));
    }
  }
  return (q * (q + 1)) / total;
}

/** Refuses a model whose tests would take minutes: each needs a few products of p × p matrices. */
function requireAffordable({ coefficients: { length: p }, n }: Model, { count }: Grouping): void {
  if (p <= 300 && n * p <= 5e7 && count * p * p <= 5e7) return;
  const limits = "300 coefficients, and 50 million for both rows × coefficients and clusters × coefficients²";
  const cure = "Use fewer fixed effects: a factor of many levels can be a random intercept.";
  throw new OckhamError("too-large", `Cluster-robust standard errors have the limits ${limits}. ${cure}`);
}

export function clusterRobust(model: Model, grouping: Grouping): Combinations {
  requireAffordable(model, grouping);
  const { inverse, transform, coefficients, clusters: sums } = clusterSums(model, grouping);
  const p = coefficients.length;
  const clusters = sums.filter(({ columns }) => columns.length > 0).map((cluster) => adjust(cluster, inverse));
  const pairWork = clusters.reduce((sum, { columns }) => sum + columns.length ** 2, p ** 3);
  const scoresOf = (v: Float64Array) => Float64Array.from(clusters, ({ score, columns }) => dotAt(score, v, columns));
  return (rows) => {
    const inBasis = matrixProduct(rows, transform, p);
    const estimates = matrixProduct(inBasis, coefficients, p);
    const vs = rowsOf(matrixProduct(inBasis, inverse, p), p);
    const jointTest = (): FTest => {
      const df1 = vs.length;
      const untested = { statistic: Number.NaN, df1, df2: Number.NaN, p: Number.NaN };
      if (df1 >= clusters.length || df1 * df1 * pairWork > MOST_WORK) return untested;
      const scores = vs.map(scoresOf);
      const solved = solvePositive(
        pairwise(df1, (s, t) => dot(scores[s], scores[t])),
        estimates,
      );
      const df2 = degreesOf(clusters, inverse, vs) - df1 + 1;
      if (!solved || !(df2 > 0)) return untested;
      const statistic = (dot(estimates, solved) * df2) / (df1 * (df2 + df1 - 1));
      return { statistic, df1, df2, p: fUpper(statistic, df1, df2) };
    };
    return {
      jointTest,
      of: (sum) => {
        const v = combine(
          sum.map(({ weight }) => weight),
          sum.map(({ place }) => vs[place]),
        );
        const scores = scoresOf(v);
        return {
          estimate: sum.reduce((total, { place, weight }) => total + weight * estimates[place], 0),
          se: Math.sqrt(dot(scores, scores)),
          df: degreesOf(clusters, inverse, [v]),
        };
      },
    };
  };
}
