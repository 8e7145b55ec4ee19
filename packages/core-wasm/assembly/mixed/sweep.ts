/**
 * Back-substitution from the root down the tree. It gives each node its modes, and its part of the inverse
 * C = Λ(ΛᵀZᵀZΛ + I)⁻¹Λᵀ, by Takahashi's recurrence; no other part of the inverse is formed.
 */
import { Matrix } from "../linalg/matrix";
import { addProduct } from "../linalg/products";
import { Stack } from "../linalg/stack";
import { multiply, multiplyAdd, multiplySubtract, times } from "../linalg/stack-math";
import { Vector } from "../linalg/vector";
import { addScaled, pick } from "../linalg/vector-math";
import { Batch } from "./batch";
import { Factor } from "./factor";
import { SelectedInverse } from "./root-solver";

/** With more links than this, it pays to use the symmetry of C, in strips of as many. */
const HALVED_LINKS = 8;

/** A batch's nodes after back-substitution. It lives only during the visit. */
export class Solved {
  /** Minus the modes Λu, of the node and then of its ancestors. */
  weights: Stack | null = null;
  /** Laid out as the front, but only with the links that the root's inverse covers. */
  inverse: Stack | null = null;
  /** The root's inverse for those links. Only the elements for two links that one node touches are meant. */
  linkInverse: Matrix | null = null;
  /** Zeros at first, a row for each row of the front: a place for the children's visits to add to. */
  fromChildren: Stack | null = null;

  constructor(
    public batch: Batch,
    public parent: Solved | null,
    /** The spherical modes u. */
    public spherical: Stack,
    /** UCUᵀ over the later columns: what their uncertainty adds to the node's. Null where it is 0. */
    public laterVariance: Stack | null,
  ) {}
}

/** Reads C as another sweep forms it. */
export abstract class InverseReader {
  /** Each level's own block, a level to a lane. */
  readCrossed(_factor: Factor, _blocks: Stack): void {}

  /** A leaf's `inverse` and `linkInverse`, which between them have every element that one of its rows touches. */
  abstract readLeaf(batch: Batch, inverse: Stack, linkInverse: Matrix): void;
}

export abstract class Sweep {
  /** Whether a leaf needs `weights` and `inverse`. Other nodes always have them. */
  protected wantsWeights: bool = false;
  protected wantsInverse: bool = false;
  /** The number of columns of `fromChildren`. */
  protected childColumns: i32 = 0;

  /** Called for each batch, after its children. */
  protected abstract visit(solved: Solved): void;

  /**
   * `weights` is the root's `residualWeights`. `inverse` is its unscaled inverse: with the fixed columns, C allows for
   * their being estimated. None, without `wantsInverse`, makes a sweep for the modes alone.
   */
  protected run(batches: Batch[], parent: Solved | null, weights: Vector, inverse: SelectedInverse | null): void {
    const mark = Arena.mark();
    for (let b = 0; b < batches.length; b++) {
      const solved = this.solve(batches[b], parent, weights);
      this.invert(solved, inverse);
      if (solved.batch.children.length) {
        solved.fromChildren = Stack.zeros(solved.batch.front.rows, this.childColumns, solved.batch.lanes);
        this.run(solved.batch.children, solved, weights, inverse);
      }
      this.visit(solved);
      Arena.release(mark);
    }
  }

  /** u = L⁻ᵀUw, where w holds the later columns' weights in the residual. */
  private solve(batch: Batch, parent: Solved | null, rootWeights: Vector): Solved {
    const links = batch.links;
    const weights = Stack.zeros(batch.front.rows, 1, batch.lanes);
    const residual = Stack.zeros(batch.own, 1, batch.lanes);
    const linkWeights = pick(Vector.uninitialized(links.length), rootWeights, links);
    addProduct(residual.tall(), batch.linked(links.length), Matrix.over(linkWeights, links.length, 1));
    if (parent) {
      const inherited = inherit(batch, weights.block(batch.own, 0, batch.inherited, 1), parent.weights!);
      multiplyAdd(residual, batch.reduced.columnRange(0, batch.inherited), inherited);
    }
    const solved = new Solved(batch, parent, times(batch.inverseFactor.transposed(), residual), null);
    if (this.wantsWeights || batch.children.length) {
      multiplySubtract(weights.block(0, 0, batch.own, 1), batch.reducer.transposed(), residual);
      solved.weights = weights;
    }
    return solved;
  }

