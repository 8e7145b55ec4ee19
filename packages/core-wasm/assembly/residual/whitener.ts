/** The residuals' correlation matrix C = LLᵀ, as operations on vectors over the rows. This base class is C = I. */
import { Vector } from "../linalg/vector";
import { dot } from "../linalg/vector-math";

export enum Operator {
  /** L⁻¹ and L⁻ᵀ. */
  Whiten,
  WhitenTransposed,
  /** L and Lᵀ. */
  Colour,
  ColourTransposed,
}

/** A whitened vector x, with Lx and L⁻ᵀx. */
export class Whitened {
  coloured: Vector;
  weighted: Vector;

  constructor(
    public values: Vector,
    whitener: Whitener,
  ) {
    this.coloured = whitener.apply(Vector.uninitialized(values.length), values, Operator.Colour);
    this.weighted = whitener.apply(Vector.uninitialized(values.length), values, Operator.WhitenTransposed);
  }
}

/** A direction d of the parameters θ changes C by Cd, which for whitened vectors is Md = L⁻¹·Cd·L⁻ᵀ. */
export class Whitener {
  /** log|C|, and the least of the Lᵢᵢ², which are the variances of the rows given those before them. */
  logDeterminant: f64 = 0;
  leastVariance: f64 = 1;

  /** False where C is not positive definite. */
  set(_theta: Vector): bool {
    return true;
  }

  /** Natural parameters that suit some residuals. */
  estimate(_residuals: Vector): Vector {
    return Vector.uninitialized(0);
  }

  /** `out` must not be `x`. */
  apply(out: Vector, x: Vector, _operator: Operator): Vector {
    return out.copyFrom(x);
  }

  /** Sets `out` to the Lᵢᵢ. */
  innovationSds(out: Vector): Vector {
    return out.fill(1);
  }

  /** Must be called after `set` and before either of the next two. */
  prepareSlopes(): void {}

  /** out += Md·x */
  addSlope(_out: Vector, _x: Whitened, _direction: Vector): void {}

  /** Sets `out` to tr(Mₐ) − Σ leftₛᵀMₐrightₛ for each parameter. Σ leftₛrightₛᵀ must be symmetric. */
  gradient(_out: Vector, _left: Vector[], _right: Vector[]): void {}
}

/** The correlation of paired residuals, from their products and squares, shrunk towards 0 where the pairs are few. */
export class PairSums {
  private products: f64 = 0;
  private firstSquares: f64 = 0;
  private secondSquares: f64 = 0;
  private pairs: f64 = 0;

  add(first: Vector, second: Vector, pairs: f64): void {
    this.products += dot(first, second);
    this.firstSquares += dot(first, first);
    this.secondSquares += dot(second, second);
    this.pairs += pairs;
  }

  get correlation(): f64 {
    const scale = Math.sqrt(this.firstSquares * this.secondSquares);
    return scale > 0 ? ((this.products / scale) * this.pairs) / (this.pairs + 3) : 0;
  }
}
