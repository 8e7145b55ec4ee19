/** A residual covariance R = KKᵀ at known parameters, with K = DL, for vectors in the data's order of rows. */
import { Indices, Vector } from "../linalg/vector";
import { pick } from "../linalg/vector-math";
import { Blocks, ResidualPart } from "./blocks";
import { Residuals } from "./residuals";
import { Operator } from "./whitener";

export class FixedResiduals {
  private order: Indices;
  private residuals: Residuals;

  constructor(part: ResidualPart, natural: Vector) {
    const order = part.order(false);
    const residuals = new Residuals(part, Blocks.of(part, order));
    residuals.set(residuals.unbounded(natural));
    this.order = order;
    this.residuals = residuals;
  }

  /** Overwrites independent errors of variance 1 by K times them. */
  correlate(errors: Vector): Vector {
    const mark = Arena.mark();
    const coloured = this.residuals.whitener.apply(
      Vector.uninitialized(errors.length),
      this.sorted(errors),
      Operator.Colour,
    );
    this.restore(errors, coloured, true);
    Arena.release(mark);
    return errors;
  }

  /** The reverse. */
  whiten(errors: Vector): Vector {
    const mark = Arena.mark();
    this.restore(errors, this.residuals.whiten(Vector.uninitialized(errors.length), this.sorted(errors)), false);
    Arena.release(mark);
    return errors;
  }

  /** K's diagonal: each row's SD given the earlier rows of its block. */
  innovationSds(): Vector {
    const sds = this.residuals.whitener.innovationSds(Vector.uninitialized(this.order.length));
    return this.restore(Vector.uninitialized(sds.length), sds, true);
  }

  private sorted(values: Vector): Vector {
    return pick(Vector.uninitialized(values.length), values, this.order);
  }

  /** Back to the data's order, and with `scaled` times D. */
  private restore(out: Vector, sorted: Vector, scaled: bool): Vector {
    const precisions = scaled ? this.residuals.precisions : null;
    for (let i = 0; i < out.length; i++) out[this.order[i]] = precisions ? sorted[i] / precisions[i] : sorted[i];
    return out;
  }
}
