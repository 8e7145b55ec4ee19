/** Whether one model's fixed columns lie in the span of another's. */

import { type BlockMatrix, type ColumnBlock, columnSpan } from "@ockham/core-wasm";
import { sideBySide } from "../formula/columns.ts";
import type { CodedTerm, Design } from "../formula/design.ts";
import { matrixOnRows } from "../formula/rows.ts";

/** Rows beyond the number of columns in the sample that screens for spans that differ. */
const SPARE_ROWS = 100;

/** Whether two arrays hold the same numbers, or are both absent. */
export function sameValues(a: ArrayLike<number> | null, b: ArrayLike<number> | null): boolean {
  if (a === b) return true;
  if (a === null || b === null || a.length !== b.length) return false;
  for (let row = 0; row < a.length; row++) if (a[row] !== b[row]) return false;
  return true;
}

/** Whether two matrices hold the same numbers in the same blocks. */
export function sameMatrix(a: BlockMatrix, b: BlockMatrix): boolean {
  const columnsOf = ({ column }: ColumnBlock) => (typeof column === "number" ? [column] : column);
  const same = (block: ColumnBlock, place: number) =>
    sameValues(block.values, b.blocks[place].values) && sameValues(columnsOf(block), columnsOf(b.blocks[place]));
  return a.blocks.length === b.blocks.length && a.blocks.every(same);
}

function codingKey({ variables }: CodedTerm): string {
  return variables
    .map(({ text, contrasts }) => `${text} ${contrasts}`)
    .sort()
    .join(":");
}

/**
 * The columns that `larger` adds, where it has every one of `smaller`'s own; else null. Designs that were built
 * together have the same numbers for a term that they code alike, so this needs no pass over the rows.
 */
export function addedColumns(smaller: Design, larger: Design): number[] | null {
  if (smaller.learned !== larger.learned || (smaller.intercept && !larger.intercept)) return null;
  const wanted = new Set(smaller.terms.map(codingKey));
  const added = larger.intercept && !smaller.intercept ? [0] : [];
  for (const term of larger.terms) {
    if (wanted.delete(codingKey(term))) continue;
    for (let column = 0; column < term.count; column++) added.push(term.start + column);
  }
  return wanted.size === 0 ? added : null;
}

/** A column that is outside the span on some of the rows is outside it on all, so a small sample refutes most pairs. */
function spans(outer: BlockMatrix, inner: BlockMatrix, n: number): boolean {
  const size = outer.names.length + inner.names.length + SPARE_ROWS;
  if (n > 4 * size) {
    const sample = Int32Array.from({ length: size }, (_, place) => ((place + 0.5) * n) / size);
    if (!spans(matrixOnRows(outer, sample), matrixOnRows(inner, sample), size)) return false;
  }
  return columnSpan(sideBySide(outer, inner), n).independent.every((column) => column < outer.names.length);
}

/** Whether `smaller`'s fixed columns lie in the span of `larger`'s. */
export function columnsWithin(smaller: Design, larger: Design): boolean {
  return addedColumns(smaller, larger) !== null || spans(larger.fixed, smaller.fixed, larger.n);
}

/** Whether `larger` can give every linear predictor that `smaller` can. So log(t) contains offset(log(t)). */
export function meansWithin(smaller: Design, larger: Design): boolean {
  if (!columnsWithin(smaller, larger)) return false;
  if (sameValues(smaller.offset, larger.offset)) return true;
  const values = Float64Array.from(
    larger.outcome,
    (_, row) => (smaller.offset?.[row] ?? 0) - (larger.offset?.[row] ?? 0),
  );
  return spans(larger.fixed, { names: ["offset"], blocks: [{ values, column: 0 }] }, larger.n);
}
