/**
 * Counts with the variance μ(1 + φ). The parameter is φ. With g(φ) = log(1 + φ)/φ and the rising product R,
 * ℓ = μ g(φ) + y log(1 + φ) − R(μ, φ, y) + log y!.
 */
import { Vector } from "../linalg/vector";
import { add, mul, splat, times } from "../math/lanes";
import { Expansion, PairExpansion } from "./expansion";
import { LogRatio } from "./log-ratio";
import { Overdispersed } from "./overdispersed";
import { Poisson } from "./poisson";
import { expandRising } from "./rising";

export class NegativeBinomial1 extends Overdispersed {
  private pair: PairExpansion = new PairExpansion();

  constructor(weights: Vector) {
    super(weights);
    this.logConcave = false;
    this.selfConcordant = false;
  }

  start(predictor: Vector, share: f64): void {
    this.startExcess(predictor, share, 10 * (1 + this.average(this.outcome)));
  }

  protected excess(_mean: f64): f64 {
    return this.parameters[0];
  }

  protected expand(into: Expansion, predictor: Vector, wanted: i32): void {
    const phi = this.parameters[0];
    const q = 1 / (1 + phi);
    const logarithm = Math.log1p(phi);
    const g = LogRatio.value(splat(phi));
    const slope = LogRatio.slope(splat(phi), splat(q), g);
    const curvature = LogRatio.curvature(splat(phi), splat(q), slope);
    const pair = this.pair;
    for (let i = 0, rows = predictor.length; i < rows; i += 2) {
      const y = this.outcome.pair(i);
      const mean = Poisson.meanAt(predictor.pair(i));
      const rise = mul(mean, g);
      const riseBy = mul(mean, slope);
      expandRising(pair, mean, phi, y, wanted);
      pair.loss = add(add(pair.loss, this.logFactorials.pair(i)), add(rise, times(logarithm, y)));
      pair.first = add(pair.first, rise);
      pair.second = add(pair.second, rise);
      pair.third = add(pair.third, rise);
      pair.lossBy = add(pair.lossBy, add(riseBy, times(q, y)));
      pair.firstBy = add(pair.firstBy, riseBy);
      pair.secondBy = add(pair.secondBy, riseBy);
      pair.twiceBy = add(pair.twiceBy, add(mul(mean, curvature), times(-q * q, y)));
      pair.store(into, i, this.weights.pair(i), wanted);
    }
  }
}
