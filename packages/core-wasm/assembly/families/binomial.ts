/** The proportion y of successes in n trials: ℓ = −ny log μ − n(1 − y) log(1 − μ) − log C(n, ny). */
import { Vector } from "../linalg/vector";
import { dot } from "../linalg/vector-math";
import { logGamma } from "../math/gamma";
import { incompleteBeta } from "../math/incomplete";
import { add, div, mul, neg, once, plus, reciprocal, splat, sub } from "../math/lanes";
import { LogProduct } from "../math/log-product";
import { Simd } from "../math/simd";
import { drawBinomial } from "../random/counts";
import { Random } from "../random/random";
import { Expansion, PairExpansion, Want } from "./expansion";
import { Range } from "./family";
import { ProbabilityLink } from "./links/link";
import { Logit } from "./links/logit";
import { Proportion } from "./proportion";

/** A lane's product of this many rows' factors, each at most 2, stays finite. */
const ROWS_A_PRODUCT = 1024;

export class Binomial extends Proportion {
  /** −log C(n, ny). */
  protected constants: Vector;

  constructor(trials: Vector, link: ProbabilityLink, ranges: Range[] = []) {
    super(trials, link, ranges);
    this.constants = Vector.zeros(trials.length);
  }

  /** The link of the observed proportion, with half a success and half a failure more. */
  guess(out: Vector): void {
    for (let i = 0; i < out.length; i += 2) {
      out.setPair(i, div(plus(0.5, this.count(i, false)), plus(1, this.weights.pair(i))));
    }
    this.link.apply(out);
  }

  openSide(row: i32): f64 {
    return <f64>(<i32>(this.outcome[row] === 1) - <i32>(this.outcome[row] === 0));
  }

  variance(row: i32, mean: f64): f64 {
    return (mean * (1 - mean)) / this.weights[row];
  }

  cdf(row: i32, mean: f64, value: f64): f64 {
    const trials = this.weights[row];
    const successes = floor(trials * value + 1e-6);
    if (successes < 0 || successes >= trials) return <f64>(successes >= 0);
    return trials === 1 ? 1 - mean : this.cdfOfCount(trials, mean, successes);
  }

  draw(row: i32, mean: f64, random: Random): f64 {
    return drawBinomial(random, this.weights[row], mean) / this.weights[row];
  }

  before(row: i32, value: f64): f64 {
    return (ceil(this.weights[row] * value - 1e-6) - 1) / this.weights[row];
  }

  protected cdfOfCount(trials: f64, mean: f64, successes: f64): f64 {
    return incompleteBeta(1 - mean, trials - successes, successes + 1);
  }

  protected readOutcome(): void {
    for (let i = 0; i < this.outcome.length; i++) {
      const trials = this.weights[i];
      const successes = nearest(trials * this.outcome[i]);
      const inner = successes > 0 && successes < trials;
      this.constants[i] = inner ? logGamma(successes + 1) + logGamma(trials - successes + 1) - logGamma(trials + 1) : 0;
    }
    this.cancellation = Math.sqrt(dot(this.constants, this.constants));
  }

  protected expandSide(into: PairExpansion, i: i32, share: v128, failures: bool, wanted: i32): void {
    into.first = neg(this.count(i, failures));
    if (wanted & Want.Loss) into.loss = mul(into.first, Simd.logNormal(share));
  }

  protected expandRest(into: PairExpansion, i: i32): void {
    into.loss = this.constants.pair(i);
  }

  protected repeats(_row: i32): f64 {
    return 1;
  }

  @inline protected count(i: i32, failures: bool): v128 {
    const trials = this.weights.pair(i);
    const successes = f64x2.nearest(mul(trials, this.outcome.pair(i)));
    return failures ? sub(trials, successes) : successes;
  }
}

/** The canonical link needs no chain rule: ℓ = n(log(1 + e^η) − yη), and the constant. */
export class LogitBinomial extends Binomial {
  /** Whether no row has more than one trial. */
  private binary: bool = true;

  constructor(trials: Vector) {
    super(trials, new Logit());
    this.selfConcordant = true;
    for (let i = 0; i < trials.length; i++) if (trials[i] !== 0 && trials[i] !== 1) this.binary = false;
  }

  /** With one trial a row, the logarithms can be taken of a running product. */
  lossAndGradient(predictor: Vector, first: Vector, gradient: Vector): f64 {
    const rows = predictor.length;
    if (!this.binary || rows & 1) return super.lossAndGradient(predictor, first, gradient);
    const mark = Arena.mark();
    const logs = new LogProduct();
    const outcome = this.outcome;
    const weights = this.weights;
    let linear = splat(0);
    for (let start = 0; start < rows; start += ROWS_A_PRODUCT) {
      let product = splat(1);
      for (let i = start, end = min(start + ROWS_A_PRODUCT, rows); i < end; i += 2) {
        const eta = predictor.pair(i);
        const trials = weights.pair(i);
        const odds = Logit.lesserOdds(eta);
        const gap = LogitBinomial.gap(eta, outcome.pair(i));
        linear = add(linear, mul(mul(trials, gap), eta));
        product = mul(product, plus(1, mul(trials, odds)));
        first.setPair(i, mul(trials, add(gap, LogitBinomial.mirrored(div(odds, plus(1, odds)), eta))));
      }
      logs.multiply(product);
    }
    const total = Simd.sum(linear) + logs.log();
    Arena.release(mark);
    return total;
  }

  /** n(μ − y), nμ(1 − μ) and nμ(1 − μ)(1 − 2μ), all from the lesser of μ and 1 − μ, so that the tails keep their digits. */
  protected expand(into: Expansion, predictor: Vector, wanted: i32): void {
    const outcome = this.outcome;
    const weights = this.weights;
    const constants = this.constants;
    for (let i = 0, rows = predictor.length; i < rows; i += 2) {
      const eta = predictor.pair(i);
      const trials = weights.pair(i);
      const odds = once(Logit.lesserOdds(eta));
      const gap = LogitBinomial.gap(eta, outcome.pair(i));
      if (wanted & Want.Loss) {
        into.loss.setPair(i, add(mul(trials, add(mul(gap, eta), Simd.log1p(odds))), constants.pair(i)));
      }
      if (wanted === Want.Loss) continue;
      const greater = once(reciprocal(plus(1, odds)));
      const lesser = mul(odds, greater);
      if (wanted & Want.First) into.first.setPair(i, mul(trials, add(gap, LogitBinomial.mirrored(lesser, eta))));
      if (wanted & Want.Higher) {
        const second = mul(trials, mul(lesser, greater));
        into.setHigher(i, second, mul(second, LogitBinomial.mirrored(sub(greater, lesser), eta)));
      }
    }
  }

  /** The likelier of 0 and 1, less y. */
  @inline private static gap(eta: v128, y: v128): v128 {
    return sub(v128.and(f64x2.gt(eta, splat(0)), splat(1)), y);
  }

  /** −x where η is positive, and else x. */
  @inline private static mirrored(x: v128, eta: v128): v128 {
    return v128.xor(x, v128.and(f64x2.gt(eta, splat(0)), splat(-0.0)));
  }
}
