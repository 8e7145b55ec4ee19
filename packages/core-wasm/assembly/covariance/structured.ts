/**
 * A random term with a structure: Σ = S·C(ρ)·S for its columns as given, S being diagonal. The parameters are roots u
 * of the SDs, or the one shared SD, and then an angle whose sine gives ρ. Every value of them is valid, and each
 * boundary lies at a finite one.
 */
import { Matrix } from "../linalg/matrix";
import { product, sandwich } from "../linalg/products";
import { Indices, Vector } from "../linalg/vector";
import { dot } from "../linalg/vector-math";
import { SerialCorrelation } from "./correlation";
import { Covariance, LIFT } from "./covariance";

const STARTING_CORRELATION = 0.3;
const QUARTER_TURN = Math.PI / 2;

/** What all of one term's covariances share. */
export class TermStructure {
  /** The number of SDs among the parameters. */
  spreads: i32;
  /** The root mean square of each given column, or of all if they share an SD. A parameter's SD is in this unit. */
  lengths: Vector;

  constructor(
    public correlation: SerialCorrelation,
    public homogeneous: bool,
    /** The columns in order of time. */
    private order: Indices,
    public toWhitened: Matrix,
    public toOriginal: Matrix,
  ) {
    const size = toWhitened.rows;
    const lengths = Vector.uninitialized(size);
    for (let i = 0; i < size; i++) lengths[i] = Math.sqrt(dot(toWhitened.column(i), toWhitened.column(i)));
    this.lengths = homogeneous ? lengths.fill(Math.sqrt(dot(lengths, lengths) / size)) : lengths;
    this.spreads = homogeneous ? 1 : size;
  }

  /** The parameter of an SD, in the unit of `lengths`. */
  rootOf(sd: f64): f64 {
    return this.homogeneous ? sd : Math.sqrt(sd);
  }

  angleOf(rho: f64): f64 {
    const lower = this.correlation.lower;
    return Math.asin(max(-1.0, min(1.0, (2 * rho - 1 - lower) / (1 - lower))));
  }

  /** Σ for the given columns, or its derivative with respect to one parameter if `by` is not negative. */
  matrixAt(values: Vector, by: i32): Matrix {
    const size = this.lengths.length;
    const sds = Vector.uninitialized(size);
    const slopes = Vector.zeros(size);
    for (let i = 0; i < size; i++) {
      const own = this.homogeneous ? 0 : i;
      sds[i] = (this.homogeneous ? values[0] : values[i] * values[i]) / this.lengths[i];
      if (own === by) slopes[i] = (this.homogeneous ? 1 : 2 * values[i]) / this.lengths[i];
    }
    const angle = values[this.spreads];
    const half = (1 - this.correlation.lower) / 2;
    const rho = 1 - half * (1 - Math.sin(angle));
    const matrix = Matrix.uninitialized(size, size);
    for (let lag = 0; lag < size; lag++) {
      let entry = lag ? this.correlation.at(rho, lag) : 1;
      if (by === this.spreads) entry = lag ? this.correlation.slopeAt(rho, lag) * half * Math.cos(angle) : 0;
      for (let time = lag; time < size; time++) {
        const i = min(this.order[time - lag], this.order[time]);
        const j = max(this.order[time - lag], this.order[time]);
        const bySd = by >= 0 && by < this.spreads;
        matrix.set(i, j, entry * (bySd ? slopes[i] * sds[j] + sds[i] * slopes[j] : sds[i] * sds[j]));
      }
    }
    return matrix.mirrorUpper();
  }

  /** Parameters near a matrix for the given columns, and exact if it has the structure. ρ stays where nothing shows it. */
  valuesNear(sigma: Matrix, angle: f64): Vector {
    const size = sigma.rows;
    const values = Vector.uninitialized(this.spreads + 1);
    const sds = sigma.diagonal();
    for (let i = 0; i < size; i++) sds[i] = Math.sqrt(max(0, sds[i]));
    if (this.homogeneous) sds.fill(Math.sqrt(dot(sds, sds) / size));
    for (let i = 0; i < this.spreads; i++) values[i] = this.rootOf(sds[i] * this.lengths[i]);
    values[this.spreads] = angle;
    // Odd lags come first, since only they show the sign.
    for (let turn = 1; turn < 2 * size; turn += 2) {
      const lag = turn < size ? turn : turn - size + (size & 1 ? 0 : 1);
      let covariance = 0.0;
      let weight = 0.0;
      for (let time = lag; lag > 0 && time < size; time++) {
        const i = this.order[time - lag];
        const j = this.order[time];
        covariance += sigma.at(i, j) * this.lengths[i] * this.lengths[j];
        weight += sds[i] * sds[j] * this.lengths[i] * this.lengths[j];
      }
      if (!(weight > 1e-7 * this.largestVariance(sds))) continue;
      values[this.spreads] = this.angleOf(this.correlation.fromLag(covariance / weight, lag));
      break;
    }
    return values;
  }

