/**
 * A proportion strictly between 0 and 1, with mean μ and precision φ. With the shapes a = μφ and b = (1 − μ)φ,
 * ℓ = log Γ(a) + log Γ(b) − log Γ(φ) − (a − 1) log y − (b − 1) log(1 − y). The parameter is φ.
 */
import { Vector } from "../linalg/vector";
import { log1pInto, logInto } from "../math/elementwise";
import { incompleteBeta } from "../math/incomplete";
import { add, firstLane, mul, neg, splat, sub, times } from "../math/lanes";
import { Polygamma } from "../math/polygamma";
import { drawBeta } from "../random/continuous";
import { Random } from "../random/random";
import { PairExpansion, Want } from "./expansion";
import { Range } from "./family";
import { ProbabilityLink } from "./links/link";
import { Proportion } from "./proportion";

export class Beta extends Proportion {
  private logOutcome: Vector;
  private logComplement: Vector;
  private ofShape: Polygamma = new Polygamma();
  private ofPrecision: Polygamma = new Polygamma();
  private inversePrecision: f64 = 1;

  constructor(weights: Vector, link: ProbabilityLink) {
    super(weights, link, [Range.Positive]);
    this.logConcave = false;
    this.logOutcome = Vector.zeros(weights.length);
    this.logComplement = Vector.zeros(weights.length);
  }

  guess(out: Vector): void {
    const mean = this.average(this.outcome);
    for (let i = 0; i < out.length; i++) out[i] = 0.9 * this.outcome[i] + 0.1 * mean;
    this.link.apply(out);
  }

  start(predictor: Vector, share: f64): void {
    const mark = Arena.mark();
    const ratio = share * this.average(this.pearsonSquares(predictor));
    Arena.release(mark);
    this.setDispersion(min(max((1 + this.parameters[0]) / ratio - 1, 0.5), 1e12));
  }

  variance(_row: i32, mean: f64): f64 {
    return (mean * (1 - mean)) / (1 + this.parameters[0]);
  }

  cdf(_row: i32, mean: f64, value: f64): f64 {
    return incompleteBeta(value, mean * this.parameters[0], (1 - mean) * this.parameters[0]);
  }

  /** A draw that rounds to 0 or 1 is moved just inside. */
  draw(_row: i32, mean: f64, random: Random): f64 {
    const value = drawBeta(random, mean * this.parameters[0], (1 - mean) * this.parameters[0]);
    return min(max(value, 1e-300), 1 - F64.EPSILON / 2);
  }

  protected readOutcome(): void {
    const mark = Arena.mark();
    logInto(this.logOutcome, this.outcome);
    for (let i = 0; i < this.outcome.length; i++) this.logComplement[i] = -this.outcome[i];
    log1pInto(this.logComplement, this.logComplement);
    this.parameters[0] = 1;
    this.start(this.link.apply(Vector.zeros(this.outcome.length).fill(this.average(this.outcome))), 1);
    Arena.release(mark);
  }

  protected refresh(): void {
    this.inversePrecision = 1 / this.parameters[0];
    this.ofPrecision.moveTo(splat(this.parameters[0]), true);
    this.cancellation = abs(firstLane(this.ofPrecision.logGamma)) * Math.sqrt(<f64>this.outcome.length);
  }

  /** log Γ(a) − a log y. It depends on the share and on φ through log a alone, so one set of derivatives serves both. */
  protected expandSide(into: PairExpansion, i: i32, share: v128, failures: bool, wanted: i32): void {
    const higher = (wanted & (Want.Higher | Want.Mixed)) !== 0;
    const shape = times(this.parameters[0], f64x2.pmax(share, splat(1e-40)));
    const logY = failures ? this.logComplement.pair(i) : this.logOutcome.pair(i);
    const weight = this.weights.pair(i);
    const gamma = this.ofShape;
    gamma.moveTo(shape, higher);
    into.loss = mul(weight, sub(gamma.logGamma, mul(shape, logY)));
    into.first = mul(mul(weight, shape), sub(gamma.digamma, logY));
    into.lossBy = times(this.inversePrecision, into.first);
    if (!higher) return;
    const square = mul(weight, mul(shape, shape));
    const curved = mul(square, gamma.trigamma);
    into.second = add(into.first, curved);
    into.third = add(add(into.first, times(3, curved)), mul(mul(square, shape), gamma.tetragamma));
    into.firstBy = times(this.inversePrecision, into.second);
    into.secondBy = times(this.inversePrecision, into.third);
    into.twiceBy = times(this.inversePrecision * this.inversePrecision, curved);
  }

  protected expandRest(into: PairExpansion, i: i32): void {
    const weight = this.weights.pair(i);
    const gamma = this.ofPrecision;
    into.loss = mul(weight, sub(add(this.logOutcome.pair(i), this.logComplement.pair(i)), gamma.logGamma));
    into.lossBy = neg(mul(weight, gamma.digamma));
    into.twiceBy = neg(mul(weight, gamma.trigamma));
  }
}
