/** A link g ties a mean to the linear predictor: η = g(μ). Vectors are changed in place, and must have their padding. */
import { Vector } from "../../linalg/vector";
import { expInto, logInto } from "../../math/elementwise";
import { splat } from "../../math/lanes";
import { Simd } from "../../math/simd";

/** Beyond this |η| a likelihood is constant to within 1e-130, and products of its derivatives stay normal numbers. */
export const LARGEST_PREDICTOR: f64 = 300;

export abstract class Link {
  /** g(μ), which is large but finite at the ends of μ's range. */
  abstract apply(means: Vector): Vector;

  abstract invert(predictor: Vector): Vector;
}

export class Identity extends Link {
  apply(means: Vector): Vector {
    return means;
  }

  invert(predictor: Vector): Vector {
    return predictor;
  }
}

export class Log extends Link {
  apply(means: Vector): Vector {
    for (let i = 0; i < means.length; i += 2) means.setPair(i, f64x2.pmax(means.pair(i), splat(1e-100)));
    logInto(means, means);
    return means;
  }

  invert(predictor: Vector): Vector {
    expInto(predictor, predictor);
    return predictor;
  }
}

/** A link whose inverse is a CDF F, with the density f. It holds their values at two points. */
export abstract class ProbabilityLink extends Link {
  /** F and 1 − F, each with all its digits. */
  lower: v128 = f64x2.splat(0);
  upper: v128 = f64x2.splat(0);
  /** f, f′/f and f″/f. */
  density: v128 = f64x2.splat(0);
  slope: v128 = f64x2.splat(0);
  curvature: v128 = f64x2.splat(0);

  /** Between `least` and `most`, both tails are above 1e-200. */
  constructor(
    public least: f64,
    public most: f64,
  ) {
    super();
  }

  /** x must be `bounded`. */
  abstract moveTo(x: v128): void;

  @inline bounded(x: v128): v128 {
    return Simd.clamp(x, this.least, this.most);
  }

  invert(predictor: Vector): Vector {
    for (let i = 0; i < predictor.length; i += 2) {
      this.moveTo(this.bounded(predictor.pair(i)));
      predictor.setPair(i, this.lower);
    }
    return predictor;
  }

  /** For a distribution that is symmetric about 0. */
  @inline protected setTails(x: v128, lesser: v128, greater: v128): void {
    const positive = f64x2.gt(x, splat(0));
    this.lower = v128.bitselect(greater, lesser, positive);
    this.upper = v128.bitselect(lesser, greater, positive);
  }
}
