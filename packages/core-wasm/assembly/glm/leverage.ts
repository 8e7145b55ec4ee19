/** Each row's h = zᵀCz with C = Λ(ΛᵀZᵀWZΛ + I)⁻¹Λᵀ: the derivative of the log-determinant with respect to its weight. */
import { CodedBlock } from "../linalg/block-matrix";
import { Matrix } from "../linalg/matrix";
import { Stack } from "../linalg/stack";
import { Indices, Vector } from "../linalg/vector";
import { Batch } from "../mixed/batch";
import { Factor } from "../mixed/factor";
import { InverseReader } from "../mixed/sweep";
import { BlockedSystem } from "../mixed/system";

export class Leverage extends InverseReader {
  values: Vector;
  /** For each crossed factor, each level's own block of C. */
  levelBlocks: Stack[] = [];
  private blocksRead: i32 = 0;
  /** The root's blocks that belong to crossed factors. */
  private crossed: CodedBlock[];
  /** For each column of the root, its place among the links of the leaf at hand. */
  private positions: Indices;

  constructor(private system: BlockedSystem) {
    super();
    const root = system.root;
    let count = 0;
    for (let f = 0; f < root.crossed.length; f++) count += root.crossed[f].size;
    this.values = Vector.zeros(system.structure.rows);
    this.crossed = root.matrix.coded.slice(root.matrix.coded.length - count);
    this.positions = Indices.uninitialized(root.size);
    for (let f = 0; f < root.crossed.length; f++) {
      const factor = root.crossed[f];
      this.levelBlocks.push(Stack.uninitialized(factor.size, factor.size, factor.levels + (factor.levels & 1)));
    }
  }

  readCrossed(_factor: Factor, blocks: Stack): void {
    this.levelBlocks[this.blocksRead++].copyFrom(blocks);
  }

  readLeaf(batch: Batch, inverse: Stack, linkInverse: Matrix): void {
    const out = this.values;
    const positions = this.positions;
    const nested = this.system.nestedColumns;
    const starts = batch.stage.rowStarts.slice(batch.first, batch.count + 1);
    for (let link = 0; link < batch.links.length; link++) positions[batch.links[link]] = link;
    this.addAmongCrossed(starts[0], starts[batch.count], linkInverse);
    for (let j = 0; j < nested.length; j++) {
      const left = nested[j];
      const lanes = inverse.block(j, 0, 1, inverse.columns).tall();
      for (let k = 0; k <= j; k++) {
        const right = nested[k];
        for (let lane = 0, i = starts[0]; lane < batch.count; lane++) {
          const value = (k < j ? 2 : 1) * lanes.at(lane, k);
          for (const end = starts[lane + 1]; i < end; i++) out[i] += value * left[i] * right[i];
        }
      }
      for (let k = 0; k < this.crossed.length; k++) {
        const right = this.crossed[k].values;
        const codes = this.crossed[k].codes;
        for (let lane = 0, i = starts[0]; lane < batch.count; lane++) {
          for (const end = starts[lane + 1]; i < end; i++)
            out[i] += 2 * left[i] * right[i] * lanes.at(lane, nested.length + positions[codes[i]]);
        }
      }
    }
  }

  private addAmongCrossed(top: i32, end: i32, linkInverse: Matrix): void {
    const out = this.values;
    const positions = this.positions;
    for (let k = 0; k < this.crossed.length; k++) {
      for (let l = 0; l <= k; l++) {
        const times = l < k ? 2.0 : 1.0;
        const left = this.crossed[l].values;
        const rows = this.crossed[l].codes;
        const right = this.crossed[k].values;
        const columns = this.crossed[k].codes;
        for (let i = top; i < end; i++)
          out[i] += times * left[i] * right[i] * linkInverse.at(positions[rows[i]], positions[columns[i]]);
      }
    }
  }
}
