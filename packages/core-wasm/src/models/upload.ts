/** Copies model matrices into the kernel. An array that several parts share is copied once. */
import { CORRELATION_KIND_NAMES, type Exports } from "../../build/models.bindings.ts";
import type { Heap, Pointer } from "../kernel.ts";
import type { BlockMatrix, ColumnBlock, RandomColumns } from "../matrices.ts";

type MatrixExport = "newOnes" | "newBlockMatrix" | "addColumn" | "addBlock";
type TermExport = "newTerms" | "addTerm" | "addTermColumn";
type StructureExport = "newStructure" | "rootWork" | "crossedColumns" | "mostFactorElements" | "collinearTerm";
type FamilyExport = "newFamilySpecification" | "addZeroPart";

/** Either binary, by the exports that take a model. Only the fitter's takes structured terms and residual parts. */
export type InputHeap = Heap<
  Pick<Exports, MatrixExport | TermExport | StructureExport | FamilyExport> &
    Partial<Pick<Exports, "setTermStructure" | "newResidualPart">>
>;

export class Upload {
  private readonly copies = new Map<Float64Array | Int32Array | number, Pointer>();

  constructor(private readonly heap: InputHeap) {}

  /** A `Vector` or an `Indices`, which the kernel must not write to; a null pointer for null. */
  array(values: Float64Array | Int32Array | null): Pointer {
    if (!values) return 0;
    let copy = this.copies.get(values);
    if (copy === undefined) {
      copy = values instanceof Int32Array ? this.heap.indices(values) : this.heap.vector(values);
      this.copies.set(values, copy);
    }
    return copy;
  }

  /** The same for a column, where null stands for ones. All intercepts are then one vector, whose sums are taken once. */
  private column(values: Float64Array | null, rows: number): Pointer {
    if (values) return this.array(values);
    const ones = this.copies.get(rows) ?? this.heap.exports.newOnes(rows);
    this.copies.set(rows, ones);
    return ones;
  }

  matrix({ names, blocks }: BlockMatrix, rows: number): Pointer {
    return this.blocks(blocks, rows, names.length);
  }

  blocks(blocks: ColumnBlock[], rows: number, columns: number): Pointer {
    const { exports } = this.heap;
    const matrix = exports.newBlockMatrix(rows, columns);
    for (const { values, column } of blocks) {
      if (typeof column === "number") exports.addColumn(matrix, this.column(values, rows), column);
      else exports.addBlock(matrix, this.array(values), this.array(column));
    }
    return matrix;
  }

  terms(random: RandomColumns[]): Pointer {
    const { exports } = this.heap;
    const terms = exports.newTerms();
    for (const { group, columns, correlated, structure } of random) {
      exports.addTerm(terms, this.array(group.codes), group.count, correlated);
      for (const column of columns) exports.addTermColumn(terms, this.column(column, group.codes.length));
      if (!structure) continue;
      if (!exports.setTermStructure) throw new Error("This binary takes no structured terms.");
      const kind = CORRELATION_KIND_NAMES.indexOf(structure.kind);
      exports.setTermStructure(terms, kind, structure.homogeneous, this.array(structure.order));
    }
    return terms;
  }
}
