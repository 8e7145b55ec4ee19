/** Where a generalised model's descents start. No start depends on the order or the units of the effects. */
import { Covariance, ZERO_SD } from "../covariance/covariance";
import { Want } from "../families/expansion";
import { Matrix } from "../linalg/matrix";
import { product } from "../linalg/products";
import { Vector } from "../linalg/vector";
import { dot, scale, sum } from "../linalg/vector-math";
import { Structure } from "../mixed/structure";
import { Point } from "../optimize/point";
import { magnifiedTerms } from "./cluster-separation";
import { MarginalModel } from "./marginal-model";

const USUAL_SD = 0.7;
const INNER_SD = 1.0;
const WIDE_SD = 3.0;
const WIDENING = 3.0;
/** With more effects than this, the starts in models inside would cost too much. */
const MOST_EFFECTS = 8;

export class Starts {
  /** The regression's free parameters: with none of any excess variance left for the random effects, and with half. */
  plain: Vector;
  private shared: Vector;
  /** The sum of the rows' weights ℓ″ there. */
  private information: f64;

  /**
   * The model's modes must hold the regression on the fixed effects alone, whose `coefficients` are given. Without
   * `informed`, every row is separated, and nothing is left to estimate.
   */
  constructor(
    private model: MarginalModel,
    coefficients: Vector,
    private informed: bool,
  ) {
    const plain = freeStart(model, coefficients, informed ? 1 : 0);
    this.plain = plain;
    this.shared = model.modes.mixed && informed ? freeStart(model, coefficients, 0.5) : plain;
    this.information = totalWeight(model);
  }

  /** The regression's estimates, with uncorrelated effects of a moderate SD. */
  usual(): Point {
    return this.spherical(USUAL_SD);
  }

  /** The same with a large one, at which the clusters' effects are all but free. */
  wide(): Point {
    return this.spherical(WIDE_SD);
  }

  /** A point's covariances in their own proportions, with SDs several times as large. */
  widened(point: Point): Point {
    return this.at(magnifiedTerms(point, WIDENING));
  }

  /** The given covariances, on the scale that suits the rows' weights, with the regression's estimates. */
  at(terms: Covariance[]): Point {
    const scaled = new Array<Covariance>(terms.length);
    for (let t = 0; t < terms.length; t++)
      scaled[t] = terms[t].withUnit(min(4, <f64>this.model.structure.placements[t].term.levels / this.information));
    return new Point(scaled, this.shared);
  }

  /** Each term alone, and all but it; and likewise each effect. */
  inner(): Point[] {
    const usual = this.usual();
    const terms = usual.terms;
    let effects = 0;
    for (let t = 0; t < terms.length; t++) effects += terms[t].size;
    if (effects < 2 || effects > MOST_EFFECTS || !this.informed) return [];
    const subsets: i32[] = [(1 << effects) - 1];
    for (let t = 0, first = 0; t < terms.length; first += terms[t++].size) {
      addWithComplement(subsets, ((1 << terms[t].size) - 1) << first);
      for (let j = 0; j < terms[t].size && !terms[t].structured; j++) addWithComplement(subsets, 1 << (first + j));
    }
    const starts = new Array<Point>(subsets.length - 1);
    for (let i = 0; i < starts.length; i++)
      starts[i] = withEffects(this.model.structure, usual, subsets[i + 1], INNER_SD);
    return starts;
  }

  /** A point with the signs of one effect's correlations reversed, for each effect of a correlated term. */
  mirrored(point: Point): Point[] {
    const starts: Point[] = [];
    for (let t = 0; t < point.terms.length; t++) {
      const covariance = point.terms[t];
      const placement = this.model.structure.placements[t];
      if (!covariance.correlated || covariance.structured) continue;
      for (let j = covariance.size > 2 ? 0 : 1; j < covariance.size; j++) {
        const given = product(placement.toOriginal, covariance.factor());
        for (let k = 0; k < given.columns; k++) given.set(j, k, -given.at(j, k));
        starts.push(point.withTerm(t, withFactor(covariance, product(placement.toWhitened, given))));
      }
    }
    return starts;
  }

  private spherical(sd: f64): Point {
    const terms = this.model.structure.start(this.shared).terms;
    for (let t = 0; t < terms.length; t++) terms[t] = terms[t].spherical(this.informed ? sd : ZERO_SD);
    return this.at(terms);
  }
}

/** The regression's coefficients, and auxiliary parameters that explain `share` of its excess variance. */
function freeStart(model: MarginalModel, coefficients: Vector, share: f64): Vector {
  const auxiliary = model.auxiliary;
  const free = Vector.uninitialized(model.fixed.count + auxiliary.count);
  model.fixed.toCoordinates(free, coefficients);
  if (share > 0) auxiliary.family.start(model.modes.iterate.predictor, share);
  free.slice(model.fixed.count, auxiliary.count).copyFrom(auxiliary.read());
  return free;
}

function totalWeight(model: MarginalModel): f64 {
  if (!model.auxiliary.count) return sum(model.modes.expansion.second);
  const mark = Arena.mark();
  const total = abs(sum(model.auxiliary.expand(model.modes.iterate.predictor, Want.Higher).second));
  Arena.release(mark);
  return total;
}

/** A subset has a bit for each effect, and the first is the whole. */
function addWithComplement(subsets: i32[], subset: i32): void {
  if (subsets.includes(subset)) return;
  subsets.push(subset);
  subsets.push(subsets[0] & ~subset);
}

/** The subset's effects are independent, and each moves the predictor by `sd` in root mean square. */
function withEffects(structure: Structure, usual: Point, subset: i32, sd: f64): Point {
  const terms = usual.terms.slice();
  for (let t = 0; t < terms.length; subset >>= terms[t++].size) {
    const factor = structure.placements[t].toWhitened.clone();
    for (let j = 0; j < factor.columns; j++) {
      const column = factor.column(j);
      scale(column, (subset >> j) & 1 ? sd / Math.sqrt(dot(column, column)) : 0);
    }
    terms[t] = withFactor(terms[t], factor);
  }
  return new Point(terms, usual.free);
}

/** The covariance of the same kind that is nearest to FFᵀ, for a whitened F. */
function withFactor(covariance: Covariance, factor: Matrix): Covariance {
  return covariance.nearestWhitened(product(factor, factor.transposed()));
}
