/**
 * Natural effects on the outcome's scale, by simulation. With Y(x, x′) the expected outcome at exposure x when the
 * mediators are as they would be at x′, the indirect effect is Y(high, high) − Y(high, low) and the direct one is
 * Y(high, low) − Y(low, low). A simulated trial keeps a real trial's covariates and its participant's means and
 * intercepts, and takes new slopes from their population.
 *
 * Three devices keep the simulation's own noise out of the intervals. Both exposures use the same random numbers. The
 * slopes' normal scores have exact first three moments. And the outcome's linear response to each mediator's departure
 * from its mean, which has expectation zero, is subtracted.
 */
import { Family } from "../../families/family";
import { cholesky } from "../../linalg/cholesky";
import { Matrix } from "../../linalg/matrix";
import { Indices, Vector } from "../../linalg/vector";
import { addScaled, dot, multiplyElements, pick, scale, sum } from "../../linalg/vector-math";
import { Random } from "../../random/random";
import { Fitted } from "../fitted";

const LARGEST: f64 = 1e100;
/** The step in η for a mean's slope. A control variate needs no precision, and a long step leaves a line exact. */
const STEP: f64 = 1.0 / 16;

/** What the simulation needs beside the equations. Variable 0 is the exposure, and variable e + 1 is equation e's response. */
export class Intervention {
  constructor(
    /**
     * For each equation's fixed columns and then its slopes, the variable whose within part it multiplies, or −1. Such
     * a fixed column holds only the multiplier.
     */
    public sources: Indices,
    /** For each participant: x̃ at the low and at the high exposure, and then each mediator's mean. */
    public participants: Matrix,
    /** A column for each draw, with the covariance matrix of all equations' slopes. */
    public covariances: Matrix,
  ) {}
}

/** The simulated trials of one draw. Every vector has a value a trial, and a list of variables has their within parts. */
class Trials {
  /** For each equation, η is its first column plus each later column times a variable. */
  private terms: Matrix[] = [];
  private participants: Indices;
  private last: i32;

  /** `slopes` has a column for each slope of each equation. */
  constructor(
    equations: Fitted[],
    private families: Family[],
    private intervention: Intervention,
    rows: Indices,
    slopes: Matrix,
    draw: i32,
  ) {
    const participants = equations[0].regression.terms[0].codes.picked(rows);
    const values = Vector.uninitialized(rows.length);
    this.participants = participants;
    this.last = equations.length - 1;
    for (let e = 0, source = 0, slope = 0; e < equations.length; e++) {
      const fitted = equations[e];
      const fixed = fitted.regression.fixed;
      const effects = fitted.regression.terms[0].columns.length;
      const terms = Matrix.zeros(rows.length, e + 2);
      for (let t = 0; t < rows.length; t++) terms.set(t, 0, fitted.effects.at(draw, participants[t] * effects));
      for (let c = 0; c < fixed.columns; c++) {
        const target = terms.column(1 + intervention.sources[source++]);
        addScaled(target, fitted.parameters.at(draw, c), pick(values, fixed.column(c), rows));
      }
      for (let k = 1; k < effects; k++)
        addScaled(terms.column(1 + intervention.sources[source++]), 1, slopes.column(slope++));
      this.terms.push(terms);
      fitted.moveTo(families[e], draw);
    }
  }

  /** The sums over the trials of the indirect and the direct effect. */
  effects(random: Random): Vector {
    const low: Vector[] = [this.own(0)];
    const high: Vector[] = [this.own(1)];
    const sensitivities = this.sensitivities(low[0], high[0]);
    let noise = 0.0;
    for (let e = 0; e < this.last; e++) noise += dot(sensitivities[e], this.simulate(e, low, high, random));
    const untreated = sum(this.means(this.last, low));
    low[0] = high[0];
    const crossed = sum(this.means(this.last, low));
    const sums = Vector.uninitialized(2);
    sums[0] = sum(this.means(this.last, high)) - crossed - noise;
    sums[1] = crossed - untreated;
    return sums;
  }

  /** Adds mediator e to both lists. Returns its departure from its mean at the high exposure, less that at the low. */
  private simulate(e: i32, low: Vector[], high: Vector[], random: Random): Vector {
    const family = this.families[e];
    const lower = family.locate(this.predictor(e, low));
    const higher = family.locate(this.predictor(e, high));
    const noise = this.own(2 + e);
    const twin = new Random(0);
    for (let t = 0; t < noise.length; t++) {
      memory.copy(changetype<usize>(twin), changetype<usize>(random), offsetof<Random>());
      const below = family.draw(t, lower[t], random);
      const above = family.draw(t, higher[t], twin);
      const centre = noise[t];
      noise[t] = above - family.mean(t, higher[t]) - (below - family.mean(t, lower[t]));
      lower[t] = below - centre;
      higher[t] = above - centre;
    }
    low.push(lower);
    high.push(higher);
    return noise;
  }

