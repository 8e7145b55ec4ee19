/**
 * k successes in n trials whose probability is beta, with mean μ and precision 1/h. With the rising product R,
 * ℓ = R(1, h, n) − R(μ, h, k) − R(1 − μ, h, n − k) − log C(n, k). The parameter is h, and h = 0 is the binomial.
 */
import { Vector } from "../linalg/vector";
import { sum } from "../linalg/vector-math";
import { firstLane, neg, splat, sub } from "../math/lanes";
import { drawBeta } from "../random/continuous";
import { Random } from "../random/random";
import { Binomial } from "./binomial";
import { PairExpansion, Want } from "./expansion";
import { Range } from "./family";
import { ProbabilityLink } from "./links/link";
import { expandRising, RisingTable } from "./rising";

export class BetaBinomial extends Binomial {
  private trials: RisingTable;
  private scratch: PairExpansion = new PairExpansion();

  constructor(trials: Vector, link: ProbabilityLink) {
    super(trials, link, [Range.Vanishing]);
    this.logConcave = false;
    this.trials = new RisingTable(trials);
    this.unit = <f64>trials.length / sum(trials);
  }

  start(predictor: Vector, share: f64): void {
    this.startExcess(predictor, share, 2);
  }

  variance(row: i32, mean: f64): f64 {
    const h = this.parameters[0];
    return (super.variance(row, mean) * (1 + this.weights[row] * h)) / (1 + h);
  }

  draw(row: i32, mean: f64, random: Random): f64 {
    const h = this.parameters[0];
    return super.draw(row, h > 0 && mean < 1 ? drawBeta(random, mean / h, (1 - mean) / h) : mean, random);
  }

  /** Each mass follows from the one before. */
  protected cdfOfCount(trials: f64, mean: f64, successes: f64): f64 {
    const h = this.parameters[0];
    const rest = max(1 - mean, 1e-40);
    expandRising(this.scratch, f64x2(rest, 1), h, splat(trials), Want.Loss);
    let logMass = f64x2.extract_lane(this.scratch.loss, 1) - firstLane(this.scratch.loss);
    let total = Math.exp(logMass);
    for (let k = 0.0; k < successes; k++) {
      logMass += Math.log(((trials - k) * (mean + k * h)) / ((k + 1) * (rest + (trials - k - 1) * h)));
      total += Math.exp(logMass);
    }
    return min(total, 1);
  }

  protected refresh(): void {
    this.trials.moveTo(this.parameters[0]);
  }

  protected expandSide(into: PairExpansion, i: i32, share: v128, failures: bool, wanted: i32): void {
    expandRising(into, share, this.parameters[0], this.count(i, failures), wanted);
  }

  protected expandRest(into: PairExpansion, i: i32): void {
    const trials = this.trials;
    into.loss = sub(this.constants.pair(i), trials.pair(trials.loss, i));
    into.lossBy = neg(trials.pair(trials.lossBy, i));
    into.twiceBy = neg(trials.pair(trials.twiceBy, i));
  }
}
