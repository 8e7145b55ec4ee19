/** The delta method, for what a model that is not linear says of some rows on the outcome's scale. */
import type { Model } from "../fit/model.ts";

/** A value for each row, from its own linear predictor and the family's parameters. */
export type RowFunction = (eta: Float64Array, auxiliary: Float64Array) => Float64Array;

export interface Linearized {
  values: Float64Array;
  byEta: Float64Array;
  /** A row's gradient over the coefficients and then the family's parameters, given its η's over the design's columns. */
  gradient(row: number, columns: ArrayLike<number>): number[];
}

/** A derivative's step: in η, or in standard errors. It is taken forwards, since a parameter may be at its lower bound. */
export const STEP = 1e-6;

export function linearized(model: Model, eta: Float64Array, valuesAt: RowFunction): Linearized {
  const { auxiliary, columns, jointCovariance, thresholds } = model;
  const values = valuesAt(eta, auxiliary);
  const slopes = (moved: Float64Array, step: number) => moved.map((value, i) => (value - values[i]) / step);
  const ahead = eta.map((value) => value + STEP);
  const byEta = slopes(valuesAt(ahead, auxiliary), STEP);
  const size = columns.length + auxiliary.length;
  const byAuxiliary = Array.from(auxiliary, (value, k) => {
    const step = STEP * Math.sqrt(jointCovariance?.[(columns.length + k) * (size + 1)] ?? 0);
    return step > 0 && Number.isFinite(step) ? slopes(valuesAt(eta, auxiliary.with(k, value + step)), step) : null;
  });
  const gradient: Linearized["gradient"] = (row, own) => {
    // An ordinal model's intercept is minus its mean threshold, which `valuesAt` has already counted once.
    const shift = thresholds ? ((1 - own[0]) * byEta[row]) / thresholds.length : 0;
    return [...columns.map((column) => own[column] * byEta[row]), ...byAuxiliary.map((by) => (by?.[row] ?? 0) + shift)];
  };
  return { values, byEta, gradient };
}
