/**
 * What the families of a proportion share. Their loss is A(log μ) + B(log(1 − μ)) + C, where C is free of η. A family
 * gives those three parts, and the chain rule through the link is here.
 */
import { Vector } from "../linalg/vector";
import { add, div, mul, neg, splat, sub, times } from "../math/lanes";
import { Expansion, PairExpansion, Want } from "./expansion";
import { Family, Range } from "./family";
import { ProbabilityLink } from "./links/link";

export abstract class Proportion extends Family {
  private total: PairExpansion = new PairExpansion();
  private side: PairExpansion = new PairExpansion();

  constructor(
    weights: Vector,
    private inverse: ProbabilityLink,
    ranges: Range[],
  ) {
    super(weights, inverse, ranges);
  }

  /** Sets `into` to A, or B for `failures`, with derivatives in the log of `share`, which is μ or 1 − μ. */
  protected abstract expandSide(into: PairExpansion, i: i32, share: v128, failures: bool, wanted: i32): void;

  /** Sets `loss`, and any `lossBy` and `twiceBy`, to those of C. */
  protected abstract expandRest(into: PairExpansion, i: i32): void;

  /** Past the link's bounds, the loss goes on in a straight line. */
  protected expand(into: Expansion, predictor: Vector, wanted: i32): void {
    const link = this.inverse;
    const total = this.total;
    for (let i = 0, rows = predictor.length; i < rows; i += 2) {
      const eta = predictor.pair(i);
      const bounded = link.bounded(eta);
      link.moveTo(bounded);
      total.first = total.second = total.third = total.firstBy = total.secondBy = splat(0);
      this.expandRest(total, i);
      this.expandSide(this.side, i, link.lower, false, wanted);
      this.addSide(div(link.density, link.lower), wanted);
      this.expandSide(this.side, i, link.upper, true, wanted);
      this.addSide(neg(div(link.density, link.upper)), wanted);
      total.loss = add(total.loss, mul(total.first, sub(eta, bounded)));
      total.store(into, i, splat(1), wanted);
    }
  }

  /** The log of a share has the derivatives u₁ = ±f/share, u₂ = u₁(f′/f − u₁) and u₃ = u₁(f″/f − u₁²) − 3u₁u₂ in η. */
  @inline private addSide(u1: v128, wanted: i32): void {
    const total = this.total;
    const side = this.side;
    total.loss = add(total.loss, side.loss);
    total.first = add(total.first, mul(side.first, u1));
    total.lossBy = add(total.lossBy, side.lossBy);
    if (!(wanted & (Want.Higher | Want.Mixed))) return;
    const square = mul(u1, u1);
    const u2 = sub(mul(u1, this.inverse.slope), square);
    const cross = times(3, mul(u1, u2));
    const u3 = sub(mul(u1, sub(this.inverse.curvature, square)), cross);
    const outer = add(mul(side.third, mul(square, u1)), mul(side.second, cross));
    total.second = add(total.second, add(mul(side.second, square), mul(side.first, u2)));
    total.third = add(total.third, add(outer, mul(side.first, u3)));
    total.firstBy = add(total.firstBy, mul(side.firstBy, u1));
    total.secondBy = add(total.secondBy, add(mul(side.secondBy, square), mul(side.firstBy, u2)));
    total.twiceBy = add(total.twiceBy, side.twiceBy);
  }
}
