/** The estimates of weighted sums of a grid's cells, where the data determine them. */
import { CANCELLED, type NullVector, nullSpace, overCoefficients } from "../fit/estimability.ts";
import type { Model } from "../fit/model.ts";
import { dot } from "../sums.ts";
import { linearized, type RowFunction, STEP } from "./delta.ts";
import { combinationsOf, jointCombinations, type Reading } from "./fixed-effects.ts";
import { stack } from "./matrix.ts";
import type { GridCell } from "./means-grid.ts";
import { alone, type Sum } from "./sampling.ts";
import type { Estimate } from "./wald.ts";

/** Gives any sum of some cells' values; null if it is not estimable, or is fixed by the model. */
export type SumEstimator = (sum: Sum) => Estimate | null;

export interface CellEstimator {
  /** Of the cells' linear predictors, or their slopes. */
  linear(cells: GridCell[]): SumEstimator;
  /** Of a function of them, by the delta method. It is for a model that is not linear. */
  derived(cells: GridCell[], valuesAt: RowFunction): SumEstimator;
}

/** The directions in which the data leave the coefficients free. Under separation they run to infinity along some. */
function freeDirections(model: Model): NullVector[] {
  const separated = (model.separation?.directions ?? []).map((direction) =>
    model.columns.map((column, j) => ({ column, weight: direction[j] })),
  );
  return [...nullSpace(model), ...separated];
}

/** Whether a sum of products is zero, but for rounding. */
function cancels(cells: GridCell[], sum: Sum, direction: NullVector): boolean {
  let [total, size] = [0, 0];
  for (const { place, weight } of sum) {
    for (const along of direction) {
      const product = weight * cells[place].row[along.column] * along.weight;
      total += product;
      size += Math.abs(product);
    }
  }
  return Math.abs(total) <= CANCELLED * size;
}

const sumOver = (sum: Sum, valueAt: (place: number) => number): number =>
  sum.reduce((total, { place, weight }) => total + weight * valueAt(place), 0);

export function cellEstimator(reading: Reading): CellEstimator {
  const { model } = reading;
  const { thresholds, auxiliary } = model;
  const free = freeDirections(model);
  const isFree = (cells: GridCell[], sum: Sum): boolean => !free.every((direction) => cancels(cells, sum, direction));
  const coefficients = Float64Array.from(model.coefficients, ({ estimate }) => estimate);
  const eachColumn = model.design.fixed.names.map((_, column) => [{ column, weight: 1 }]);
  const combinations = thresholds ? jointCombinations(model) : combinationsOf(reading);
  // An ordinal model's intercept is minus its mean threshold.
  const rowOf = ({ row }: GridCell): ArrayLike<number> =>
    thresholds
      ? [...overCoefficients(model, row), ...auxiliary.map(() => -row[0] / auxiliary.length)]
      : overCoefficients(model, row);
  return {
    linear(cells) {
      const estimates = combinations(stack(cells.map(rowOf)));
      return (sum) => {
        // All columns cancel in, say, a difference of differences in a model without the interaction.
        if (isFree(cells, sum) || eachColumn.every((direction) => cancels(cells, sum, direction))) return null;
        const value = estimates.of(sum);
        value.estimate += sumOver(sum, (place) => cells[place].offset);
        return value.se > 0 && value.df > 0 ? value : null;
      };
    },
    derived(cells, valuesAt) {
      const eta = Float64Array.from(
        cells,
        ({ row, offset }) => dot(overCoefficients(model, row), coefficients) + offset,
      );
      const { values, gradient } = linearized(model, eta, valuesAt);
      const estimates = jointCombinations(model)(stack(cells.map(({ row }, place) => gradient(place, row))));
      const errors = cells.map((_, place) => estimates.of(alone(place)).se);
      return (sum) => {
        const value = { ...estimates.of(sum), estimate: sumOver(sum, (place) => values[place]) };
        // What is left of a standard error after a cancellation is the error of the differences.
        const noise = 10 * STEP * errors[sum[0].place] * Math.abs(sum[0].weight);
        return !isFree(cells, sum) && Number.isFinite(value.estimate) && value.se > noise ? value : null;
      };
    },
  };
}
