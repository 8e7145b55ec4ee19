/** The operations on a design's fixed columns. Each gives a new design, and shares the arrays that it leaves alone. */
import { addColumns, type BlockMatrix, type ColumnBlock } from "@ockham/core-wasm";
import type { Design } from "./design.ts";
import { printFormula, requireTerm } from "./formula.ts";

/** Xb, for a weight b on each of the design's columns. */
export function combineColumns({ fixed, n }: Design, weights: Float64Array): Float64Array {
  return addColumns(new Float64Array(n), fixed.blocks, weights);
}

/** Each column's sum of squares. */
export function columnSquares({ fixed, n }: Design): Float64Array {
  const squares = new Float64Array(fixed.names.length);
  for (const { values, column } of fixed.blocks) {
    for (let row = 0; row < n; row++) {
      const place = typeof column === "number" ? column : column[row];
      if (place >= 0) squares[place] += values ? values[row] ** 2 : 1;
    }
  }
  return squares;
}

/** A block matrix as full columns, where null stands for 1 in every row. A covariate is not copied. */
export function fullColumns({ names, blocks }: BlockMatrix, n: number): (Float64Array | null)[] {
  const columns = new Array<Float64Array | null>(names.length);
  for (const { values, column } of blocks) if (typeof column === "number") columns[column] = values;
  for (let place = 0; place < names.length; place++)
    if (columns[place] === undefined) columns[place] = new Float64Array(n);
  for (const { values, column } of blocks) {
    if (typeof column === "number") continue;
    for (let row = 0; row < n; row++) {
      if (column[row] >= 0) (columns[column[row]] as Float64Array)[row] = values === null ? 1 : values[row];
    }
  }
  return columns;
}

/** Each of a matrix's columns' place among `kept`, or −1. */
export function placesAmong({ names }: BlockMatrix, kept: readonly number[]): Int32Array {
  const places = new Int32Array(names.length).fill(-1);
  for (const [place, column] of kept.entries()) places[column] = place;
  return places;
}

/** The blocks with each column moved to its new place. A block goes when all its columns have the place −1. */
function moved(blocks: ColumnBlock[], places: Int32Array): ColumnBlock[] {
  const firstMoved = places.findIndex((place, column) => place !== column);
  if (firstMoved < 0) return blocks;
  return blocks.flatMap((block): ColumnBlock[] => {
    const { values, column } = block;
    if (typeof column === "number") return places[column] < 0 ? [] : [{ values, column: places[column] }];
    if (column.every((own) => own < firstMoved)) return [block];
    const to = column.map((own) => (own < 0 ? -1 : places[own]));
    return to.some((place) => place >= 0) ? [{ values, column: to }] : [];
  });
}

/** Some of a matrix's columns, given in rising order. */
export function takeColumns(matrix: BlockMatrix, kept: readonly number[]): BlockMatrix {
  return { names: kept.map((column) => matrix.names[column]), blocks: moved(matrix.blocks, placesAmong(matrix, kept)) };
}

/** [left right] as one matrix. */
export function sideBySide(left: BlockMatrix, right: BlockMatrix): BlockMatrix {
  const places = Int32Array.from(right.names, (_, column) => left.names.length + column);
  return { names: left.names.concat(right.names), blocks: left.blocks.concat(moved(right.blocks, places)) };
}

/** The design with more fixed columns at the end, where null stands for a constant. Its terms do not describe them. */
export function withColumns(design: Design, added: (Float64Array | null)[]): Design {
  const names = added.map((_, column) => `(added ${column + 1})`);
  const blocks = added.map((values, column) => ({ values, column }));
  return { ...design, fixed: sideBySide(design.fixed, { names, blocks }) };
}

/** The design with only some of its fixed columns, for an auxiliary fit. Its terms no longer describe them. */
export function withOnlyColumns(design: Design, kept: readonly number[]): Design {
  return { ...design, fixed: takeColumns(design.fixed, kept) };
}

/** The design with only the fixed terms at some places, in rising order. They keep their coding. */
export function withOnlyTerms(design: Design, places: readonly number[], intercept = design.intercept): Design {
  const kept = intercept ? [0] : [];
  const terms = places.map((place) => {
    const term = design.terms[place];
    const start = kept.length;
    for (let column = 0; column < term.count; column++) kept.push(term.start + column);
    return { ...term, start };
  });
  const parsed = { ...design.parsed, intercept, terms: places.map((place) => design.parsed.terms[place]) };
  parsed.text = printFormula(parsed);
  return { ...withOnlyColumns(design, kept), formula: parsed.text, parsed, intercept, terms };
}

/** The design without a term, or without `(Intercept)`, and the columns of `design.fixed` that went. */
export function withoutTerm(design: Design, wanted: string): { design: Design; columns: number[] } {
  const constant = wanted === "(Intercept)" && design.intercept;
  const gone = constant ? -1 : design.parsed.terms.indexOf(requireTerm(design.parsed, wanted));
  const { start, count } = constant ? { start: 0, count: 1 } : design.terms[gone];
  const others = [...design.terms.keys()].filter((place) => place !== gone);
  return {
    design: withOnlyTerms(design, others, design.intercept && !constant),
    columns: Array.from({ length: count }, (_, column) => start + column),
  };
}
