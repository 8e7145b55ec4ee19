/** The estimates of weighted sums of a grid's cells, where the data determine them. */
import { CANCELLED, type NullVector, nullSpace, overCoefficients } from "../fit/estimability.ts";
import type { Model } from "../fit/model.ts";
import { combinationsOf, type Reading } from "./fixed-effects.ts";
import { stack } from "./matrix.ts";
import type { GridCell } from "./means-grid.ts";
import type { Sum } from "./sampling.ts";
import type { Estimate } from "./wald.ts";

/** For some cells, gives any sum of them; null if it is not estimable, or is fixed by the model. */
export type CellEstimator = (cells: GridCell[]) => (sum: Sum) => Estimate | null;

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

export function cellEstimator(reading: Reading): CellEstimator {
  const { model } = reading;
  const combinations = combinationsOf(reading);
  const free = freeDirections(model);
  const eachColumn = model.columns.map((column) => [{ column, weight: 1 }]);
  return (cells) => {
    const estimates = combinations(stack(cells.map(({ row }) => overCoefficients(model, row))));
    return (sum) => {
      if (!free.every((direction) => cancels(cells, sum, direction))) return null;
      // Such as a difference of differences in a model without the interaction.
      if (eachColumn.every((direction) => cancels(cells, sum, direction))) return null;
      const value = estimates.of(sum);
      for (const { place, weight } of sum) value.estimate += weight * cells[place].offset;
      return value.se > 0 && value.df > 0 ? value : null;
    };
  };
}
