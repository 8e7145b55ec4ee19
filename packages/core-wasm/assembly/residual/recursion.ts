/**
 * Whitening in time linear in the rows, for a structure that predicts each row by a gain g times what came before it.
 * With B for "what came before" and v for the prediction's variance, L⁻¹ = diag(v)^(−½)·(I − diag(g)·B).
 */
import { Prediction, SerialCorrelation } from "../covariance/correlation";
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { addScaled, dot, multiplyElements } from "../linalg/vector-math";
import { Blocks } from "./blocks";
import { Operator, PairSums, Whitened, Whitener } from "./whitener";

export class Recursion extends Whitener {
  /** For each row: g, √v and its reciprocal; and the slopes λ = v′/v and κ = g′/√v, with respect to θ. */
  private gains: Vector;
  private sds: Vector;
  private precisions: Vector;
  private varianceSlopes: Vector;
  private gainSlopes: Vector;
  /** 1 where a row passes on the sum of those before it, as well as itself. */
  private carries: Vector;
  /** tr(M) = Σ λ. */
  private trace: f64 = 0;

  constructor(
    private correlation: SerialCorrelation,
    private blocks: Blocks,
  ) {
    super();
    const carries = Vector.zeros(blocks.rows);
    for (let r = 0; correlation.cumulative && r < blocks.runs.length; r++) {
      const run = blocks.runs[r];
      for (let first = run.first; first < run.end; first += run.size) carries.slice(first + 1, run.size - 1).fill(1);
    }
    this.carries = carries;
    this.gains = Vector.uninitialized(blocks.rows);
    this.sds = Vector.uninitialized(blocks.rows);
    this.precisions = Vector.uninitialized(blocks.rows);
    this.varianceSlopes = Vector.uninitialized(blocks.rows);
    this.gainSlopes = Vector.uninitialized(blocks.rows);
  }

  set(theta: Vector): bool {
    const correlation = this.correlation;
    const times = this.blocks.times;
    const rho = correlation.natural(theta)[0];
    const chain = correlation.naturalSlope(rho);
    const step = new Prediction();
    let lag = NaN;
    let logVariance = 0.0;
    this.logDeterminant = this.trace = 0;
    this.leastVariance = 1;
    for (let r = 0; r < this.blocks.runs.length; r++) {
      const run = this.blocks.runs[r];
      this.setRow(run.first, 0, 1, 0, 0);
      for (let row = run.first + 1; row < run.first + run.size; row++) {
        if (correlation.cumulative || times[row] - times[row - 1] !== lag) {
          lag = times[row] - times[row - 1];
          correlation.predict(step, rho, lag, row - run.first);
          logVariance = Math.log(step.variance);
          this.leastVariance = min(this.leastVariance, step.variance);
        }
        const sd = Math.sqrt(step.variance);
        this.setRow(row, step.gain, sd, (chain * step.varianceSlope) / step.variance, (chain * step.gainSlope) / sd);
        this.logDeterminant += run.weight * logVariance;
        this.trace += run.weight * this.varianceSlopes[row];
      }
      // The run's other blocks are copies of its first, made by doubling.
      for (let done = run.size; run.first + done < run.end; done *= 2)
        this.copyRows(run.first, run.first + done, min(done, run.end - run.first - done));
    }
    return this.leastVariance > 0;
  }

  /** From the correlation of neighbours, at their mean lag. */
  estimate(residuals: Vector): Vector {
    const sums = new PairSums();
    let lags = 0.0;
    let pairs = 0.0;
    const mark = Arena.mark();
    for (let r = 0; r < this.blocks.runs.length; r++) {
      const run = this.blocks.runs[r];
      const own = <f64>(run.size - 1);
      for (let first = run.first; first < run.end; first += run.size) {
        const share = run.weight / run.blocks;
        sums.add(residuals.slice(first, run.size - 1), residuals.slice(first + 1, run.size - 1), own * share);
        Arena.release(mark);
      }
      lags += run.weight * (this.blocks.times[run.first + run.size - 1] - this.blocks.times[run.first]);
      pairs += run.weight * own;
    }
    return Vector.uninitialized(1).fill(this.correlation.fromLag(sums.correlation, pairs > 0 ? lags / pairs : 1));
  }

  apply(out: Vector, x: Vector, operator: Operator): Vector {
    if (operator === Operator.Whiten)
      return multiplyElements(out, this.lessEarlier(out, x, this.gains), this.precisions);
    if (operator === Operator.Colour) return this.accumulate(multiplyElements(out, x, this.sds));
    if (operator === Operator.WhitenTransposed)
      return this.lessLater(multiplyElements(out, x, this.precisions), this.gains);
    return multiplyElements(out, this.accumulateBackward(out.copyFrom(x)), this.sds);
  }

  innovationSds(out: Vector): Vector {
    return out.copyFrom(this.sds);
  }

