/** How far some values are from a normal distribution. */
import { normalCdf, normalQuantile } from "../../distributions/normal.ts";
import { spreadIndices } from "./scatter.ts";

/** Shapiro and Wilk's test, with the effect sizes and the quantile plot that stand in for it on large data. */
export interface Normality {
  /** W. Null past 5,000 residuals, where any harmless departure would be flagged, and for values that are too few or all equal. */
  statistic: number | null;
  p: number | null;
  skewness: number | null;
  /** Excess kurtosis, which is 0 for a normal distribution. */
  kurtosis: number | null;
  /** Standardised quantiles against the normal distribution's: all of them, or a spread with both tails whole. */
  plot: { expected: number[]; observed: number[] };
}

export const MOST_TESTED = 5000;
const MOST_PLOTTED = 300;
const WHOLE_TAIL = 40;

const polynomial = (coefficients: number[], x: number): number => coefficients.reduceRight((sum, c) => sum * x + c, 0);

/** Blom's approximation to the i-th smallest of n normal values, from 0. */
const normalScore = (i: number, n: number): number => normalQuantile((i + 0.625) / (n + 0.25));

/** The test's weights for the lower half of the ordered values, by Royston's approximation. They are negative. */
function lowerWeights(n: number): number[] {
  if (n === 3) return [-Math.SQRT1_2];
  const scores = Array.from({ length: n >> 1 }, (_, i) => normalScore(i, n));
  const squares = (values: number[]): number => 2 * values.reduce((sum, value) => sum + value * value, 0);
  const total = squares(scores);
  const corrections = [
    [0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056],
    [0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
  ].slice(0, n > 5 ? 2 : 1);
  const ends = corrections.map((terms, i) => scores[i] / Math.sqrt(total) - polynomial(terms, 1 / Math.sqrt(n)));
  const middle = scores.slice(ends.length);
  const scale = Math.sqrt((1 - squares(ends)) / squares(middle));
  return [...ends, ...middle.map((score) => score * scale)];
}

/** Royston's normalising transformations of W. For three values the distribution is exact. */
function shapiroWilkP(w: number, n: number): number {
  if (n === 3) return Math.max(0, (6 / Math.PI) * Math.asin(Math.sqrt(w)) - 2);
  const small = n <= 11;
  const y = small ? -Math.log(0.459 * n - 2.273 - Math.log1p(-w)) : Math.log1p(-w);
  const size = small ? n : Math.log(n);
  const mean = polynomial(
    small ? [0.544, -0.39978, 0.025054, -6.714e-4] : [-1.5861, -0.31082, -0.083751, 0.0038915],
    size,
  );
  const logSd = polynomial(small ? [1.3822, -0.77857, 0.062767, -0.0020322] : [-0.4803, -0.082676, 0.0030302], size);
  return normalCdf((mean - y) / Math.exp(logSd));
}

/** The mean, and the second to fourth central moments with divisor n. */
function moments(values: Float64Array): [number, number, number, number] {
  const n = values.length;
  let [mean, second, third, fourth] = [0, 0, 0, 0];
  for (let i = 0; i < n; i++) mean += values[i] / n;
  for (let i = 0; i < n; i++) {
    const deviation = values[i] - mean;
    const square = deviation * deviation;
    second += square;
    third += square * deviation;
    fourth += square * square;
  }
  return [mean, second / n, third / n, fourth / n];
}

/** Gives W, or NaN for values that are too few or all equal. It keeps its weights for the next sample of the same size. */
export function shapiroWilk(): (values: Float64Array) => number {
  const known = new Map<number, number[]>();
  return (values) => {
    const n = values.length;
    if (n < 3) return Number.NaN;
    const sorted = values.toSorted();
    const weights = known.get(n) ?? lowerWeights(n);
    known.set(n, weights);
    const product = weights.reduce((sum, weight, i) => sum + weight * (sorted[i] - sorted[n - 1 - i]), 0);
    return sorted[0] < sorted[n - 1] ? Math.min(1, product ** 2 / (n * moments(sorted)[1])) : Number.NaN;
  };
}

/** Past `mostTested` values there is no W. Past 5,000 it has no formula for its p-value. */
export function checkNormality(values: Float64Array, mostTested = MOST_TESTED): Normality {
  const n = values.length;
  const sorted = values.slice().sort();
  if (n < 3 || sorted[0] === sorted[n - 1]) {
    return { statistic: null, p: null, skewness: null, kurtosis: null, plot: { expected: [], observed: [] } };
  }
  const [mean, variance, third, fourth] = moments(sorted);
  const tails = spreadIndices(Math.min(n, WHOLE_TAIL), WHOLE_TAIL).flatMap((i) => [i, n - 1 - i]);
  const shown = [...new Set([...spreadIndices(n, MOST_PLOTTED), ...tails])].sort((a, b) => a - b);
  const shape = {
    skewness: third / variance ** 1.5,
    kurtosis: fourth / variance ** 2 - 3,
    plot: {
      expected: shown.map((i) => normalScore(i, n)),
      observed: shown.map((i) => (sorted[i] - mean) / Math.sqrt((variance * n) / (n - 1))),
    },
  };
  if (n > mostTested) return { statistic: null, p: null, ...shape };
  const statistic = shapiroWilk()(sorted);
  return { statistic, p: n > MOST_TESTED ? null : shapiroWilkP(statistic, n), ...shape };
}
