/** The lists of a counterbalanced experiment: sets of a batch's subjects who met every item in the same condition. */
import { Stack } from "../linalg/stack";
import { Indices, Vector } from "../linalg/vector";
import { pick } from "../linalg/vector-math";

export class Lists {
  /** The number of subjects on each list, and then zeros. */
  sizes: Vector;
  private count: i32 = 0;
  private listOfLane: Indices;
  private firstLanes: Indices;

  constructor(private lanes: i32) {
    this.sizes = Vector.uninitialized(lanes);
    this.listOfLane = Indices.uninitialized(lanes);
    this.firstLanes = Indices.zeros(lanes);
  }

  /** Gives each subject a list of its own. */
  separate(): void {
    this.count = this.lanes;
    this.sizes.fill(1);
  }

  /** Puts on one list the lanes that are equal in both stacks. */
  find(z: Stack, x: Stack): void {
    const firsts = this.firstLanes;
    this.count = 0;
    this.sizes.clear();
    for (let lane = 0; lane < this.lanes; lane++) {
      let list = 0;
      while (list < this.count && !(equalLanes(z, lane, firsts[list]) && equalLanes(x, lane, firsts[list]))) list++;
      if (list === this.count) firsts[this.count++] = lane;
      this.listOfLane[lane] = list;
      this.sizes[list] += 1;
    }
  }

  /** From a lane for each subject to one for each list. The result is not to be written to. */
  pick(bySubject: Stack): Stack {
    if (this.count === this.lanes) return bySubject;
    return pickLanes(bySubject, this.firstLanes.slice(0, this.count + (this.count & 1)));
  }

  /** The reverse. */
  spread(byList: Stack): Stack {
    return this.count === this.lanes ? byList : pickLanes(byList, this.listOfLane);
  }
}

function equalLanes(stack: Stack, first: i32, second: i32): bool {
  const elements = stack.wide();
  for (let j = 0; j < elements.columns; j++) if (elements.at(first, j) !== elements.at(second, j)) return false;
  return true;
}

function pickLanes(stack: Stack, lanes: Indices): Stack {
  const picked = Stack.uninitialized(stack.rows, stack.columns, lanes.length);
  for (let j = 0; j < stack.columns; j++) {
    for (let i = 0; i < stack.rows; i++) pick(picked.element(i, j), stack.element(i, j), lanes);
  }
  return picked;
}
