/** The solution u = H⁻¹ΛᵀZᵀv for a vector v over the rows, and its effect on the predictor. */
import { Matrix } from "../linalg/matrix";
import { Stack } from "../linalg/stack";
import { Indices, Vector } from "../linalg/vector";
import { dot } from "../linalg/vector-math";
import { Factor } from "../mixed/factor";
import { Structure } from "../mixed/structure";
import { Solved, Sweep } from "../mixed/sweep";
import { BlockedSystem } from "../mixed/system";

/** The number of random effects before those of `end`, or of all for null. */
export function effectCount(structure: Structure, end: Factor | null = null): i32 {
  const factors = structure.factors;
  let count = 0;
  for (let f = 0; f < factors.length && factors[f] !== end; f++) count += factors[f].levels * factors[f].size;
  return count;
}

/** A view of one factor's part of a vector over all effects, with a row for each cluster. */
export function effectsOf(structure: Structure, factor: Factor, effects: Vector): Matrix {
  return Matrix.over(effects.slice(effectCount(structure, factor), 0), factor.levels, factor.size);
}

export class Response extends Sweep {
  /** u: factor after factor, and effect after effect, a value for each node. */
  spherical: Vector;

  /** For the system's current outcome. ZΛu is added to `predictor`, if there is one. */
  constructor(
    private system: BlockedSystem,
    private predictor: Vector | null,
  ) {
    super();
    const root = system.root;
    this.spherical = Vector.uninitialized(effectCount(system.structure));
    this.wantsWeights = predictor !== null;
    const mark = Arena.mark();
    const solution = root.solve();
    for (let f = 0; f < root.crossed.length; f++) {
      this.record(
        root.crossed[f],
        0,
        root.crossed[f].levels,
        root.rowsOf(f, Matrix.over(solution, solution.length, 1)),
      );
    }
    const weights = root.residualWeights(solution);
    if (predictor && root.random) root.matrix.addTimes(predictor, -1, weights);
    this.run(system.batches, null, weights, null);
    Arena.release(mark);
  }

  /** Adds scale · uᵀEₐw to out[a] for each covariance parameter, where w is laid out as u. */
  addForms(out: Vector, scale: f64, other: Vector): void {
    const factors = this.system.structure.factors;
    for (let f = 0; f < factors.length; f++) {
      const mine = effectsOf(this.system.structure, factors[f], this.spherical);
      const theirs = effectsOf(this.system.structure, factors[f], other);
      for (let e = 0; e < factors[f].entries.length; e++) {
        const entry = factors[f].entries[e];
        let form = dot(mine.column(entry.row), theirs.column(entry.column));
        if (entry.row !== entry.column) form += dot(mine.column(entry.column), theirs.column(entry.row));
        out[entry.parameter] += scale * form;
      }
    }
  }

  protected visit(solved: Solved): void {
    const batch = solved.batch;
    this.record(batch.stage.factor, batch.first, batch.count, solved.spherical);
    const predictor = this.predictor;
    if (!predictor || batch.children.length) return;
    const starts = batch.stage.rowStarts.slice(batch.first, batch.count + 1);
    for (let j = 0; j < batch.front.rows; j++) {
      subtractByCluster(predictor, this.system.nestedColumns[j], solved.weights!.element(j, 0), starts);
    }
  }

  private record(factor: Factor, first: i32, count: i32, spherical: Stack): void {
    const effects = effectsOf(this.system.structure, factor, this.spherical).block(first, 0, count, factor.size);
    for (let j = 0; j < factor.size; j++) effects.column(j).copyFrom(spherical.element(j, 0));
  }
}

/** out[i] −= column[i] · values[j], over starts[j] ≤ i < starts[j + 1]. */
function subtractByCluster(out: Vector, column: Vector, values: Vector, starts: Indices): void {
  for (let j = 0, i = starts[0]; j < starts.length - 1; j++) {
    const value = f64x2.splat(values[j]);
    const end = starts[j + 1];
    for (; i + 1 < end; i += 2) out.setPair(i, f64x2.sub(out.pair(i), f64x2.mul(value, column.pair(i))));
    for (; i < end; i++) out[i] -= values[j] * column[i];
  }
}
