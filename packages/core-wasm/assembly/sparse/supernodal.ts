/**
 * The Cholesky factor RᵀR = A + I of a sparse matrix, panel by panel on the dense kernels; I leaves out the border.
 * A panel is [T U], a triangle and the rectangle of its later columns.
 */
import { backSubstitute, inverseFromFactor, invertFactor, logDeterminant, solveTransposed } from "../linalg/cholesky";
import { Matrix } from "../linalg/matrix";
import { addCrossProduct, addProduct, product, UPPER_RESULT } from "../linalg/products";
import { addTriangleExcess, factorizeShifted, setComplement } from "../linalg/shifted";
import { Vector } from "../linalg/vector";
import { addScaled, pick, scatterAdd } from "../linalg/vector-math";
import { stepped } from "../memory/host";
import { Overlap, Panel, Panels } from "./panels";

/** Panels with more columns than this can add up to seconds. */
const SLOW_COLUMNS = 1000;

export class SupernodalFactor {
  /** A, until `factorize` makes it R. */
  values: Vector;
  /** Rᵢᵢ² − 1 */
  private excess: Vector;

  constructor(private panels: Panels) {
    this.values = Vector.zeros(panels.length);
    this.excess = Vector.uninitialized(panels.inner);
  }

  /** Each panel loses UᵀU for every earlier one that overlaps it, and is then factorised. False unless positive definite. */
  factorize(): bool {
    const mark = Arena.mark();
    for (let p = 0; p < this.panels.list.length; p++) {
      const panel = this.panels.list[p];
      const rows = panel.within(this.values);
      if (panel.columns.length > SLOW_COLUMNS) stepped();
      this.panels.open(panel);
      for (let o = 0; o < panel.overlaps.length; o++) this.subtractOverlap(rows, panel.overlaps[o]);
      if (!factorizeShifted(rows, this.excessOf(panel))) return false;
      Arena.release(mark);
    }
    return true;
  }

  /** log|RᵀR| without the border. */
  logDeterminant(): f64 {
    let total = 0.0;
    for (let p = 0; p < this.panels.list.length - 1; p++)
      total += logDeterminant(this.panels.list[p].within(this.values));
    return total;
  }

  /** Overwrites B with R⁻ᵀB. Here and below, R is the leading square that fits, which takes in all but the border. */
  solveTransposed(b: Matrix): void {
    const mark = Arena.mark();
    for (let p = 0; p < this.panels.list.length; p++) {
      const panel = this.panels.list[p];
      const own = b.block(panel.first, 0, min(panel.rows, b.rows - panel.first), b.columns);
      solveTransposed(panel.within(this.values), own);
      this.addToLaterRows(b, panel, own, -1);
      Arena.release(mark);
    }
  }

  /** Overwrites b with R⁻¹b. */
  solve(b: Vector): void {
    const mark = Arena.mark();
    for (let p = this.panels.list.length - 1; p >= 0; p--) {
      const panel = this.panels.list[p];
      const own = b.slice(panel.first, min(panel.rows, b.length - panel.first));
      const u = this.rectangle(panel, this.values, b.length);
      const later = pick(Vector.uninitialized(u.columns), b, panel.columns.slice(panel.rows, u.columns));
      addProduct(Matrix.over(own, own.length, 1), u, Matrix.over(later, later.length, 1), -1);
      backSubstitute(panel.within(this.values), own);
      Arena.release(mark);
    }
  }

  /** out += (R − I)ᵀB, without the border. */
  addExcessProduct(out: Matrix, b: Matrix): void {
    const mark = Arena.mark();
    for (let p = 0; p < this.panels.list.length - 1; p++) {
      const panel = this.panels.list[p];
      const own = b.block(panel.first, 0, panel.rows, b.columns);
      const triangle = panel.within(this.values);
      addTriangleExcess(out.block(panel.first, 0, panel.rows, b.columns), triangle, this.excessOf(panel), own);
      this.addToLaterRows(out, panel, own, 1);
      Arena.release(mark);
    }
  }