  private largestVariance(sds: Vector): f64 {
    let largest = 1e-7;
    for (let i = 0; i < sds.length; i++) largest = max(largest, sds[i] * this.lengths[i]);
    return largest * largest;
  }
}

export class Structured extends Covariance {
  /** `plain` is the same matrix, without the structure. The last of `values` is the angle, in use or not. */
  constructor(
    private plain: Covariance,
    private structure: TermStructure,
    private values: Vector,
  ) {
    super(plain.axes, plain.sds, plain.correlated, plain.unit, plain.imbalance);
  }

  get structured(): bool {
    return true;
  }

  get coordinates(): i32 {
    return this.structure.spreads + this.structure.correlation.count;
  }

  withUnit(unit: f64): Covariance {
    return new Structured(this.plain.withUnit(unit), this.structure, this.values);
  }

  spherical(sd: f64): Covariance {
    return this.even(sd, STARTING_CORRELATION);
  }

  lifted(): Covariance {
    const values = this.values.clone();
    const least = this.structure.rootOf(LIFT * Math.sqrt(this.unit));
    for (let i = 0; i < this.structure.spreads; i++) values[i] = max(abs(values[i]), least);
    return this.at(values);
  }

  rivals(): Covariance[] {
    const sd = Math.sqrt(dot(this.sds, this.sds) / this.size + this.unit);
    if (this.structure.correlation.count === 0) return [this.even(this.isZero(0) ? 2 * sd : 0, 0)];
    const lower = this.structure.correlation.lower;
    return [this.even(sd, 0.9), this.even(sd, 0.8 * lower), this.even(sd, 0.1), this.even(0.3 * sd, 0.5)];
  }

  nearest(local: Matrix): Covariance {
    const structure = this.structure;
    const sigma = sandwich(product(structure.toOriginal, this.axes), local);
    return this.at(structure.valuesNear(sigma, this.values[structure.spreads]));
  }

  moved(x: Vector): Covariance {
    return this.at(this.valuesAt(x));
  }

  jacobian(): Matrix {
    const jacobian = Matrix.zeros(this.entries, this.coordinates);
    const toAxes = product(this.axes.transposed(), this.structure.toWhitened);
    for (let k = 0; k < jacobian.columns; k++) {
      const slope = sandwich(toAxes, this.structure.matrixAt(this.values, k));
      for (let j = 0, a = 0; j < this.size; j++) {
        for (let i = j; i < this.endRow(j); i++, a++) {
          // A smooth path of valid matrices does not change, to the first order, among the axes that are zero.
          if (this.isZero(i) && this.isZero(j)) continue;
          jacobian.set(a, k, (this.stride(k) * slope.at(i, j)) / (this.sds[i] * this.sds[j]));
        }
      }
    }
    return jacobian;
  }

  pullBack(out: Vector, x: Vector, whitenedGradient: Matrix): void {
    const values = this.valuesAt(x);
    const gradient = sandwich(this.structure.toWhitened.transposed(), whitenedGradient).elements();
    out.clear();
    for (let k = 0; k < this.coordinates; k++)
      out[k] = this.stride(k) * dot(gradient, this.structure.matrixAt(values, k).elements());
  }

  snap(x: Vector, _gradient: Vector): bool {
    let snapped = false;
    for (let k = 0; k < this.coordinates; k++) {
      const value = this.values[k];
      const isSd = k < this.structure.spreads;
      const edge = isSd ? 0 : QUARTER_TURN + Math.PI * Math.round((value - QUARTER_TURN) / Math.PI);
      const distance = abs(value - edge);
      const reach = isSd ? this.structure.rootOf(Math.sqrt(this.unit)) : 0.3;
      if (distance >= reach || distance < 1e-9 || abs(value + x[k] * this.stride(k) - edge) > 0.75 * distance) continue;
      x[k] = (edge - value) / this.stride(k);
      snapped = true;
    }
    return snapped;
  }

  /** The change in a parameter that one unit of the chart stands for. */
  private stride(k: i32): f64 {
    const structure = this.structure;
    if (k === structure.spreads) return 1;
    const sd = structure.homogeneous ? this.values[k] : this.values[k] * this.values[k];
    return structure.rootOf(Math.sqrt(sd * sd + this.unit)) * (structure.homogeneous ? 1 : 0.6);
  }

  private valuesAt(x: Vector): Vector {
    const values = this.values.clone();
    for (let k = 0; k < this.coordinates; k++) values[k] += x[k] * this.stride(k);
    return values;
  }

  private even(sd: f64, rho: f64): Covariance {
    const structure = this.structure;
    const values = Vector.uninitialized(structure.spreads + 1).fill(structure.rootOf(sd));
    values[structure.spreads] = structure.angleOf(rho);
    return this.at(values);
  }

  private at(values: Vector): Covariance {
    const structure = this.structure;
    const plain = this.plain.nearestWhitened(sandwich(structure.toWhitened, structure.matrixAt(values, -1)));
    return new Structured(plain, structure, values);
  }
}
