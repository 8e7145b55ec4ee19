/** Conveniences over the kernel's dense algebra. A matrix lies row after row. */
import { matrixProduct, symmetricEigen } from "@ockham/core-wasm";

export function transpose(matrix: Float64Array, columns: number): Float64Array {
  const rows = matrix.length / columns;
  const result = new Float64Array(matrix.length);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) result[j * rows + i] = matrix[i * columns + j];
  return result;
}

export function identity(size: number): Float64Array {
  const result = new Float64Array(size * size);
  for (let i = 0; i < size; i++) result[i * (size + 1)] = 1;
  return result;
}

/** Vectors of one length as the rows of a matrix. */
export function stack(rows: ArrayLike<number>[]): Float64Array {
  const result = new Float64Array(rows.length * (rows[0]?.length ?? 0));
  for (const [i, row] of rows.entries()) result.set(row, i * row.length);
  return result;
}

export function rowsOf(matrix: Float64Array, columns: number): Float64Array[] {
  return Array.from({ length: matrix.length / columns }, (_, i) => matrix.subarray(i * columns, (i + 1) * columns));
}

/** The rows and columns of a square matrix at some places. */
export function submatrix(matrix: Float64Array, picked: number[]): Float64Array {
  const size = Math.sqrt(matrix.length);
  return new Float64Array(picked.length ** 2).map(
    (_, k) => matrix[picked[Math.floor(k / picked.length)] * size + picked[k % picked.length]],
  );
}

/** A M Aᵀ for a square M. */
export function sandwich(a: Float64Array, middle: Float64Array): Float64Array {
  const size = Math.sqrt(middle.length);
  return matrixProduct(matrixProduct(a, middle, size), transpose(a, size), size);
}

/** Adds `weight` times `source` to `target`, and returns it. */
export function addScaled(target: Float64Array, weight: number, source: ArrayLike<number>): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] += weight * source[i];
  return target;
}

/** Σ weights[i] · parts[i]. */
export function combine(weights: ArrayLike<number>, parts: Float64Array[]): Float64Array {
  return parts.reduce((sum, part, i) => addScaled(sum, weights[i], part), new Float64Array(parts[0].length));
}

/** The eigenvalues and eigenvectors of a matrix that differences have left not quite symmetric. */
export function eigenpairs(matrix: Float64Array): { value: number; vector: Float64Array }[] {
  const size = Math.sqrt(matrix.length);
  const { values, vectors } = symmetricEigen(combine([0.5, 0.5], [matrix, transpose(matrix, size)]));
  return rowsOf(vectors, size).map((vector, i) => ({ value: values[i], vector }));
}
