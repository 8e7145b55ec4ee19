/** What a replicate records of a fit beyond its deviance: its estimates, and the sampling distributions that tests need. */
import { Matrix } from "../linalg/matrix";
import { Indices, Vector } from "../linalg/vector";
import { scale } from "../linalg/vector-math";
import { Point } from "../optimize/point";
import { Estimates, Refit } from "./refit";
import { meanVariance } from "./truth";

const TESTED = -2;

/** Some coefficients that are tested together. Their part of a record is ν, their estimates, C, and then each Cₖ. */
export class Subset {
  constructor(
    public picks: Indices,
    public place: i32,
    /** How many Cₖ it has room for. Without any, the variances are taken as known. */
    public room: i32,
    /** For an interval: the true coefficient that it should hold, or −1 for zero. For a test, `TESTED`. */
    public centre: i32,
  ) {}

  /** An interval holds a value within `reach` standard errors at any degrees of freedom, and then needs no Cₖ. */
  needsSensitivities(estimates: Estimates, truth: Vector, reach: f64): bool {
    if (this.centre === TESTED) return this.room > 0;
    const j = this.picks[0];
    const error = estimates.coefficients[j] - (this.centre < 0 ? 0 : truth[this.centre]);
    return error * error >= reach * reach * estimates.covariance.at(j, j);
  }

  write(record: Vector, estimates: Estimates, sensitivities: Matrix[]): void {
    const size = this.picks.length;
    record[this.place] = estimates.degrees;
    for (let j = 0; j < size; j++) record[this.place + 1 + j] = estimates.coefficients[this.picks[j]];
    for (let k = -1, at = this.place + 1 + size; k < min(this.room, sensitivities.length); k++) {
      const matrix = k < 0 ? estimates.covariance : sensitivities[k];
      for (let j = 0; j < size; j++)
        for (let i = 0; i < size; i++) record[at++] = matrix.at(this.picks[i], this.picks[j]);
    }
  }
}

export class Reading {
  subsets: Subset[] = [];

  constructor(
    /** The place of its fit in the engine. */
    public fit: i32,
    /** Whether the model is first fitted again by the other of ML and REML. */
    public byOtherEstimator: bool,
    /** That fit is spared where the first has every subset within so many standard errors of its true value. */
    private near: f64,
    /** Where its results go, or −1: 1 if it is singular, σ, the mean random variance, the estimates, their errors, each Σ. */
    private place: i32,
    /** How many estimates there is room for. */
    private size: i32,
  ) {}

  /** For a model at its first optimum. */
  needsOtherEstimator(model: Refit, truth: Vector): bool {
    if (!this.byOtherEstimator || this.near === 0) return this.byOtherEstimator;
    const estimates = model.estimates();
    for (let s = 0; s < this.subsets.length; s++)
      if (this.subsets[s].needsSensitivities(estimates, truth, this.near)) return true;
    return false;
  }

  /** For a model at its optimum, which is `point`. */
  write(record: Vector, model: Refit, point: Point, truth: Vector, reach: f64): void {
    const estimates = model.estimates();
    if (this.place >= 0) this.writeEstimates(record, model, point, estimates);
    let needed = false;
    for (let s = 0; s < this.subsets.length; s++)
      needed = needed || this.subsets[s].needsSensitivities(estimates, truth, reach);
    const sensitivities = needed ? model.sensitivities() : new Array<Matrix>(0);
    for (let s = 0; s < this.subsets.length; s++) this.subsets[s].write(record, estimates, sensitivities);
  }

  private writeEstimates(record: Vector, model: Refit, point: Point, estimates: Estimates): void {
    const size = this.size;
    let at = this.place + 3;
    record[this.place] = <f64>point.isSingular();
    record[this.place + 1] = estimates.sigma;
    for (let j = 0; j < size; j++) record[at++] = j < estimates.coefficients.length ? estimates.coefficients[j] : NaN;
    for (let j = 0; j < size; j++)
      record[at++] = j < estimates.covariance.rows ? Math.sqrt(estimates.covariance.at(j, j)) : NaN;
    const entries = model.structure.entriesAt(point, false);
    scale(entries, estimates.scale);
    record.slice(at, entries.length).copyFrom(entries);
    const placements = model.structure.placements;
    for (let t = 0; t < placements.length; t++) {
      const width = placements[t].size;
      record[this.place + 2] += meanVariance(
        placements[t].term,
        Matrix.over(record.slice(at, width * width), width, width),
      );
      at += width * width;
    }
  }
}
