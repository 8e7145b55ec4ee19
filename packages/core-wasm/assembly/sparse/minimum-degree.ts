/**
 * An order of elimination with little fill, by approximate minimum degree (Amestoy, Davis and Duff's method).
 * Eliminating a vertex joins all its neighbours. In place of those edges it stays in the graph as a clique that lists
 * them, so the graph never grows. A vertex's degree, the number of other columns that it reaches, is bounded from above
 * by the sum of what its cliques and neighbours have outside the newest clique, plus that clique.
 */
import { Indices } from "../linalg/vector";
import { Graph } from "./graph";

enum State {
  Waiting,
  Clique,
  Gone,
}

/** A vertex with more neighbours than this many times √n would be scanned at every step, and goes last in any case. */
const CROWDED = 10.0;

/** The vertices in order; null once the factor is known to have more than `most` elements. */
export function minimumDegreeOrder(graph: Graph, most: f64): Indices | null {
  const order = Indices.uninitialized(graph.widths.length);
  const mark = Arena.mark();
  const fits = new Elimination(graph, order).run(most);
  Arena.release(mark);
  return fits ? order : null;
}

/** The waiting vertices, in a doubly linked ring for each degree. The rings' heads follow the vertices. */
class DegreeQueue {
  private next: Indices;
  private previous: Indices;
  private least: i32;

  constructor(
    private vertices: i32,
    mostDegree: i32,
  ) {
    this.next = Indices.ascending(vertices + mostDegree + 1);
    this.previous = Indices.ascending(vertices + mostDegree + 1);
    this.least = vertices;
  }

  insert(vertex: i32, degree: i32): void {
    const head = this.vertices + degree;
    this.link(vertex, this.next[head]);
    this.link(head, vertex);
    this.least = min(this.least, head);
  }

  remove(vertex: i32): void {
    this.link(this.previous[vertex], this.next[vertex]);
  }

  takeLeast(): i32 {
    while (this.next[this.least] === this.least) this.least++;
    const vertex = this.next[this.least];
    this.remove(vertex);
    return vertex;
  }

  private link(first: i32, second: i32): void {
    this.next[first] = second;
    this.previous[second] = first;
  }
}

class Elimination {
  /** A waiting vertex's neighbours and cliques, or a clique's members. Entries that are gone are dropped when met. */
  private lists: Indices[] = [];
  private states: Indices;
  /** The columns of a waiting vertex with its twins, or of a clique's members. */
  private widths: Indices;
  private degrees: Indices;
  /** Twins have the same neighbours, so one stands for all, and they form a ring. */
  private twins: Indices;
  /** For each clique that meets the newest, its columns outside that one. */
  private outside: Indices;
  private stamps: Indices;
  private stamp: i32 = 0;
  /** Chains of the newest clique's members whose lists have the same sum, as twins' do. */
  private firstWithSum: Indices;
  private nextWithSum: Indices;
  private sums: Indices;
  private found: Indices;
  private queue!: DegreeQueue;
  private placed: i32 = 0;
  private waitingColumns: i32 = 0;

  constructor(
    graph: Graph,
    private order: Indices,
  ) {
    const count = order.length;
    this.states = Indices.zeros(count);
    this.widths = graph.widths.clone();
    this.degrees = Indices.zeros(count);
    this.twins = Indices.ascending(count);
    this.outside = Indices.uninitialized(count);
    this.stamps = Indices.zeros(count);
    this.firstWithSum = Indices.uninitialized(count).fill(-1);
    this.nextWithSum = Indices.uninitialized(count);
    this.sums = Indices.uninitialized(count);
    this.found = Indices.uninitialized(count);
    for (let v = 0, last = count; v < count; v++) {
      const crowded = graph.neighbours[v].length > CROWDED * Math.sqrt(count);
      this.lists.push(crowded ? graph.neighbours[v] : graph.neighbours[v].clone());
      if (!crowded) this.waitingColumns += this.widths[v];
      else {
        this.states[v] = State.Gone;
        order[--last] = v;
      }
    }
    this.queue = new DegreeQueue(count, this.waitingColumns);
    for (let v = count - 1; v >= 0; v--) {
      if (this.states[v] === State.Gone) continue;
      const list = this.lists[v];
      for (let k = 0; k < list.length; k++)
        if (this.states[list[k]] !== State.Gone) this.degrees[v] += this.widths[list[k]];
      this.queue.insert(v, this.degrees[v]);
    }
  }

  run(most: f64): bool {
    for (let elements = 0.0; this.waitingColumns > 0; ) {
      const before = this.waitingColumns;
      const pivot = this.queue.takeLeast();
      this.place(pivot);
      const members = this.formClique(pivot);
      this.measureOutside(members);
      for (let k = 0; k < members.length; k++) this.prune(members[k], pivot);
      for (let k = 0; k < members.length; k++) this.mergeTwins(members[k]);
      const width = <f64>this.finishClique(pivot, members);
      elements += width * (before - this.waitingColumns);
      if (elements + (width * width) / 2 > most) return false;
    }
    return true;
  }