  /** M = diag(λ) + diag(κ)·BL + LᵀBᵀ·diag(κ). */
  addSlope(out: Vector, x: Whitened, direction: Vector): void {
    const amount = direction[0];
    if (amount === 0) return;
    const mark = Arena.mark();
    const part = Vector.uninitialized(out.length);
    addScaled(out, amount, multiplyElements(part, this.varianceSlopes, x.values));
    addScaled(out, amount, this.timesEarlier(part, x.coloured));
    addScaled(this.lessLater(part.copyFrom(x.values), this.gainSlopes), -1, x.values);
    addScaled(out, -amount, this.apply(Vector.uninitialized(out.length), part, Operator.ColourTransposed));
    Arena.release(mark);
  }

  gradient(out: Vector, left: Vector[], right: Vector[]): void {
    const mark = Arena.mark();
    const work = Matrix.uninitialized(this.blocks.rows, 2);
    out[0] = this.trace;
    for (let s = 0; s < left.length; s++) {
      const coloured = this.apply(work.column(0), right[s], Operator.Colour);
      out[0] -= 2 * dot(left[s], this.timesEarlier(work.column(1), coloured));
      out[0] -= dot(left[s], multiplyElements(work.column(1), this.varianceSlopes, right[s]));
    }
    Arena.release(mark);
  }

  /** out = diag(κ)·Bx */
  private timesEarlier(out: Vector, x: Vector): Vector {
    if (!this.correlation.cumulative) {
      const rest = out.length - 1;
      multiplyElements(out.slice(1, rest), this.gainSlopes.slice(1, rest), x);
      out[0] = 0;
      return out;
    }
    for (let i = 0, earlier = 0.0; i < out.length; i++) {
      out[i] = this.gainSlopes[i] * earlier;
      earlier = this.carries[i] * earlier + x[i];
    }
    return out;
  }

  /** out = (I − diag(gains)·B)x. A block's first row has no gain, so nothing passes between blocks. */
  private lessEarlier(out: Vector, x: Vector, gains: Vector): Vector {
    const rows = out.length;
    let i = 1;
    out[0] = x[0];
    for (const end = this.correlation.cumulative ? 0 : rows - 1; i < end; i += 2)
      out.setPair(i, f64x2.sub(x.pair(i), f64x2.mul(gains.pair(i), x.pair(i - 1))));
    for (let earlier = x[i - 1]; i < rows; i++) {
      out[i] = x[i] - gains[i] * earlier;
      earlier = this.carries[i] * earlier + x[i];
    }
    return out;
  }

  /** Overwrites x with (I − diag(g)·B)⁻¹x. Two rows a turn halve the chain of operations that wait for each other. */
  private accumulate(x: Vector): Vector {
    const gains = this.gains;
    const carries = this.carries;
    const rows = x.length;
    let earlier = 0.0;
    for (let i = 0; i + 1 < rows; i += 2) {
      const first = x[i];
      const second = x[i + 1];
      const kept = carries[i] + gains[i];
      const keptNext = carries[i + 1] + gains[i + 1];
      x[i] = first + gains[i] * earlier;
      x[i + 1] = second + gains[i + 1] * (kept * earlier + first);
      earlier = keptNext * kept * earlier + (keptNext * first + second);
    }
    if (rows & 1) x[rows - 1] += gains[rows - 1] * earlier;
    return x;
  }

  /** Overwrites x with (I − Bᵀ·diag(g))⁻¹x, in the same way. */
  private accumulateBackward(x: Vector): Vector {
    const gains = this.gains;
    const carries = this.carries;
    let later = 0.0;
    for (let i = x.length - 1; i > 0; i -= 2) {
      const passed = gains[i] * x[i];
      const passedNext = gains[i - 1] * x[i - 1];
      const kept = carries[i] + gains[i];
      const keptNext = carries[i - 1] + gains[i - 1];
      x[i] += later;
      x[i - 1] += kept * later + passed;
      later = keptNext * kept * later + (keptNext * passed + passedNext);
    }
    if (x.length & 1) x[0] += later;
    return x;
  }

  /** Overwrites x with (I − Bᵀ·diag(gains))x. */
  private lessLater(x: Vector, gains: Vector): Vector {
    const carries = this.carries;
    let first = 0;
    for (const end = this.correlation.cumulative ? 0 : x.length - 2; first < end; first += 2)
      x.setPair(first, f64x2.sub(x.pair(first), f64x2.mul(gains.pair(first + 1), x.pair(first + 1))));
    for (let i = x.length - 1, later = 0.0; i >= first; i--) {
      const value = x[i];
      x[i] = value - later;
      later = carries[i] * later + gains[i] * value;
    }
    return x;
  }

  private setRow(row: i32, gain: f64, sd: f64, varianceSlope: f64, gainSlope: f64): void {
    this.gains[row] = gain;
    this.sds[row] = sd;
    this.precisions[row] = 1 / sd;
    this.varianceSlopes[row] = varianceSlope;
    this.gainSlopes[row] = gainSlope;
  }

  private copyRows(from: i32, to: i32, count: i32): void {
    const tables = [this.gains, this.sds, this.precisions, this.varianceSlopes, this.gainSlopes];
    for (let t = 0; t < tables.length; t++) tables[t].slice(to, count).copyFrom(tables[t].slice(from, count));
  }
}
