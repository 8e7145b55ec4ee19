/**
 * The Cholesky factor of A + I, and its differences from the identity. Where A is tiny, subtracting I afterwards would
 * leave no digits, so each pivot's excess Rᵢᵢ² − 1 is kept apart.
 */
import { cholesky } from "./cholesky";
import { Matrix } from "./matrix";
import { Vector } from "./vector";
import { dot } from "./vector-math";

/** Adds 1 to as many diagonal elements as `excess` is long, and overwrites the first rows of A, as given, with those of R. */
export function factorizeShifted(rows: Matrix, excess: Vector): bool {
  for (let i = 0; i < excess.length; i++) {
    excess[i] = rows.at(i, i);
    rows.add(i, i, 1);
  }
  if (!cholesky(rows)) return false;
  for (let i = 0; i < excess.length; i++) {
    const above = rows.column(i).slice(0, i);
    excess[i] -= dot(above, above);
  }
  return true;
}

/** out += (R − I)ᵀB for a triangle R, with Rᵢᵢ − 1 = (Rᵢᵢ² − 1)/(Rᵢᵢ + 1). */
export function addTriangleExcess(out: Matrix, r: Matrix, excess: Vector, b: Matrix): void {
  const mark = Arena.mark();
  for (let i = 0; i < excess.length; i++) {
    const above = r.column(i).slice(0, i);
    const diagonal = excess[i] / (r.at(i, i) + 1);
    for (let j = 0; j < b.columns; j++) out.add(i, j, diagonal * b.at(i, j) + dot(above, b.column(j)));
    Arena.release(mark);
  }
}

/** Sets each 1 − (RᵀR)⁻¹ᵢᵢ = (Rᵢᵢ² − 1)/Rᵢᵢ² − Σ_{k>i} (R⁻ᵀ)ₖᵢ², given R⁻ᵀ. */
export function setComplement(complement: Vector, excess: Vector, inverted: Matrix): void {
  for (let i = 0; i < excess.length; i++) {
    const below = inverted.column(i).slice(i + 1, inverted.rows - i - 1);
    complement[i] = excess[i] / (1 + excess[i]) - dot(below, below);
  }
}