  /** ∂Y/∂ mediator for each mediator, along the means, halfway between the exposures. */
  private sensitivities(low: Vector, high: Vector): Vector[] {
    const variables: Vector[] = [low.clone()];
    addScaled(variables[0], 1, high);
    scale(variables[0], 0.5);
    const slopes: Vector[] = [];
    for (let e = 0; e <= this.last; e++) {
      const means = this.means(e, variables);
      slopes.push(this.means(e, variables, STEP));
      addScaled(slopes[e], -1, means);
      scale(slopes[e], 1 / STEP);
      if (e < this.last) addScaled(means, -1, this.own(2 + e));
      variables.push(means);
    }
    const result = new Array<Vector>(this.last);
    for (let m = this.last - 1; m >= 0; m--) {
      // By now each later equation's `slopes` is ∂Y/∂η.
      result[m] = Vector.zeros(low.length);
      for (let e = m + 1; e <= this.last; e++)
        addScaled(result[m], 1, multiplyElements(low.clone(), slopes[e], this.terms[e].column(2 + m)));
      multiplyElements(slopes[m], slopes[m], result[m]);
    }
    return result;
  }

  private means(e: i32, variables: Vector[], shift: f64 = 0): Vector {
    const predictor = this.predictor(e, variables);
    for (let t = 0; shift !== 0 && t < predictor.length; t++) predictor[t] += shift;
    return this.families[e].means(predictor, predictor);
  }

  private predictor(e: i32, variables: Vector[]): Vector {
    const predictor = this.terms[e].column(0).clone();
    const term = predictor.clone();
    for (let v = 0; v <= e; v++)
      addScaled(predictor, 1, multiplyElements(term, this.terms[e].column(1 + v), variables[v]));
    return predictor;
  }

  /** A column of the participants' values, as a new vector with one for each trial. */
  private own(column: i32): Vector {
    const participants = this.participants;
    return pick(Vector.uninitialized(participants.length), this.intervention.participants.column(column), participants);
  }
}

/** The draws of the indirect and then of the direct effect, each averaged over 2 · `pairs` trials spread evenly over the rows. */
export function naturalEffects(equations: Fitted[], intervention: Intervention, pairs: i32, random: Random): Vector {
  const count = equations[0].regression.rows;
  const draws = equations[0].draws;
  const size = <i32>Math.round(Math.sqrt(intervention.covariances.rows));
  const scores = normalScores(random, pairs, size);
  const families: Family[] = [];
  for (let e = 0; e < equations.length; e++)
    families.push(equations[e].regression.specification.over(2 * pairs, null, null));
  const rows = Indices.uninitialized(2 * pairs);
  const slopes = Matrix.zeros(rows.length, size);
  const result = Vector.zeros(2 * draws);
  const mark = Arena.mark();
  for (let draw = 0; draw < draws; draw++) {
    const factor = Matrix.over(intervention.covariances.column(draw), size, size);
    cholesky(factor);
    const phase = random.uniform();
    for (let t = 0; t < rows.length; t++) rows[t] = min(<i32>(((t + phase) * count) / rows.length), count - 1);
    for (let k = 0; k < size; k++) {
      for (let t = 0, pair = draw % pairs; t < rows.length; t += 2, pair = pair + 1 < pairs ? pair + 1 : 0) {
        let slope = 0.0;
        for (let l = 0; l <= k; l++) slope += factor.at(l, k) * scores.at(pair, l);
        slopes.set(t, k, slope);
        slopes.set(t + 1, k, -slope);
      }
    }
    const sums = new Trials(equations, families, intervention, rows, slopes, draw).effects(random);
    result[draw] = bounded(sums[0] / rows.length);
    result[draws + draw] = bounded(sums[1] / rows.length);
    Arena.release(mark);
  }
  return result;
}

/** A mean under a log link can overflow. Such a draw stays finite, and so leaves the median and the interval standing. */
function bounded(effect: f64): f64 {
  return isNaN(effect) ? LARGEST : max(min(effect, LARGEST), -LARGEST);
}

/** Normal draws, made orthogonal with mean square 1. Each row is used with both signs. */
function normalScores(random: Random, rows: i32, columns: i32): Matrix {
  const scores = Matrix.uninitialized(rows, columns);
  for (let k = 0; k < columns; k++) {
    const column = scores.column(k);
    random.fillNormal(column);
    for (let l = 0; l < k; l++) addScaled(column, -dot(column, scores.column(l)) / rows, scores.column(l));
    scale(column, Math.sqrt(rows / dot(column, column)));
  }
  return scores;
}
