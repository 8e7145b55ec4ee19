/** xᵀCx for each row x of a block matrix: a row's leverage, or a cluster's influence where x is its score. */
import { BlockMatrix } from "../linalg/block-matrix";
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { addScaled, multiplyElements } from "../linalg/vector-math";

/** C is symmetric. The work is that of the pairs of a row's entries, however many columns there are. */
export function rowForms(matrix: BlockMatrix, middle: Matrix): Vector {
  const full = matrix.full;
  const coded = matrix.coded;
  const forms = Vector.zeros(matrix.rows);
  const inner = Vector.uninitialized(matrix.rows);
  // Each block meets those before it twice, and itself once. The full ones come first.
  for (let b = 0; b < full.length; b++) {
    inner.clear();
    for (let a = 0; a <= b; a++)
      addScaled(inner, (a < b ? 2 : 1) * middle.at(full[a].column, full[b].column), full[a].values);
    addScaled(forms, 1, multiplyElements(inner, inner, full[b].values));
  }
  for (let b = 0; b < coded.length; b++) {
    for (let i = 0; i < matrix.rows; i++) {
      const column = coded[b].codes[i];
      let others = 0.0;
      for (let a = 0; a < full.length; a++) others += full[a].values[i] * middle.at(full[a].column, column);
      for (let a = 0; a < b; a++) others += coded[a].values[i] * middle.at(coded[a].codes[i], column);
      forms[i] += coded[b].values[i] * (2 * others + coded[b].values[i] * middle.at(column, column));
    }
  }
  return forms;
}
