/**
 * Many small matrices of one shape, one for each lane. An element's lanes are adjacent, so an operation on the stack
 * is a few SIMD loops over the lanes, whatever the matrices' size. The number of lanes is even.
 */
import { Bounds } from "./bounds";
import { Matrix } from "./matrix";
import { Vector } from "./vector";

@unmanaged
export class Stack {
  constructor(
    public data: usize,
    public rows: i32,
    public columns: i32,
    public lanes: i32,
    /** Bytes from one row to the next, and from one column to the next. */
    public rowStep: usize,
    public columnStep: usize,
  ) {}

  static uninitialized(rows: i32, columns: i32, lanes: i32): Stack {
    const rowStep = (<usize>lanes) << 3;
    const columnStep = rowStep * <usize>rows;
    return new Stack(Arena.allocate(<u64>columnStep * <u64>columns), rows, columns, lanes, rowStep, columnStep);
  }

  static zeros(rows: i32, columns: i32, lanes: i32): Stack {
    return Stack.uninitialized(rows, columns, lanes).clear();
  }

  /** A view of a matrix whose rows are `rows` runs of `lanes`. */
  static over(matrix: Matrix, rows: i32, lanes: i32): Stack {
    return new Stack(matrix.data, rows, matrix.columns, lanes, (<usize>lanes) << 3, (<usize>matrix.stride) << 3);
  }

  @inline address(row: i32, column: i32): usize {
    return this.data + <usize>row * this.rowStep + <usize>column * this.columnStep;
  }

  /** One element, in every lane. */
  @inline element(row: i32, column: i32): Vector {
    if (!ASC_NO_ASSERT) Bounds.element(row, column, this.rows, this.columns);
    return new Vector(this.address(row, column), this.lanes);
  }

  @inline block(row: i32, column: i32, rows: i32, columns: i32): Stack {
    if (!ASC_NO_ASSERT) Bounds.range(row, rows, this.rows);
    if (!ASC_NO_ASSERT) Bounds.range(column, columns, this.columns);
    return new Stack(this.address(row, column), rows, columns, this.lanes, this.rowStep, this.columnStep);
  }

  @inline columnRange(column: i32, columns: i32): Stack {
    return this.block(0, column, this.rows, columns);
  }

  /** A view of `count` columns from `first`, each `step` after the last. */
  @inline everyColumn(first: i32, step: i32, count: i32): Stack {
    return new Stack(this.address(0, first), this.rows, count, this.lanes, this.rowStep, this.columnStep * <usize>step);
  }

  /** A view with a row for each lane and a column for each element, for one column or for whole adjacent ones. */
  @inline wide(): Matrix {
    return new Matrix(this.data, this.lanes, this.rows * this.columns, <i32>(this.rowStep >> 3));
  }

  /** A view. */
  @inline transposed(): Stack {
    return new Stack(this.data, this.columns, this.rows, this.lanes, this.columnStep, this.rowStep);
  }

  /** The lanes' matrices one under another, in some order of rows, so that AᵀB sums over the lanes. Not for a transposed view. */
  @inline tall(): Matrix {
    return new Matrix(this.data, this.rows * this.lanes, this.columns, <i32>(this.columnStep >> 3));
  }

  /** Not for a transposed view. */
  clear(): Stack {
    this.tall().clear();
    return this;
  }

  copyFrom(source: Stack): Stack {
    const bytes = (<usize>this.lanes) << 3;
    for (let j = 0; j < this.columns; j++) {
      for (let i = 0; i < this.rows; i++) {
        const to = this.address(i, j);
        const from = source.address(i, j);
        for (let at: usize = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at));
      }
    }
    return this;
  }

  clone(): Stack {
    return Stack.uninitialized(this.rows, this.columns, this.lanes).copyFrom(this);
  }
}
