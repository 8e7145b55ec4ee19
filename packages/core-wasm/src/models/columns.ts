/** Passes over whole columns. A JavaScript loop would be as quick once warm, but a command ends before it is. */
import { withModels } from "../binaries/models.ts";
import type { ColumnBlock } from "../matrices.ts";
import { Upload } from "./upload.ts";

/** A piece of this many values is still in cache when the kernel reads it. */
const PIECE = 8192;

/** Up to this many values, a loop is done before a call to the kernel is. */
const SHORT = 512;

export function allFinite(values: Float64Array): boolean {
  if (values.length <= SHORT) {
    for (let row = 0; row < values.length; row++) if (!Number.isFinite(values[row])) return false;
    return true;
  }
  return withModels((heap) => {
    for (let start = 0; start < values.length; start += PIECE) {
      if (!heap.briefly(() => heap.exports.isAllFinite(heap.vector(values.subarray(start, start + PIECE)))))
        return false;
    }
    return true;
  });
}

/** Numbers the distinct values in order of first appearance, with −1 for NaN, and returns the first row of each. */
export function numberValues(values: Float64Array, codes: Int32Array): number[] {
  return withModels((heap) => {
    const { exports } = heap;
    const size = Math.min(PIECE, values.length);
    const [room, roomForCodes, numbering] = [
      exports.newVector(size),
      exports.newIndices(size),
      exports.newNumbering(values.length),
    ];
    for (let top = 0; top < values.length; top += PIECE) {
      const rows = Math.min(PIECE, values.length - top);
      heap.viewVector(room).set(values.subarray(top, top + rows));
      exports.numberPiece(numbering, room, top, rows, roomForCodes);
      codes.set(heap.viewIndices(roomForCodes).subarray(0, rows), top);
    }
    const found = heap.viewIndices(exports.firstRowsOf(numbering));
    const firstRows: number[] = new Array(found.length);
    for (let code = 0; code < found.length; code++) firstRows[code] = found[code];
    return firstRows;
  });
}

/** The least and the greatest value that is not missing. */
export function extremes(values: Float64Array): number[] {
  return withModels((heap) => [...heap.viewVector(heap.exports.extremesOf(heap.vector(values)))]);
}

/** With the divisor n − 1. */
export function standardDeviation(values: Float64Array): number {
  const squares = withModels((heap) => heap.exports.squaresAboutMean(heap.vector(values)));
  return Math.sqrt(squares / (values.length - 1));
}

/** Adds Xb to `sums`, for one coefficient a column. */
export function addColumns(sums: Float64Array, blocks: ColumnBlock[], coefficients: ArrayLike<number>): Float64Array {
  return withModels((heap) => {
    const [out, b] = [heap.vector(sums), heap.vector(coefficients)];
    for (const block of blocks) {
      heap.briefly(() =>
        heap.exports.addMatrixTimes(new Upload(heap).blocks([block], sums.length, coefficients.length), out, b),
      );
    }
    sums.set(heap.viewVector(out));
    return sums;
  });
}

/** XᵀX for some full columns, where null stands for ones. */
export function crossProducts(columns: (Float64Array | null)[], rows: number): Float64Array {
  const blocks = columns.map((values, column) => ({ values, column }));
  return blockProducts(blocks, rows, columns.length);
}

/** XᵀX for a matrix of blocks. */
export function blockProducts(blocks: ColumnBlock[], rows: number, columns: number): Float64Array {
  return withModels((heap) => heap.readVector(heap.exports.matrixGram(new Upload(heap).blocks(blocks, rows, columns))));
}