  /**
   * The elements of C = (RᵀR)⁻¹ in R's pattern, as a new vector of panels, and each 1 − Cᵢᵢ. By Takahashi's recurrence,
   * which is RC = R⁻ᵀ read from the last panel up: with P = UC over a panel's later columns, its rows of C are
   * T⁻¹(I + PUᵀ)T⁻ᵀ and then −T⁻¹P. Each finished panel adds its share to the P of those that overlap it.
   */
  invert(size: i32, complement: Vector): Vector {
    const inverse = Vector.zeros(this.panels.length);
    const mark = Arena.mark();
    for (let p = this.panels.list.length - 1; p >= 0; p--) {
      const panel = this.panels.list[p];
      const rows = min(panel.rows, size - panel.first);
      if (rows === 0) continue;
      const excess = this.excessOf(panel);
      const ownComplement = complement.slice(panel.first, excess.length);
      const inverted = invertFactor(panel.within(this.values).block(0, 0, rows, rows));
      const own = inverseFromFactor(panel.within(inverse).block(0, 0, rows, rows), inverted);
      setComplement(ownComplement, excess, inverted);
      const across = this.rectangle(panel, inverse, size);
      if (across.columns) {
        const sums = across.clone();
        addCrossProduct(across.clear(), inverted, sums, -1);
        const lost = product(product(across, this.rectangle(panel, this.values, size).transposed()), inverted);
        for (let j = 0; j < rows; j++) addScaled(own.column(j), -1, lost.column(j));
        addScaled(ownComplement, 1, lost.diagonal());
      }
      if (panel.columns.length > SLOW_COLUMNS) stepped();
      this.panels.open(panel);
      for (let o = 0; o < panel.overlaps.length; o++) this.addShare(inverse, size, panel, panel.overlaps[o]);
      Arena.release(mark);
    }
    return inverse;
  }

  private subtractOverlap(target: Matrix, overlap: Overlap): void {
    const mark = Arena.mark();
    const source = overlap.panel.within(this.values);
    const rows = overlap.to - overlap.from;
    const right = source.block(0, overlap.from, source.rows, source.columns - overlap.from);
    const whole = right.columns === target.columns;
    const update = whole ? target : Matrix.zeros(rows, right.columns);
    addCrossProduct(update, right.block(0, 0, source.rows, rows), right, -1, UPPER_RESULT);
    if (!whole) {
      const places = this.panels.placesOf(overlap, right.columns);
      for (let j = 0; j < places.length; j++) {
        const column = places[j];
        for (let i = 0, end = min(rows, j + 1); i < end; i++) target.add(places[i], column, update.at(i, j));
      }
    }
    Arena.release(mark);
  }

  /** Adds to an earlier panel's P the terms in the open panel's rows of C, and in their mirror image. */
  private addShare(inverse: Vector, size: i32, panel: Panel, overlap: Overlap): void {
    const mark = Arena.mark();
    const from = overlap.from;
    const height = overlap.panel.rows;
    const columns = this.panels.usedColumns(overlap.panel, size) - from;
    const rows = min(overlap.to - from, columns);
    const source = panel.within(inverse);
    const places = this.panels.placesOf(overlap, columns);
    const strip = Matrix.uninitialized(rows, columns);
    const mirrored = Matrix.uninitialized(columns, rows);
    for (let j = 0; j < columns; j++) {
      for (let i = 0, column = places[j]; i < rows; i++) {
        const value = source.at(places[i], column);
        strip.set(i, j, value);
        mirrored.set(j, i, value);
      }
    }
    const u = overlap.panel.within(this.values);
    const sums = overlap.panel.within(inverse);
    addProduct(sums.block(0, from, height, columns), u.block(0, from, height, rows), strip);
    const after = u.block(0, from + rows, height, columns - rows);
    addProduct(sums.block(0, from, height, rows), after, mirrored.block(rows, 0, after.columns, rows));
    Arena.release(mark);
  }

  /** Adds scale · UᵀB to the rows of `out` that are the panel's later columns. */
  private addToLaterRows(out: Matrix, panel: Panel, b: Matrix, scale: f64): void {
    const u = this.rectangle(panel, this.values, out.rows);
    const products = Matrix.zeros(u.columns, b.columns);
    addCrossProduct(products, u, b, scale);
    const later = panel.columns.slice(panel.rows, u.columns);
    for (let j = 0; j < b.columns; j++) scatterAdd(products.column(j), later, out.column(j));
  }

  /** A panel's later columns within the leading square of `size`. */
  private rectangle(panel: Panel, values: Vector, size: i32): Matrix {
    const columns = max(0, this.panels.usedColumns(panel, size) - panel.rows);
    return panel.within(values).block(0, panel.rows, panel.rows, columns);
  }

  private excessOf(panel: Panel): Vector {
    return this.excess.slice(panel.first, panel.first < this.excess.length ? panel.rows : 0);
  }
}
