/** The checks that fit one more model: RESET for linearity, and Koenker's Breusch-Pagan test for equal variance. */
import { standardDeviation } from "@ockham/core-wasm";
import { chiSquareUpper } from "../../distributions/gamma.ts";
import { fitDesign } from "../../fit/fit-design.ts";
import { fixedPart } from "../../fit/linear-predictor.ts";
import type { Model } from "../../fit/model.ts";
import { withColumns } from "../../formula/columns.ts";
import { meanOf } from "../../sums.ts";
import { sumsOfSquares } from "../explained.ts";
import { satterthwaiteF } from "../fixed-effects.ts";
import { fitIfPossible, refit, testNested } from "../refit.ts";
import type { RowValues } from "./residuals.ts";
import { type Scatter, scatter } from "./scatter.ts";

/** Whether the square and the cube of the fixed part would improve the fit. */
export interface Linearity {
  /** F, or outside the Gaussian family the likelihood-ratio χ². */
  statistic: number;
  df1: number;
  df2: number | null;
  p: number;
  /** Standardised residuals against the fixed part of the prediction. */
  plot: Scatter;
}

/** Whether the predictors explain the squared residuals. */
export interface EqualVariance {
  /** n·R², which is χ². */
  statistic: number;
  df: number;
  p: number;
  /** The root of each standardised residual's size, against the fitted value. */
  plot: Scatter;
}

/** Null where the powers add nothing that could be tested, as when the model has a mean for every cell. */
export function checkLinearity(model: Model, standardised: Float64Array): Linearity | null {
  const { design } = model;
  const prediction = fixedPart(model);
  const [mean, sd] = [meanOf(prediction), standardDeviation(prediction)];
  if (!(sd > 1e-12 * Math.abs(mean))) return null;
  // With an intercept, centring changes the powers' span in nothing but its conditioning.
  const scaled = prediction.map((value) => (value - (design.intercept ? mean : 0)) / sd);
  const powers = [scaled.map((value) => value * value), scaled.map((value) => value * value * value)];
  const larger = fitIfPossible(() => refit(model, withColumns(design, powers)));
  const added = larger?.columns.flatMap((column, j) => (column >= design.fixed.names.length ? j : [])) ?? [];
  if (!larger || added.length === 0) return null;
  const test =
    model.family === "gaussian"
      ? satterthwaiteF(
          larger,
          added.map((j) => new Float64Array(larger.columns.length).with(j, 1)),
        )
      : { ...testNested(model, larger), df2: null };
  return { ...test, plot: scatter(prediction, standardised) };
}

/** Null where there is no predictor that the variance could depend on. */
export function checkEqualVariance(
  { design, n }: Model,
  { pearson, means }: RowValues,
  standardised: Float64Array,
): EqualVariance | null {
  const squares = pearson.map((residual) => residual * residual);
  const predictors = design.intercept ? design : withColumns(design, [null]);
  const auxiliary = fitIfPossible(() =>
    fitDesign({ ...predictors, outcome: squares, weights: null, offset: null, random: [] }, { reml: false }),
  );
  if (!auxiliary || auxiliary.columns.length === 1) return null;
  const statistic = n * sumsOfSquares({ ...auxiliary, design: { ...auxiliary.design, intercept: true } }).r2;
  const df = auxiliary.columns.length - 1;
  const plot = scatter(
    means,
    standardised.map((residual) => Math.sqrt(Math.abs(residual))),
  );
  return { statistic, df, p: chiSquareUpper(statistic, df), plot };
}
