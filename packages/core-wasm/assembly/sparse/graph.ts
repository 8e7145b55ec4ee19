/** The pattern of a sparse symmetric matrix whose columns come in blocks, a block to a vertex. */
import { Indices } from "../linalg/vector";

/** Lists of numbers, end to end. */
export class Lists {
  constructor(
    public starts: Indices,
    public items: Indices,
  ) {}

  /** List k has the places at which `keys` is k, ascending. */
  static byKey(keys: Indices, count: i32): Lists {
    const starts = Indices.zeros(count + 2);
    const items = Indices.uninitialized(keys.length);
    for (let i = 0; i < keys.length; i++) starts[keys[i] + 2] += 1;
    for (let k = 2; k < starts.length; k++) starts[k] += starts[k - 1];
    for (let i = 0; i < keys.length; i++) {
      const next = keys[i] + 1;
      items[starts[next]] = i;
      starts[next] += 1;
    }
    return new Lists(starts.slice(0, count + 1), items);
  }

  get count(): i32 {
    return this.starts.length - 1;
  }

  /** For each item from 0 up to `count`, the lists that hold it. */
  transposed(count: i32): Lists {
    const result = Lists.byKey(this.items, count);
    const mark = Arena.mark();
    const owners = Indices.uninitialized(this.items.length);
    for (let k = 0; k < this.count; k++) for (let at = this.starts[k]; at < this.starts[k + 1]; at++) owners[at] = k;
    for (let at = 0; at < owners.length; at++) result.items[at] = owners[result.items[at]];
    Arena.release(mark);
    return result;
  }
}

export class Graph {
  neighbours: Indices[] = [];

  /** `widths` is each vertex's number of columns. */
  constructor(public widths: Indices) {}

  /** Two vertices are joined where a clique holds both. Null if the matrix has more than `most` elements in a triangle. */
  static ofCliques(cliques: Lists, widths: Indices, most: f64): Graph | null {
    const graph = new Graph(widths);
    const vertices = widths.length;
    const holders = cliques.transposed(vertices);
    const stamps = Indices.uninitialized(vertices).fill(-1);
    const found = Indices.uninitialized(vertices);
    let elements = 0.0;
    for (let v = 0; v < vertices; v++) {
      let count = 0;
      stamps[v] = v;
      for (let h = holders.starts[v]; h < holders.starts[v + 1] && count < vertices - 1; h++) {
        const clique = holders.items[h];
        for (let at = cliques.starts[clique], end = cliques.starts[clique + 1]; at < end; at++) {
          const other = cliques.items[at];
          found[count] = other;
          count += <i32>(stamps[other] !== v);
          stamps[other] = v;
        }
      }
      graph.neighbours.push(found.slice(0, count).clone());
      elements += (<f64>widths[v] * graph.widthOf(graph.neighbours[v])) / 2;
      if (elements > most) return null;
    }
    return graph;
  }

  /** The number of columns of some vertices. */
  widthOf(vertices: Indices): i32 {
    let width = 0;
    for (let k = 0; k < vertices.length; k++) width += this.widths[vertices[k]];
    return width;
  }
}
