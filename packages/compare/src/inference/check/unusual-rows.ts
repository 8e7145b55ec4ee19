/** Rows that lie far from the model, or that pull it. In a mixed model the random effects are held at their modes. */

import { tTwoSided } from "../../distributions/beta.ts";
import type { Model } from "../../fit/model.ts";
import { rowNumberOf } from "../../formula/rows.ts";
import { dot } from "../../sums.ts";
import { leverages } from "./leverage.ts";
import type { RowValues } from "./residuals.ts";
import { largestIndices, type Scatter, scatter } from "./scatter.ts";

/** A row, by its number in the user's data. A row of leverage 1 is fitted exactly, and has no residual. */
export interface UnusualRow {
  row: number;
  residual: number | null;
  leverage: number;
  cook: number | null;
}

/** The rows' pull on the fixed effects. */
export interface Influence {
  maxCook: number;
  maxLeverage: number;
  /** The largest studentised residual, with its p-value adjusted by Bonferroni's method for all the rows. */
  outlier: { row: number; statistic: number; p: number } | null;
  /** Those with the largest Cook's distances, and those with the largest residual and leverage. */
  rows: UnusualRow[];
  /** Standardised residuals against leverage. */
  plot: Omit<Scatter, "trend">;
}

const LISTED_ROWS = 5;

/** A leverage within this of 1 is 1. */
const EXACT = 1e-9;

const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);

/** The influence of the rows, and their standardised residuals, which are NaN where the leverage is 1. */
export function checkRows(model: Model, { pearson, weights, normal }: RowValues): [Influence, Float64Array] {
  const { design, n, family } = model;
  const size = model.coefficients.length;
  const gaussian = family === "gaussian";
  const leverage = leverages(design, weights);
  const variance = gaussian ? dot(pearson, pearson) / (n - size) : 1;
  const studentised = pearson.map((residual, row) =>
    leverage[row] < 1 - EXACT ? residual / Math.sqrt(variance * (1 - leverage[row])) : Number.NaN,
  );
  const cook = studentised.map((r, row) => (r * r * leverage[row]) / ((1 - leverage[row]) * Math.max(1, size)));
  const standardised = gaussian ? studentised : normal;

  const number = (row: number): number => rowNumberOf(design, row);
  const pulling = largestIndices(cook, LISTED_ROWS);
  const [[farthest], [remotest]] = [largestIndices(standardised, 1), largestIndices(leverage, 1)];
  // A Gaussian residual is judged against the variance of the other rows.
  const df = gaussian ? n - size - 1 : Number.POSITIVE_INFINITY;
  const r = standardised[farthest];
  const statistic = gaussian ? r * Math.sqrt(df / Math.max(df + 1 - r * r, Number.EPSILON)) : r;
  const { x, y } = scatter(leverage, standardised);
  const influence = {
    maxCook: cook[pulling[0]],
    maxLeverage: leverage[remotest],
    outlier: df > 0 ? { row: number(farthest), statistic, p: Math.min(1, n * tTwoSided(statistic, df)) } : null,
    rows: [...new Set([...pulling, farthest, remotest])].map((row) => ({
      row: number(row),
      residual: orNull(standardised[row]),
      leverage: leverage[row],
      cook: orNull(cook[row]),
    })),
    plot: { x, y },
  };
  return [influence, standardised];
}
