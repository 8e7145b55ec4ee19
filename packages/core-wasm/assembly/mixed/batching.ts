/**
 * Groups nodes into batches. A batch is dense over every root column that any of its nodes touches, so a node joins one
 * only while that costs less than standing alone. Fully crossed designs get wide batches, and sparse ones narrow.
 */
import { BlockMatrix } from "../linalg/block-matrix";
import { Indices } from "../linalg/vector";
import { Batch } from "./batch";
import { Stage } from "./stage";

/** A batch's working set should stay in cache, unless that would leave its loops over lanes short. */
const LEAST_NODES = 64;
const MOST_NODES = 128;
const MOST_ELEMENTS = 32768;
/** The cost of a batch, and of each element that it scatters to the root, in multiplications. */
const BATCH_COST = 8000;
const SCATTER_COST = 8;

export class Batching {
  /** For each root column, the last node and the last batch that touched it. */
  private nodeStamps: Indices;
  private batchStamps: Indices;
  private stamp: i32 = 0;
  /** The coded columns of the node at hand, and all columns of the open batch. */
  private touched: Indices;
  private open: Indices;

  /** `root` has the root's columns but the last, which is the outcome. */
  constructor(
    private stages: Stage[],
    private root: BlockMatrix,
  ) {
    this.nodeStamps = Indices.zeros(root.columns);
    this.batchStamps = Indices.zeros(root.columns);
    this.touched = Indices.uninitialized(root.columns);
    this.open = Indices.uninitialized(root.columns + 1);
  }

  /** The batches of the top stage, with their children. */
  top(): Batch[] {
    const level = this.stages.length - 1;
    return level < 0 ? [] : this.cover(level, 0, this.stages[level].factor.levels);
  }

  private cover(level: i32, from: i32, to: i32): Batch[] {
    const batches: Batch[] = [];
    for (let node = from; node < to; ) {
      const batch = this.next(this.stages[level], node, to);
      batches.push(batch);
      node += batch.count;
      if (level === 0) continue;
      const starts = this.stages[level - 1].siblingStarts;
      batch.children = this.cover(level - 1, starts[batch.first], starts[node]);
      for (let c = 0; c < batch.children.length; c++) attach(batch.children[c], batch);
    }
    return batches;
  }

  private next(stage: Stage, first: i32, end: i32): Batch {
    const always = this.root.full.length + 1;
    const own = <f64>stage.factor.size;
    const stamp = ++this.stamp;
    const links = this.open;
    let linked = always;
    for (let k = 0; k < always - 1; k++) links[k] = this.root.full[k].column;
    links[always - 1] = this.root.columns;
    let count = 0;
    for (; first + count < end && count < MOST_NODES; count++) {
      const touched = this.touchedBy(stage, first + count);
      let merged = linked;
      for (let k = 0; k < touched.length; k++) if (this.batchStamps[touched[k]] !== stamp) merged++;
      const apart = cost(own, count, linked) + cost(own, 1, always + touched.length);
      const tooLarge =
        count % 2 === 0 && count >= LEAST_NODES && count * stage.depth * (stage.depth + merged) > MOST_ELEMENTS;
      if (count > 0 && (tooLarge || cost(own, count + 1, merged) > apart)) break;
      for (let k = 0; k < touched.length; k++) {
        if (this.batchStamps[touched[k]] !== stamp) links[linked++] = touched[k];
        this.batchStamps[touched[k]] = stamp;
      }
    }
    return new Batch(stage, first, count, sorted(links.slice(0, linked)));
  }

  private touchedBy(stage: Stage, node: i32): Indices {
    const stamp = ++this.stamp;
    const stamps = this.nodeStamps;
    const touched = this.touched;
    let count = 0;
    for (let b = 0; b < this.root.coded.length; b++) {
      const codes = this.root.coded[b].codes;
      for (let row = stage.rowStarts[node], end = stage.rowStarts[node + 1]; row < end; row++) {
        const column = codes[row];
        if (stamps[column] !== stamp) touched[count++] = column;
        stamps[column] = stamp;
      }
    }
    return touched.slice(0, count);
  }
}

function cost(own: f64, nodes: i32, links: i32): f64 {
  return BATCH_COST + (own * (nodes + (nodes & 1)) + SCATTER_COST) * links * links;
}

/** By insertion, which costs less than one elimination of the batch. */
function sorted(values: Indices): Indices {
  const result = Indices.uninitialized(values.length);
  for (let i = 0; i < values.length; i++) {
    let at = i;
    for (; at > 0 && result[at - 1] > values[i]; at--) result[at] = result[at - 1];
    result[at] = values[i];
  }
  return result;
}

function attach(child: Batch, parent: Batch): void {
  const starts = child.stage.siblingStarts;
  child.parentLanes = Indices.uninitialized(child.count);
  for (let lane = 0, parentLane = 0; lane < child.count; lane++) {
    while (starts[parent.first + parentLane + 1] <= child.first + lane) parentLane++;
    child.parentLanes[lane] = parentLane;
  }
  child.parentLinks = Indices.uninitialized(child.links.length);
  for (let link = 0, position = 0; link < child.links.length; link++) {
    while (parent.links[position] !== child.links[link]) position++;
    child.parentLinks[link] = position;
  }
}
