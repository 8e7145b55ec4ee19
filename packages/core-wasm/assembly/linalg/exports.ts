/** Dense linear algebra and block matrices, for the loader. A dense matrix crosses as a vector of its columns. */
import { Basis } from "./basis";
import { BlockMatrix } from "./block-matrix";
import { cholesky, invertCholesky, logDeterminant, solveCholesky } from "./cholesky";
import { symmetricEigen } from "./eigen";
import { Matrix } from "./matrix";
import { Numbering } from "./numbering";
import { product } from "./products";
import { Indices, Vector } from "./vector";
import { addScaled, dot, scale, sum } from "./vector-math";

export function denseProduct(a: Vector, b: Vector, rows: i32, depth: i32, columns: i32): Vector {
  return product(Matrix.over(a, rows, depth), Matrix.over(b, depth, columns)).elements();
}

/** In place, with zeros below the diagonal. */
export function denseCholesky(a: Vector, size: i32): bool {
  const factor = Matrix.over(a, size, size);
  if (!cholesky(factor)) return false;
  for (let j = 0; j < size; j++) factor.block(j + 1, j, size - j - 1, 1).clear();
  return true;
}

/** In place, for each column of `b`. */
export function denseSolve(factor: Vector, size: i32, b: Vector): void {
  for (let at = 0; at < b.length; at += size) solveCholesky(Matrix.over(factor, size, size), b.slice(at, size));
}

export function denseInverse(factor: Vector, size: i32): Vector {
  return invertCholesky(Matrix.over(factor, size, size)).elements();
}

/** Returns the eigenvalues, and overwrites `a` with the eigenvectors. */
export function denseEigen(a: Vector, size: i32): Vector {
  const vectors = Matrix.identity(size);
  const values = symmetricEigen(Matrix.over(a, size, size), vectors);
  a.copyFrom(vectors.elements());
  return values;
}

export function newOnes(length: i32): Vector {
  return Vector.uninitialized(length).fill(1);
}

export function newBlockMatrix(rows: i32, columns: i32): BlockMatrix {
  return new BlockMatrix(rows, columns);
}

export function addColumn(matrix: BlockMatrix, values: Vector | null, column: i32): void {
  matrix.addColumn(values, column);
}

export function addBlock(matrix: BlockMatrix, values: Vector | null, codes: Indices): void {
  matrix.addBlock(values, codes);
}

export function newBasis(matrix: BlockMatrix, weights: Vector | null): Basis {
  return new Basis(matrix, weights);
}

export function basisPlaces(basis: Basis): Indices {
  return basis.places;
}

export function basisLogDeterminant(basis: Basis): f64 {
  return logDeterminant(basis.factor);
}

/** T, with β = Tγ for the coefficients γ of the basis. */
export function basisTransform(basis: Basis): Vector {
  return basis.toOriginal(Matrix.identity(basis.matrix.columns)).elements();
}

/** Tγ, in place. */
export function originalCoefficients(basis: Basis, coefficients: Vector): Vector {
  return basis.toOriginal(Matrix.over(coefficients, coefficients.length, 1)).elements();
}

/** TCTᵀ for a symmetric C, which is destroyed. */
export function originalCovariance(basis: Basis, covariance: Vector): Vector {
  const size = basis.matrix.columns;
  return basis.toOriginal(basis.toOriginal(Matrix.over(covariance, size, size)).transposed()).elements();
}

export function addMatrixTimes(matrix: BlockMatrix, out: Vector, coefficients: Vector): void {
  matrix.addTimes(out, 1, coefficients);
}

export function matrixGram(matrix: BlockMatrix): Vector {
  return matrix.gram(Matrix.uninitialized(matrix.columns, matrix.columns), null).elements();
}

/** Destroys `x`. A sum is finite only if its terms are; should it overflow, zero times each term settles the matter. */
export function isAllFinite(x: Vector): bool {
  if (isFinite(dot(x, x))) return true;
  scale(x, 0);
  return sum(x) === 0;
}

/** Destroys `x`. The mean comes off twice, so that a large constant costs no digits. */
export function squaresAboutMean(x: Vector): f64 {
  const ones = Vector.uninitialized(x.length).fill(1);
  for (let pass = 0; pass < 2; pass++) addScaled(x, -sum(x) / <f64>x.length, ones);
  return dot(x, x);
}

/** The least and the greatest value, passing over NaN. */
export function extremesOf(x: Vector): Vector {
  let least = f64x2.splat(Infinity);
  let most = f64x2.neg(least);
  for (let i = 0; i < x.length; i++) {
    least = f64x2.pmin(least, f64x2.splat(x[i]));
    most = f64x2.pmax(most, f64x2.splat(x[i]));
  }
  const both = Vector.uninitialized(2);
  both.setPair(0, v128.shuffle<f64>(least, most, 0, 2));
  return both;
}

export function newNumbering(rows: i32): Numbering {
  return new Numbering(rows);
}

export function numberPiece(numbering: Numbering, room: Vector, top: i32, rows: i32, codes: Indices): void {
  numbering.read(room.slice(0, rows), top, codes);
}

export function firstRowsOf(numbering: Numbering): Indices {
  return numbering.firstRows.slice(0, numbering.count);
}
