/** The terms G(u) of a zero part (see zero-part.ts), with their derivatives by the chain rule. */
import { Indices, Vector } from "../linalg/vector";
import { pick } from "../linalg/vector-math";
import { add, mul, neg, plus, reciprocal, splat, sub, times } from "../math/lanes";
import { Simd } from "../math/simd";
import { Expansion, Want } from "./expansion";
import { Family } from "./family";
import { Logit } from "./links/logit";

/** Within this |η|, the cubes of ℓ₀ and of 1/ℓ₀ are finite, and no family bounds a mean in a way of its own. */
const LARGEST: f64 = 80;

/** The base family over some of the rows. */
export class Subset {
  constructor(
    public rows: Indices,
    public family: Family,
  ) {}

  /** A new vector of these rows' η. */
  predictor(all: Vector): Vector {
    const picked = pick(Vector.zeros(this.rows.length), all, this.rows);
    for (let i = 0; i < picked.length; i += 2) picked.setPair(i, Simd.clamp(picked.pair(i), -LARGEST, LARGEST));
    return picked;
  }
}

/** As an `Expansion` it is in η and in the base's parameter, for the subset's rows, and with their weights. */
export class ZeroTerms extends Expansion {
  /** G′, G″ and G‴ in u. */
  outer: Expansion;
  /** Where u includes ζ, the derivatives in ζ of `first`, `second` and `lossBy`. */
  firstByOdds: Vector;
  secondByOdds: Vector;
  lossByBoth: Vector;

  /** `logOdds` is null for a hurdle. It and the other two vectors are for all rows. */
  constructor(subset: Subset, predictor: Vector, logOdds: Vector | null, weights: Vector, wanted: i32) {
    const rows = subset.rows.length;
    const shared = subset.family.parameters.length;
    super(rows, shared, ZeroTerms.withLowerOrders(wanted));
    this.outer = new Expansion(rows, 0, Want.First | Want.Higher);
    this.firstByOdds = Vector.uninitialized(rows);
    this.secondByOdds = Vector.uninitialized(rows);
    this.lossByBoth = Vector.uninitialized(rows);
    // Each derivative of ℓ₀ is replaced by that of G.
    if (rows) subset.family.evaluate(this, subset.predictor(predictor));
    const shifts = logOdds ? pick(Vector.zeros(rows), logOdds, subset.rows) : null;
    this.expandOuter(shifts, pick(Vector.zeros(rows), weights, subset.rows), (wanted & Want.Loss) !== 0);
    if (wanted & Want.Mixed) this.chainMixed(shared > 0);
    this.chain(shared > 0);
  }

  /** The chain rule takes each derivative from those of lower order. */
  private static withLowerOrders(wanted: i32): i32 {
    if (wanted & Want.Mixed) return Want.Loss | Want.First | Want.Higher | Want.Gradient | Want.Mixed;
    return wanted | Want.Loss | (wanted & Want.Higher ? Want.First : 0);
  }

  /** With s = 1 for extra zeros and −1 for a hurdle: G′ = q = 1/(eᵘ + s), G″ = −q(1 − sq) and G‴ = −G″(1 − 2sq). */
  private expandOuter(shifts: Vector | null, weights: Vector, withLoss: bool): void {
    const sign = shifts ? 1.0 : -1.0;
    for (let i = 0; i < weights.length; i += 2) {
      const weight = weights.pair(i);
      const u = shifts ? add(this.loss.pair(i), shifts.pair(i)) : this.loss.pair(i);
      const odds = shifts ? Logit.lesserOdds(u) : reciprocal(Simd.expm1(u));
      const q = shifts ? mul(v128.bitselect(odds, splat(1), f64x2.gt(u, splat(0))), reciprocal(plus(1, odds))) : odds;
      const second = mul(mul(weight, q), plus(-1, times(sign, q)));
      if (withLoss) this.loss.setPair(i, mul(weight, sub(f64x2.pmin(u, splat(0)), Simd.log1p(odds))));
      this.outer.first.setPair(i, mul(weight, q));
      this.outer.setHigher(i, second, neg(mul(second, plus(1, times(-2 * sign, q)))));
    }
  }

  private chain(dispersed: bool): void {
    const outer = this.outer;
    const wanted = this.wanted;
    for (let i = 0; i < outer.first.length; i += 2) {
      const g1 = outer.first.pair(i);
      if (dispersed && wanted & Want.Gradient) this.setGradient(i, mul(g1, v128.load(this.lossBy.address(i, 0))));
      if (!(wanted & Want.First)) continue;
      const u1 = this.first.pair(i);
      this.first.setPair(i, mul(g1, u1));
      if (!(wanted & Want.Higher)) continue;
      const u2 = this.second.pair(i);
      const g2 = outer.second.pair(i);
      const square = mul(u1, u1);
      const third = mul(u1, add(mul(outer.third.pair(i), square), times(3, mul(g2, u2))));
      this.setHigher(i, add(mul(g2, square), mul(g1, u2)), add(third, mul(g1, this.third.pair(i))));
    }
  }

  /** The base's parameter moves u as ζ does, times ∂u/∂a, and moves u′ and u″ too. */
  private chainMixed(dispersed: bool): void {
    const outer = this.outer;
    for (let i = 0; i < outer.first.length; i += 2) {
      const g1 = outer.first.pair(i);
      const g2 = outer.second.pair(i);
      const u1 = this.first.pair(i);
      const first = mul(g2, u1);
      const second = add(mul(outer.third.pair(i), mul(u1, u1)), mul(g2, this.second.pair(i)));
      this.firstByOdds.setPair(i, first);
      this.secondByOdds.setPair(i, second);
      if (!dispersed) continue;
      const by = v128.load(this.lossBy.address(i, 0));
      const firstBy = v128.load(this.firstBy.address(i, 0));
      const secondBy = v128.load(this.secondBy.address(i, 0));
      this.lossByBoth.setPair(i, mul(g2, by));
      this.setMixed(
        i,
        add(mul(first, by), mul(g1, firstBy)),
        add(add(mul(second, by), times(2, mul(first, firstBy))), mul(g1, secondBy)),
        add(mul(g2, mul(by, by)), mul(g1, this.hessianRows.pair(i))),
      );
    }
  }
}
