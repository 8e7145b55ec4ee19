/** The likelihood-ratio test and the incremental F test of two nested models. */
import { fUpper } from "../distributions/beta.ts";
import { chiSquareUpper } from "../distributions/gamma.ts";

/** A χ² below this is rounding error, and counts as 0. */
export const ZERO_CHI_SQUARE = 1e-8;

export interface LikelihoodRatio {
  chisq: number;
  df: number;
  /** The plain χ² tail; null where the models have equally many parameters. */
  p: number | null;
  /** The tail of ½χ²(df − 1) + ½χ²(df); null unless exactly one rank is lost. */
  pBoundary: number | null;
}

/** The test of a difference in deviance, D(smaller) − D(larger), on a difference in the number of parameters. */
export function likelihoodRatio(difference: number, df: number, rankLost: number): LikelihoodRatio {
  const chisq = difference < ZERO_CHI_SQUARE ? 0 : difference;
  if (df < 1) return { chisq, df, p: null, pBoundary: null };
  const tail = (degrees: number) => (chisq === 0 ? 1 : chiSquareUpper(chisq, degrees));
  const p = tail(df);
  return { chisq, df, p, pBoundary: rankLost === 1 ? (tail(df - 1) + p) / 2 : null };
}

/** An F test of the fixed effects that the larger model adds. */
export interface ComparisonF {
  method: "incremental" | "satterthwaite";
  statistic: number;
  df1: number;
  df2: number;
  p: number;
  /** The fall in the residual sum of squares; null for mixed models. */
  sumOfSquares: number | null;
}

/** For two linear models on n rows, where RSS(smaller)/RSS(larger) = exp(χ²/n), and the larger has the residual SD σ. */
export function incrementalF(chisq: number, df1: number, df2: number, n: number, sigma: number): ComparisonF {
  const gain = Math.expm1(chisq / n) * df2;
  const statistic = gain / df1;
  const p = chisq === 0 ? 1 : fUpper(statistic, df1, df2);
  return { method: "incremental", statistic, df1, df2, p, sumOfSquares: gain * sigma ** 2 };
}
