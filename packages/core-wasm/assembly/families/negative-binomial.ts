/**
 * Counts with the variance μ + αμ². The parameter is α = 1/θ. With x = αμ, g(x) = log(1 + x)/x and the rising product R,
 * ℓ = (1 + αy)μ g(x) − yη − R(1, α, y) + log y!.
 */
import { Vector } from "../linalg/vector";
import { add, mul, once, plus, reciprocal, splat, sub, times } from "../math/lanes";
import { Expansion, Want } from "./expansion";
import { LARGEST_PREDICTOR } from "./links/link";
import { LogRatio } from "./log-ratio";
import { Overdispersed } from "./overdispersed";
import { Poisson } from "./poisson";
import { RisingTable } from "./rising";

export class NegativeBinomial extends Overdispersed {
  private rising!: RisingTable;

  start(predictor: Vector, share: f64): void {
    this.startExcess(predictor, share, 10);
  }

  protected excess(mean: f64): f64 {
    return this.parameters[0] * mean;
  }

  protected readOutcome(): void {
    super.readOutcome();
    this.rising = new RisingTable(this.outcome);
    this.unit = 1 / (1 + this.average(this.outcome));
  }

  protected refresh(): void {
    this.rising.moveTo(this.parameters[0]);
  }

  /**
   * With q = 1/(1 + x) and m = μq: ℓ′ = (μ − y)q, ℓ″ = (1 + αy)mq and ℓ‴ = ℓ″(1 − x)q. Apart from R, the derivatives of ℓ
   * in α are ym + μ²g′ and μ³g″ − ym². That of ℓ′ is −mℓ′, and that of ℓ″ is m(yq − 2ℓ″).
   */
  protected expand(into: Expansion, predictor: Vector, wanted: i32): void {
    const alpha = this.parameters[0];
    if (alpha === 0 && !(wanted & (Want.Gradient | Want.Mixed))) {
      super.expand(into, predictor, wanted);
      return;
    }
    const outcome = this.outcome;
    const weights = this.weights;
    const rising = this.rising;
    for (let i = 0, rows = predictor.length; i < rows; i += 2) {
      const y = outcome.pair(i);
      const weight = weights.pair(i);
      const eta = f64x2.pmin(predictor.pair(i), splat(LARGEST_PREDICTOR));
      const mean = Poisson.meanAt(eta);
      const x = times(alpha, mean);
      const inflated = add(mean, mul(x, y));
      const g = wanted & (Want.Loss | Want.Gradient | Want.Mixed) ? LogRatio.value(x) : splat(0);
      if (wanted & Want.Loss) {
        const constant = add(this.logFactorials.pair(i), rising.pair(rising.loss, i));
        into.loss.setPair(i, mul(weight, add(sub(mul(inflated, g), mul(y, eta)), constant)));
        if (wanted === Want.Loss) continue;
      }
      const q = once(reciprocal(plus(1, x)));
      const heavy = mul(weight, q);
      const first = mul(heavy, sub(mean, y));
      const second = mul(heavy, mul(inflated, q));
      if (wanted & Want.First) into.first.setPair(i, first);
      if (wanted & Want.Higher) into.setHigher(i, second, mul(second, plus(-1, add(q, q))));
      if (!(wanted & (Want.Gradient | Want.Mixed))) continue;
      const m = mul(mean, q);
      const ym = mul(y, m);
      const square = mul(mean, mean);
      const slope = once(LogRatio.slope(x, q, g));
      if (wanted & Want.Gradient) {
        into.setGradient(i, mul(weight, add(add(mul(square, slope), ym), rising.pair(rising.lossBy, i))));
      }
      if (wanted & Want.Mixed) {
        const twice = sub(mul(mul(mean, LogRatio.curvature(x, q, slope)), square), mul(ym, m));
        const secondBy = mul(m, sub(mul(heavy, y), times(2, second)));
        into.setMixed(i, times(-1, mul(m, first)), secondBy, mul(weight, add(twice, rising.pair(rising.twiceBy, i))));
      }
    }
  }
}
