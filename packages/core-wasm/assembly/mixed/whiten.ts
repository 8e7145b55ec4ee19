/** Gives a term's columns a mean square of 1 and, where the term is correlated, makes them orthogonal. */
import { BlockMatrix } from "../linalg/block-matrix";
import { symmetricEigen } from "../linalg/eigen";
import { Matrix } from "../linalg/matrix";
import { RowOrder, sortedCodes, sortRows } from "../linalg/row-order";
import { Vector } from "../linalg/vector";
import { addScaled, dot, multiplyElements, scale, scatterAdd, weighted } from "../linalg/vector-math";
import { imbalanceOf, Placement } from "./factor";

/** A column of which less than this share of the sum of squares is new adds nothing to its term. */
const COLLINEAR = 1e-25;
/** An imbalance below this is what chance gives any covariate. Among more clusters than that, no few can dominate. */
const CHANCE_IMBALANCE = 1.0;
const MANY_CLUSTERS = 256;

/**
 * Modified Gram-Schmidt. Returns the new columns in the given order of rows, which the weights must have too, and
 * records the change of basis in the placement. A column that needs no change is not copied. Null if they are collinear.
 */
export function whiten(placement: Placement, order: RowOrder | null, weights: Vector | null): Vector[] | null {
  const term = placement.term;
  const rows = <f64>term.codes.length;
  const columns = new Array<Vector>(placement.size);
  for (let j = 0; j < columns.length; j++) {
    const given = term.columns[j]!;
    const original = placement.toOriginal.column(j);
    const earlier = term.correlated ? j : 0;
    const column = order || earlier ? sortRows(Vector.uninitialized(given.length), given, order) : given;
    const mark = Arena.mark();
    let explained = 0.0;
    for (let i = 0; i < earlier; i++) {
      const share = dot(weighted(column, weights), columns[i]) / rows;
      Arena.release(mark);
      addScaled(column, -share, columns[i]);
      addScaled(original, -share, placement.toOriginal.column(i));
      placement.toWhitened.set(i, j, share);
      explained += share * share;
    }
    const meanSquare = dot(weighted(column, weights), column) / rows;
    Arena.release(mark);
    if (!(meanSquare > COLLINEAR * explained)) return null;
    const size = Math.sqrt(meanSquare);
    columns[j] = column === given && size !== 1 ? given.clone() : column;
    if (size !== 1) scale(columns[j], 1 / size);
    scale(original, 1 / size);
    placement.toWhitened.set(j, j, size);
  }
  return columns;
}

/**
 * A cluster tells of an effect in proportion to its Σ wz², so a skewed covariate or uneven weights let a few of some
 * equal clusters dominate, as their size would. Raises the term's imbalance to that of its whitened columns.
 */
export function weighImbalance(
  placement: Placement,
  columns: Vector[],
  order: RowOrder | null,
  weights: Vector | null,
): void {
  if (placement.term.levels > MANY_CLUSTERS) return;
  const mark = Arena.mark();
  for (let j = 0; j < columns.length; j++) {
    // An intercept needs no scaling, and its sums are the clusters' sizes.
    if (!weights && placement.toWhitened.at(j, j) === 1) continue;
    const squares = multiplyElements(
      Vector.uninitialized(columns[j].length),
      weighted(columns[j], weights),
      columns[j],
    );
    const sums = Vector.zeros(placement.term.levels);
    scatterAdd(squares, sortedCodes(placement.term.codes, order), sums);
    const imbalance = imbalanceOf(sums);
    if (imbalance > CHANCE_IMBALANCE) placement.imbalance = max(placement.imbalance, imbalance);
    Arena.release(mark);
  }
}

/** The least eigenvalue of the mean products of some whitened columns. */
export function leastSpread(columns: Vector[], weights: Vector | null): f64 {
  const mark = Arena.mark();
  const matrix = new BlockMatrix(columns[0].length, columns.length);
  for (let j = 0; j < columns.length; j++) matrix.addColumn(columns[j], j);
  const gram = matrix.gram(Matrix.uninitialized(columns.length, columns.length), weights);
  const least = symmetricEigen(gram, Matrix.identity(columns.length))[columns.length - 1] / matrix.rows;
  Arena.release(mark);
  return least;
}
