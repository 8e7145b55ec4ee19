/**
 * The part of H = ACAᵀ that lies within blocks, C being the inverse of the penalised normal equations. It is held as
 * Σₛ leftₛ·rightₛᵀ, where the right vectors are the system's arrays of values and the left ones the same arrays of AC.
 */
import { invertCholesky } from "../linalg/cholesky";
import { Matrix } from "../linalg/matrix";
import { Stack } from "../linalg/stack";
import { Indices, Vector } from "../linalg/vector";
import { addScaled } from "../linalg/vector-math";
import { Batch } from "../mixed/batch";
import { InverseReader } from "../mixed/sweep";
import { addByCluster, WhitenedSystem } from "./whitened-system";

export class Hat extends InverseReader {
  left: Vector[] = [];
  right: Vector[] = [];
  /** For each array of the root that C covers: its codes, or null and the one column of a full array. */
  private codes: Array<Indices | null> = [];
  private fullColumns: i32[] = [];
  private nested: i32;
  /** For each column of the root, its place in the inverse at hand. */
  private places: Indices;

  /** C covers the fixed effects under REML only. With random effects, a sweep must then be run with this reader. */
  constructor(whitened: WhitenedSystem, reml: bool) {
    super();
    const system = whitened.system;
    const root = system.root;
    const nested = system.nestedColumns.length;
    const full = root.matrix.full.length;
    this.nested = nested;
    this.places = Indices.uninitialized(root.size);
    for (let s = 0; s < whitened.columns.length; s++) {
      const k = s - nested;
      const codes: Indices | null = k >= full ? root.matrix.coded[k - full].codes : null;
      if (k >= 0 && !reml && (!codes || codes[0] >= root.random)) continue;
      this.right.push(whitened.columns[s]);
      this.left.push(Vector.zeros(whitened.blocks.rows));
      if (k < 0) continue;
      this.codes.push(codes);
      this.fullColumns.push(codes ? -1 : root.matrix.full[k].column);
    }
    if (nested === 0 && reml) {
      for (let j = 0; j < root.fixed; j++) this.places[j] = j;
      this.addAmongRoot(0, whitened.blocks.rows, invertCholesky(system.fixedFactor));
    }
  }

  readLeaf(batch: Batch, inverse: Stack, linkInverse: Matrix): void {
    const nested = this.nested;
    const starts = batch.stage.rowStarts.slice(batch.first, batch.count + 1);
    for (let link = 0; link < batch.links.length; link++) this.places[batch.links[link]] = link;
    this.addAmongRoot(starts[0], starts[batch.count], linkInverse);
    for (let j = 0; j < nested; j++) {
      for (let s = 0; s < this.left.length; s++) {
        const codes: Indices | null = s >= nested ? this.codes[s - nested] : null;
        if (!codes) {
          const entries = inverse.element(j, s < nested ? s : nested + this.places[this.fullColumns[s - nested]]);
          addByCluster(this.left[j], this.right[s], entries, starts);
          if (s >= nested) addByCluster(this.left[s], this.right[j], entries, starts);
          continue;
        }
        const lanes = inverse.block(j, 0, 1, inverse.columns).tall();
        for (let lane = 0, i = starts[0]; lane < batch.count; lane++) {
          for (const end = starts[lane + 1]; i < end; i++) {
            const entry = lanes.at(lane, nested + this.places[codes[i]]);
            this.left[j][i] += entry * this.right[s][i];
            this.left[s][i] += entry * this.right[j][i];
          }
        }
      }
    }
  }

  private addAmongRoot(top: i32, end: i32, inverse: Matrix): void {
    const places = this.places;
    for (let k = 0; k < this.codes.length; k++) {
      const out = this.left[this.nested + k];
      const rows = this.codes[k];
      const row = this.fullColumns[k];
      for (let l = 0; l < this.codes.length; l++) {
        const values = this.right[this.nested + l];
        const columns = this.codes[l];
        const column = this.fullColumns[l];
        if (!rows && !columns) {
          addScaled(out.slice(top, end - top), inverse.at(places[row], places[column]), values.slice(top, end - top));
          continue;
        }
        for (let i = top; i < end; i++)
          out[i] += values[i] * inverse.at(places[rows ? rows[i] : row], places[columns ? columns[i] : column]);
      }
    }
  }
}
