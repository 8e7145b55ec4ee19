/** The conditional modes of the random effects, and their variances given the fixed effects. */
import { Matrix } from "../linalg/matrix";
import { Stack } from "../linalg/stack";
import { mix } from "../linalg/stack-math";
import { Indices } from "../linalg/vector";
import { Factor, Placement } from "./factor";
import { Solved, Sweep } from "./sweep";
import { BlockedSystem } from "./system";

export class Effects extends Sweep {
  /** For each term, a row for each of its levels and a column for each effect, in the units of the given columns. */
  modes: Matrix[] = [];
  /** Relative to the residual variance. */
  variances: Matrix[] = [];
  /** For each term, the level in each copy of each node, or −1. */
  private levels: Indices[] = [];

  /** At the system's last factorisation. */
  constructor(system: BlockedSystem) {
    super();
    this.wantsWeights = true;
    this.wantsInverse = true;
    const structure = system.structure;
    for (let t = 0; t < structure.placements.length; t++) {
      const placement = structure.placements[t];
      this.modes.push(Matrix.zeros(placement.term.levels, placement.size));
      this.variances.push(Matrix.zeros(placement.term.levels, placement.size));
    }
    this.levels.length = structure.placements.length;
    for (let f = 0; f < structure.factors.length; f++) {
      const factor = structure.factors[f];
      for (let t = 0; t < factor.placements.length; t++) {
        this.levels[factor.placements[t].index] = levelsByNode(factor, factor.placements[t]);
      }
    }
    const root = system.root;
    const weights = root.residualWeights(root.solve());
    const inverse = root.solver.invert(root.random);
    if (root.random) inverse.unscale();
    for (let f = 0; f < root.crossed.length; f++) {
      const own = root.rowsOf(f, Matrix.over(weights, weights.length, 1));
      this.record(root.crossed[f], 0, root.crossed[f].levels, own, root.levelBlocks(f, inverse));
    }
    this.run(system.batches, null, weights, inverse);
  }

  protected visit(solved: Solved): void {
    this.record(solved.batch.stage.factor, solved.batch.first, solved.batch.count, solved.weights!, solved.inverse!);
  }

  private record(factor: Factor, first: i32, count: i32, weights: Stack, inverse: Stack): void {
    for (let t = 0; t < factor.placements.length; t++) {
      const placement = factor.placements[t];
      const size = placement.size;
      const negated = Stack.uninitialized(size, 1, weights.lanes);
      const covariance = Stack.uninitialized(size, size, weights.lanes);
      for (let copy = 0, at = placement.offset; copy < placement.copies; copy++, at += size) {
        mix(negated, placement.toOriginal, weights.block(at, 0, size, 1));
        mix(covariance, placement.toOriginal, inverse.block(at, at, size, size));
        mix(covariance.transposed(), placement.toOriginal, covariance.transposed());
        for (let j = 0; j < size; j++) {
          const modes = negated.element(j, 0);
          const variances = covariance.element(j, j);
          for (let lane = 0; lane < count; lane++) {
            const level = this.levels[placement.index][(first + lane) * placement.copies + copy];
            if (level < 0) continue;
            this.modes[placement.index].set(level, j, -modes[lane]);
            this.variances[placement.index].set(level, j, variances[lane]);
          }
        }
      }
    }
  }
}

function levelsByNode(factor: Factor, placement: Placement): Indices {
  const levels = Indices.uninitialized(factor.levels * placement.copies).fill(-1);
  const codes = placement.term.codes;
  const copies = placement.copyOfLevel;
  for (let row = 0; row < codes.length; row++) {
    levels[factor.nodeOfRow(row) * placement.copies + (copies ? copies[codes[row]] : 0)] = codes[row];
  }
  return levels;
}
