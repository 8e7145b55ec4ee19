/** The nested factors as a tree over the rows. A row's effects are numbered from its finest cluster's to its coarsest's. */
import { Matrix } from "../linalg/matrix";
import { Indices, Vector } from "../linalg/vector";
import { scatterAdd } from "../linalg/vector-math";
import { Stage } from "../mixed/stage";

export class Chain {
  /** The number of a row's effects, and the stage of each. */
  depth: i32;
  stageOf: Indices;
  /** For each stage: the cluster of each row, and that of each of its clusters in the stage above. */
  clusterOfRow: Indices[] = [];
  parentOf: Indices[] = [];

  constructor(public stages: Stage[]) {
    const depth = stages.length ? stages[0].depth : 0;
    this.depth = depth;
    this.stageOf = Indices.uninitialized(depth);
    for (let s = 0; s < stages.length; s++) {
      this.stageOf.slice(this.first(s), this.size(s)).fill(s);
      this.clusterOfRow.push(runCodes(stages[s].rowStarts));
      this.parentOf.push(runCodes(stages[s].siblingStarts));
    }
  }

  /** The number of a stage's first effect. */
  first(stage: i32): i32 {
    return this.depth - this.stages[stage].depth;
  }

  /** A stage's effects for each cluster. */
  size(stage: i32): i32 {
    return this.stages[stage].factor.size;
  }

  clusters(stage: i32): i32 {
    return this.stages[stage].factor.levels;
  }

  /** A new vector of the sums of some values over each cluster's rows. */
  sums(stage: i32, values: Vector): Vector {
    const sums = Vector.zeros(this.clusters(stage));
    scatterAdd(values, this.clusterOfRow[stage], sums);
    return sums;
  }

  /** Adds each row of a matrix, which belongs to a cluster, to the row of that cluster's parent. */
  addToParents(stage: i32, values: Matrix, parents: Matrix): Matrix {
    for (let j = 0; j < values.columns; j++) scatterAdd(values.column(j), this.parentOf[stage], parents.column(j));
    return parents;
  }
}

/** out[i] += scale · column[i] · values[clusters[i]] */
export function addByCluster(out: Vector, scale: f64, column: Vector, values: Vector, clusters: Indices): void {
  for (let i = 0, rows = clusters.length; i < rows; i++) out[i] += scale * column[i] * values[clusters[i]];
}

/** The j of each i, where starts[j] ≤ i < starts[j + 1]. */
function runCodes(starts: Indices): Indices {
  const codes = Indices.uninitialized(starts[starts.length - 1]);
  for (let j = 0, i = 0; j < starts.length - 1; j++) for (const end = starts[j + 1]; i < end; i++) codes[i] = j;
  return codes;
}
