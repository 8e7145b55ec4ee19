/** The least-squares problem that remains when the nested factors are gone, whichever solver holds its factor. */
import { Matrix } from "../linalg/matrix";
import { Stack } from "../linalg/stack";
import { Vector } from "../linalg/vector";
import { scale } from "../linalg/vector-math";
import { Pattern } from "../sparse/pattern";
import { Batch } from "./batch";
import { DenseSolver } from "./dense-solver";
import { lanesOf, RootColumns } from "./root-columns";
import { RootSolver, SelectedInverse } from "./root-solver";
import { SparseSolver } from "./sparse-solver";

export class Root extends RootColumns {
  solver!: RootSolver;
  /** Whether `solve` leaves the fixed effects at 0, for an outcome from which they have been taken already. */
  holdsFixed: bool = false;

  /** Sparse if there is a pattern. */
  makeSolver(pattern: Pattern | null, batches: Batch[]): void {
    if (pattern) this.solver = new SparseSolver(this, pattern, batches);
    else this.solver = new DenseSolver(this);
  }

  /** The spherical random effects, then the fixed ones, that minimise the penalised sum of squares. */
  solve(): Vector {
    const solution = Vector.zeros(this.size - 1);
    const solved = solution.slice(0, this.holdsFixed ? this.random : solution.length);
    this.solver.solve(solved.copyFrom(this.reducedOutcome));
    return solution;
  }

  /** R's last column, above the diagonal. */
  get reducedOutcome(): Vector {
    return this.solver.reducedOutcome;
  }

  /** (−Λu, −β, 1) for a solution (u, β): the combination of the root's columns that gives the residual. */
  residualWeights(solution: Vector): Vector {
    const weights = Vector.uninitialized(this.size);
    scale(weights.slice(0, solution.length).copyFrom(solution), -1);
    weights[solution.length] = 1;
    this.transformRows(Matrix.over(weights, this.size, 1), false);
    return weights;
  }

  /** A copy of each level's own block of the inverse, for crossed factor f. */
  levelBlocks(f: i32, inverse: SelectedInverse): Stack {
    const size = this.crossed[f].size;
    const blocks = Stack.uninitialized(size, size, lanesOf(this.crossed[f]));
    for (let j = 0; j < size; j++) {
      for (let i = 0; i < size; i++) {
        const element = blocks.element(i, j);
        const row = this.columnOf(f, i, 0);
        const column = this.columnOf(f, j, 0);
        for (let lane = 0; lane < element.length; lane++) element[lane] = inverse.at(row + lane, column + lane);
      }
    }
    return blocks;
  }

  /** The same for I − C, given the inverse C before it is unscaled. */
  levelInformation(f: i32, inverse: SelectedInverse): Stack {
    const blocks = this.levelBlocks(f, inverse);
    scale(blocks.tall().elements(), -1);
    for (let j = 0; j < blocks.rows; j++) {
      blocks.element(j, j).copyFrom(inverse.complement.slice(this.columnOf(f, j, 0), blocks.lanes));
    }
    return blocks;
  }
}
