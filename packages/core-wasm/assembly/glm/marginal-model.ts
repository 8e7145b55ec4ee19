/**
 * The deviance of a generalised model with its random effects integrated out, as the optimiser sees it. A point's free
 * parameters are the fixed effects' coordinates, and then the auxiliary ones.
 */
import { addScaled, dot } from "../linalg/vector-math";
import { Structure } from "../mixed/structure";
import { Derivatives, Objective } from "../optimize/objective";
import { Point } from "../optimize/point";
import { Auxiliary } from "./auxiliary";
import { Chain } from "./chain";
import { totalSd, VAST_SD } from "./cluster-separation";
import { observedDerivatives } from "./curvature";
import { FixedEffects } from "./fixed-effects";
import { Gradient } from "./gradient";
import { addVolumeRoughly, setLossHessian } from "./hessian";
import { Modes } from "./modes";
import { Quadrature } from "./quadrature";

export class MarginalModel extends Objective {
  modes: Modes;
  chain: Chain;
  /** Null for Laplace's approximation. */
  quadrature: Quadrature | null = null;
  /** The family at the limit where it has no extra zeros, if it can have them. A point is there if it lacks their parameters. */
  limit: Auxiliary | null = null;
  /** Whether a parameter that is at its limit is kept there, whichever way the gradient points. */
  holdsLimits: bool = false;
  /** The last result of `differentiateClosely`, until another point is evaluated. */
  private observed: Derivatives | null = null;

  constructor(
    public structure: Structure,
    public fixed: FixedEffects,
    public auxiliary: Auxiliary,
  ) {
    super();
    this.parameters = structure.parameters;
    this.refinable = structure.parameters.length > 0;
    this.modes = new Modes(structure, auxiliary);
    this.chain = new Chain(structure.stages);
  }

  /** 2Σℓ(η̂) + ‖û‖² + log|ΛᵀZᵀWZΛ + I| at the modes û, where W holds the observed ℓ″; and any correction by quadrature. */
  protected deviance(point: Point): f64 {
    const modes = this.modes;
    const quadrature = this.quadrature;
    const auxiliary = this.auxiliaryAt(point);
    if (quadrature && totalSd(point) > 2 * VAST_SD) return NaN;
    const changed = auxiliary.moveTo(point.free.slice(this.fixed.count, auxiliary.count));
    this.observed = null;
    this.fixed.predict(modes.known, point.free);
    if (!modes.find(point, auxiliary, changed)) return NaN;
    const laplace = modes.penalizedLoss + modes.system.logDetRandom;
    return quadrature ? laplace + quadrature.correction(modes, point) : laplace;
  }

  auxiliaryAt(point: Point): Auxiliary {
    return point.free.length < this.fixed.count + this.auxiliary.count ? this.limit! : this.auxiliary;
  }

  get nodes(): i32 {
    return this.quadrature ? this.quadrature!.nodes : 1;
  }

  /** Values found under another rule no longer hold. */
  useRule(quadrature: Quadrature | null): void {
    this.quadrature = quadrature;
    this.current = null;
  }

  /** At the current point. */
  gradient(secondOrder: bool): Gradient {
    return new Gradient(this.modes, this.fixed, this.quadrature, secondOrder);
  }

  differentiate(): Derivatives {
    const derivatives = new Derivatives(this.parameters.length + this.current!.free.length);
    const mark = Arena.mark();
    const at = this.gradient(true);
    derivatives.gradient.copyFrom(at.ofLoss());
    const volume = at.ofVolume();
    addScaled(derivatives.gradient, 1, volume);
    setLossHessian(derivatives.hessian, at, null);
    addVolumeRoughly(derivatives, at, volume);
    Arena.release(mark);
    return this.held(derivatives);
  }

  differentiateClosely(): Derivatives {
    const derivatives = this.held(observedDerivatives(this));
    if (!this.holdsLimits) this.observed = derivatives;
    return derivatives;
  }

  /** The same, without the work if a descent has just ended with them. */
  finalDerivatives(): Derivatives {
    const observed = this.observed;
    return observed ? observed : observedDerivatives(this);
  }

  distantStarts(point: Point): Point[] {
    return this.structure.distantStarts(point);
  }

  /** From the error that is left in the modes, and from rounding in the losses and the cross-products. */
  noise(): f64 {
    const weights = this.modes.expansion.second;
    const magnitude = this.modes.auxiliary.family.cancellation + Math.sqrt(weights.length * dot(weights, weights));
    return (this.modes.mixed ? 1e-12 : 1e-14) * this.structure.rows + 8 * F64.EPSILON * magnitude;
  }

  private held(derivatives: Derivatives): Derivatives {
    const auxiliary = this.modes.auxiliary;
    for (let k = 0, b = this.parameters.length + this.fixed.count; this.holdsLimits && k < auxiliary.count; k++, b++)
      if (auxiliary.isAtLimit(k)) derivatives.hessian.set(b, b, max(1, derivatives.hessian.at(b, b)));
    return derivatives;
  }
}
