/** Checks that trap in the build that the tests run, and leave no trace in the shipped one. */
export class Bounds {
  /** 0 ≤ index < length */
  @inline static index(index: i32, length: i32): void {
    if (!ASC_NO_ASSERT) assert(<u32>index < <u32>length);
  }

  /** The `count` places from `start` lie within `length`. */
  @inline static range(start: i32, count: i32, length: i32): void {
    if (!ASC_NO_ASSERT) assert((start | count) >= 0 && start + count <= length);
  }
}
