/** The rows at one point of a quadrature's grid after another, and their remainders R there: see quadrature.ts. */
import { Expansion } from "../families/expansion";
import { Vector } from "../linalg/vector";
import { addScaled, pick } from "../linalg/vector-math";
import { Simd } from "../math/simd";
import { Loadings } from "./loadings";
import { Modes } from "./modes";
import { Quadrature } from "./quadrature";

export class GridRows {
  loadings: Loadings;
  /** δ = qᵀx, and the family's values at η̂ + δ. */
  shifts: Vector;
  expansion: Expansion;
  private point: i32 = 0;
  private scratch: Vector;

  constructor(
    private quadrature: Quadrature,
    private modes: Modes,
    private wanted: i32,
  ) {
    const rows = modes.known.length;
    this.loadings = new Loadings(quadrature.chain, modes.system, true);
    this.shifts = Vector.zeros(rows);
    this.scratch = Vector.zeros(rows);
    this.expansion = modes.expansion;
  }

  /** What it allocates is in use until the next move. */
  moveTo(point: i32): GridRows {
    const loadings = this.loadings.rows;
    this.point = point;
    this.shifts.clear();
    for (let e = 0; e < loadings.columns; e++)
      addScaled(this.shifts, this.quadrature.node(point, e), loadings.column(e));
    addScaled(this.scratch.copyFrom(this.modes.iterate.predictor), 1, this.shifts);
    this.expansion = this.modes.auxiliary.expand(this.scratch, this.wanted);
    return this;
  }

  /** The point's posterior probability for each row's clusters, until the next move. */
  probabilities(): Vector {
    const quadrature = this.quadrature;
    return pick(this.scratch, quadrature.posterior[0].column(this.point), quadrature.chain.clusterOfRow[0]);
  }

  /** −R(δ), in place of the losses. */
  negatedRemainders(): Vector {
    const out = this.expansion.loss;
    const shifts = this.shifts;
    const loss = this.modes.expansion.loss;
    const first = this.modes.expansion.first;
    const second = this.modes.expansion.second;
    for (let i = 0, rows = out.length; i < rows; i += 2) {
      const shift = shifts.pair(i);
      const slope = Simd.multiplyAdd(f64x2.mul(second.pair(i), f64x2.splat(0.5)), shift, first.pair(i));
      out.setPair(i, Simd.multiplyAdd(slope, shift, f64x2.sub(loss.pair(i), out.pair(i))));
    }
    return out;
  }

  /** R′(δ) = ℓ′(η̂ + δ) − ℓ′ − ℓ″δ, in place of the first derivatives. */
  remainderSlopes(): Vector {
    const out = this.expansion.first;
    const shifts = this.shifts;
    const first = this.modes.expansion.first;
    const second = this.modes.expansion.second;
    for (let i = 0, rows = out.length; i < rows; i += 2)
      out.setPair(i, f64x2.sub(out.pair(i), Simd.multiplyAdd(second.pair(i), shifts.pair(i), first.pair(i))));
    return out;
  }
}
