/**
 * Checks that trap in the build that the tests run. Call them under `if (!ASC_NO_ASSERT)`, or the shipped build still
 * loads their arguments.
 */
export class Bounds {
  /** 0 ≤ index < length */
  @inline static index(index: i32, length: i32): void {
    assert(<u32>index < <u32>length);
  }

  @inline static element(row: i32, column: i32, rows: i32, columns: i32): void {
    assert(<u32>row < <u32>rows && <u32>column < <u32>columns);
  }

  /** The `count` places from `start` lie within `length`. */
  @inline static range(start: i32, count: i32, length: i32): void {
    assert((start | count) >= 0 && start + count <= length);
  }
}