  /** With G = L⁻¹Λᵀ and P = UC over the later columns, the node's rows of C are GᵀG + GᵀPUᵀG, then −GᵀP. */
  private invert(solved: Solved, rootInverse: SelectedInverse | null): void {
    const batch = solved.batch;
    const own = batch.own;
    const inherited = batch.inherited;
    const wanted = this.wantsInverse || batch.children.length > 0;
    let covered = rootInverse ? batch.links.length : 0;
    while (covered > 0 && batch.links[covered - 1] >= rootInverse!.size) covered--;
    const later = inherited + covered;
    if (later === 0 && !wanted) return;

    const reduced = batch.reduced.columnRange(0, later);
    const linkInverse = rootInverse ? rootInverse.linked(batch, covered) : Matrix.uninitialized(0, 0);
    solved.linkInverse = linkInverse;
    if (!wanted && !solved.parent && covered > HALVED_LINKS) {
      solved.laterVariance = varianceByHalves(batch, linkInverse);
      return;
    }
    const product = Stack.zeros(own, later, batch.lanes);
    addProduct(product.columnRange(inherited, covered).tall(), batch.linked(covered), linkInverse);
    const parent = solved.parent;
    const inverse = wanted || parent ? Stack.zeros(own + inherited, own + later, batch.lanes) : null;
    if (parent) {
      const above = inherit(batch, inverse!.block(own, own, inherited, later), parent.inverse!);
      multiplyAdd(product, reduced.columnRange(0, inherited), above);
      const across = above.columnRange(inherited, covered).transposed();
      multiplyAdd(product.columnRange(0, inherited), reduced.columnRange(inherited, covered), across);
    }
    const laterVariance = times(product, reduced.transposed());
    solved.laterVariance = laterVariance;
    if (!wanted) return;

    const back = batch.reducer.transposed();
    multiply(inverse!.block(0, 0, own, own), back, multiplyAdd(batch.reducer.clone(), laterVariance, batch.reducer));
    multiplySubtract(inverse!.block(0, own, own, later), back, product);
    inverse!.block(own, 0, inherited, own).copyFrom(inverse!.block(0, own, own, inherited).transposed());
    solved.inverse = inverse;
  }
}

/** UCUᵀ = H + Hᵀ for a batch with no parent, where H takes C's blocks above the diagonal and half of those on it. */
function varianceByHalves(batch: Batch, inverse: Matrix): Stack {
  const cells = batch.cells;
  const done = cells ? cells.links : 0;
  const u = batch.linked(inverse.columns);
  const product = Stack.zeros(batch.own, u.columns - done, batch.lanes);
  for (let j = done; j < u.columns; j += HALVED_LINKS) {
    const width = min(HALVED_LINKS, u.columns - j);
    const strip = product.columnRange(j - done, width).tall();
    addProduct(strip, u.block(0, 0, u.rows, j), inverse.block(0, j, j, width));
    addProduct(strip, u.block(0, j, u.rows, width), inverse.block(j, j, width, width), 0.5);
  }
  const half = cells ? cells.halfVariance(inverse) : Stack.zeros(batch.own, batch.own, batch.lanes);
  multiplyAdd(half, product, batch.reduced.columnRange(done, product.columns).transposed());
  const whole = half.transposed().clone();
  addScaled(whole.tall().elements(), 1, half.tall().elements());
  return whole;
}

/** Gives each node its parent's matrix. The columns are the first of those of U. */
function inherit(batch: Batch, values: Stack, parents: Stack): Stack {
  for (let j = 0; j < values.columns; j++) {
    for (let i = 0; i < values.rows; i++) {
      pick(values.element(i, j).slice(0, batch.count), parents.element(i, batch.parentColumn(j)), batch.parentLanes);
    }
  }
  return values;
}