  /** Gives a vertex and its twins the next places in the order. */
  private place(vertex: i32): void {
    let twin = vertex;
    do {
      this.order[this.placed++] = twin;
      twin = this.twins[twin];
    } while (twin !== vertex);
    this.waitingColumns -= this.widths[vertex];
    this.states[vertex] = State.Gone;
  }

  /** Stamps and returns all that the pivot reaches. The cliques that it was in are part of the new one, and go. */
  private formClique(pivot: i32): Indices {
    const list = this.lists[pivot];
    let count = 0;
    this.stamp++;
    for (let k = 0; k < list.length; k++) {
      const entry = list[k];
      if (this.states[entry] !== State.Clique) count = this.enlist(entry, count);
      else {
        const members = this.lists[entry];
        for (let m = 0; m < members.length; m++) count = this.enlist(members[m], count);
        this.states[entry] = State.Gone;
      }
    }
    return this.found.slice(0, count);
  }

  @inline private enlist(vertex: i32, count: i32): i32 {
    if (this.states[vertex] !== State.Waiting || this.stamps[vertex] === this.stamp) return count;
    this.stamps[vertex] = this.stamp;
    this.queue.remove(vertex);
    this.found[count] = vertex;
    return count + 1;
  }

  private measureOutside(members: Indices): void {
    for (let m = 0; m < members.length; m++) {
      const list = this.lists[members[m]];
      const width = this.widths[members[m]];
      for (let k = 0; k < list.length; k++) {
        const clique = list[k];
        if (this.states[clique] !== State.Clique) continue;
        this.outside[clique] =
          (this.stamps[clique] === this.stamp ? this.outside[clique] : this.widths[clique]) - width;
        this.stamps[clique] = this.stamp;
      }
    }
  }

  /**
   * Puts the new clique in a member's list in place of all that it covers, which is at least the entry that led to the
   * member. One with nothing else left is eliminated at once, as that adds no fill.
   */
  private prune(member: i32, pivot: i32): void {
    const list = this.lists[member];
    let kept = 0;
    let reach = 0;
    let sum: u32 = 0;
    for (let k = 0; k < list.length; k++) {
      const entry = list[k];
      const state = this.states[entry];
      if (state === State.Gone) continue;
      const added =
        state === State.Clique ? this.outside[entry] : this.stamps[entry] === this.stamp ? 0 : this.widths[entry];
      if (added === 0) {
        if (state === State.Clique) this.states[entry] = State.Gone;
        continue;
      }
      list[kept++] = entry;
      reach = min(reach + added, this.waitingColumns);
      sum += entry;
    }
    if (kept === 0) {
      this.place(member);
      return;
    }
    list[kept] = pivot;
    list.length = kept + 1;
    this.degrees[member] = min(this.degrees[member], reach);
    const chain = <i32>(sum % this.sums.length);
    this.sums[member] = chain;
    this.nextWithSum[member] = this.firstWithSum[chain];
    this.firstWithSum[chain] = member;
  }

  /** Merges the twins in a member's chain, and empties the chain. */
  private mergeTwins(member: i32): void {
    if (this.states[member] === State.Gone) return;
    const chain = this.sums[member];
    for (let v = this.firstWithSum[chain]; v >= 0; v = this.nextWithSum[v]) {
      if (this.states[v] === State.Gone || this.nextWithSum[v] < 0) continue;
      const list = this.lists[v];
      this.stamp++;
      for (let k = 0; k < list.length; k++) this.stamps[list[k]] = this.stamp;
      for (let other = this.nextWithSum[v]; other >= 0; other = this.nextWithSum[other]) {
        if (this.states[other] === State.Gone || !this.isAllStamped(this.lists[other], list.length)) continue;
        const after = this.twins[v];
        this.twins[v] = this.twins[other];
        this.twins[other] = after;
        this.widths[v] += this.widths[other];
        this.states[other] = State.Gone;
      }
    }
    this.firstWithSum[chain] = -1;
  }

  private isAllStamped(list: Indices, length: i32): bool {
    if (list.length !== length) return false;
    for (let k = 0; k < length; k++) if (this.stamps[list[k]] !== this.stamp) return false;
    return true;
  }

  /** Queues the members that still wait, at their new degrees, and returns their number of columns. */
  private finishClique(pivot: i32, members: Indices): i32 {
    let count = 0;
    let width = 0;
    for (let k = 0; k < members.length; k++) {
      if (this.states[members[k]] === State.Gone) continue;
      width += this.widths[members[k]];
      members[count++] = members[k];
    }
    for (let k = 0; k < count; k++) {
      const member = members[k];
      this.degrees[member] = min(this.degrees[member] + width, this.waitingColumns) - this.widths[member];
      this.queue.insert(member, this.degrees[member]);
    }
    this.lists[pivot] = members.slice(0, count).clone();
    this.widths[pivot] = width;
    this.states[pivot] = State.Clique;
    return width;
  }
}
