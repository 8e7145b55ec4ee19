/** The tests between two fits of a replicate, with each alpha turned into a critical value once. */

import { chiSquareQuantile } from "../../distributions/gamma.ts";
import { invertTail } from "../../distributions/roots.ts";
import { DEVIANCE } from "../../inference/bootstrap/program.ts";
import { incrementalF, likelihoodRatio, ZERO_CHI_SQUARE } from "../../inference/likelihood-ratio.ts";

/** Two nested fits, by their places in a record. */
export interface Lrt {
  smaller: number;
  larger: number;
  df: number;
  rankLost: number;
  /** The larger model's number of fixed effects if both are plain linear models, which have an exact F test. */
  plainColumns: number | null;
  /** Where the p-value of Satterthwaite's F stands in a record, if it is computed. */
  satterthwaite: number | null;
}

export type Reference = "chisq" | "boundary" | "f";

/** D(smaller) − D(larger) in the record that starts at `at`. */
export function statistic({ smaller, larger }: Lrt, records: Float64Array, at: number): number {
  const difference = records[at + smaller + DEVIANCE] - records[at + larger + DEVIANCE];
  return difference < ZERO_CHI_SQUARE ? 0 : difference;
}

export function criticalValue(df: number, alpha: number): number {
  return chiSquareQuantile(1 - alpha, df);
}

/** The p-value of a statistic on n rows; null where that test does not apply. */
export function pValue(
  { df, rankLost, plainColumns }: Lrt,
  reference: Reference,
  chisq: number,
  n: number,
): number | null {
  if (reference === "f")
    return plainColumns === null || df < 1 ? null : incrementalF(chisq, df, n - plainColumns, n, 1).p;
  const { p, pBoundary } = likelihoodRatio(chisq, df, rankLost);
  return reference === "chisq" ? p : pBoundary;
}

export function applies({ df, rankLost, plainColumns, satterthwaite }: Lrt, reference: Reference): boolean {
  if (df < 1) return false;
  return reference === "f" ? plainColumns !== null || satterthwaite !== null : reference === "chisq" || rankLost === 1;
}

/** The statistic above which a test rejects: never, where the statistic does not decide it. */
export function threshold(test: Lrt, reference: Reference, alpha: number, n: number): number {
  if (pValue(test, reference, 0, n) === null) return Number.POSITIVE_INFINITY;
  return invertTail((chisq) => pValue(test, reference, chisq, n) as number, alpha, test.df + 1);
}
