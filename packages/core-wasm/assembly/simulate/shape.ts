/** Independent draws of mean 0 and variance 1, for errors and for random effects. */
import { Vector } from "../linalg/vector";
import { drawGamma, drawStudent } from "../random/continuous";
import { Random } from "../random/random";

export enum ShapeName {
  Normal,
  T,
  Skewed,
  Uniform,
}

export class Shape {
  constructor(
    private name: ShapeName,
    /** The df of t, or the skewness. */
    private parameter: f64,
  ) {}

  /** A skewed draw is a gamma of shape 4/skewness², standardised. */
  fill(out: Vector, random: Random): Vector {
    const count = out.length;
    if (this.name === ShapeName.T) {
      const df = this.parameter;
      const unit = Math.sqrt((df - 2) / df);
      for (let i = 0; i < count; i++) out[i] = unit * drawStudent(random, df);
    } else if (this.name === ShapeName.Skewed) {
      const unit = this.parameter / 2;
      const shape = 1 / (unit * unit);
      for (let i = 0; i < count; i++) out[i] = unit * (drawGamma(random, shape) - shape);
    } else if (this.name === ShapeName.Uniform) {
      for (let i = 0; i < count; i++) out[i] = Math.sqrt(12) * (random.uniform() - 0.5);
    } else {
      random.fillNormal(out);
    }
    return out;
  }
}
