/** The conditional modes of the random effects, by penalised iteratively reweighted least squares. */
import { Vector } from "../linalg/vector";
import { BlockedSystem } from "../mixed/system";
import { Point } from "../optimize/point";
import { Iterate, SAFE_STEP } from "./iterate";
import { Expansion, Likelihood } from "./likelihood";
import { effectCount, Response } from "./response";

/** After a step this small, the error in η is below 10⁻¹¹. The log-determinant feels that error in the first order. */
const TOLERANCE = 3e-6;
/** Far out in a tail, a step moves η by only 1. */
const MAX_ITERATIONS = 500;
/** Stands for the working outcome's sum of squares, which nothing uses, and keeps the last pivot positive. */
const SQUARES = 1e300;

export class Modes {
  iterate: Iterate;
  expansion: Expansion;
  /** The offset and the fixed effects' part of the predictor. */
  known: Vector;
  /** Whether `iterate` holds the modes of an earlier point, and the system its cross-products. */
  warm: bool = false;
  /** Whether the system's outcome is the working outcome, rather than the load of `respond`. */
  private working: bool = false;

  constructor(
    public system: BlockedSystem,
    likelihood: Likelihood,
  ) {
    const rows = system.structure.rows;
    const effects = Vector.uninitialized(effectCount(system.structure));
    this.iterate = new Iterate(likelihood, Vector.uninitialized(rows), effects, true);
    this.expansion = new Expansion(rows);
    this.known = Vector.uninitialized(rows);
  }

  /**
   * Finds the modes for `known` and the point's covariances, and leaves the system factorised there; false if that
   * fails. The first step reuses the last point's cross-products, and so predicts the modes to the first order.
   * `stale` says that the likelihood itself has changed since.
   */
  find(point: Point, stale: bool): bool {
    const iterate = this.iterate;
    const plain = iterate.unknowns.length === 0;
    const cold = plain || !this.warm;
    this.system.root.holdsFixed = true;
    this.warm = false;
    if (cold) this.restart();
    if (cold || stale) this.reweigh();
    const mark = Arena.mark();
    let distance = plain ? 0 : Infinity;
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      this.gatherWorking();
      if (distance < TOLERANCE) {
        this.warm = this.system.factorize(point);
        return this.warm;
      }
      this.stiffenFixed();
      if (!this.system.factorize(point)) return false;
      const predictor = this.known.clone();
      const target = iterate.at(predictor, new Response(this.system, predictor).spherical);
      distance = iterate.distanceTo(target);
      if (!isFinite(distance)) return false;
      // The last point's modes have no deviance at this one, so a long first step is judged against no effects at all.
      const doubtful = iteration === 0 && distance > SAFE_STEP;
      if (doubtful) this.restart();
      iterate.approach(target, doubtful ? iterate.distanceTo(target) : distance);
      this.reweigh();
      Arena.release(mark);
    }
    return false;
  }

  /** The response to another load, at the modes. ZΛu is added to `predictor`, if there is one. */
  respond(load: Vector, predictor: Vector | null): Response {
    this.working = false;
    this.system.gatherOutcome(load, SQUARES, null);
    this.system.reduceOutcome();
    return new Response(this.system, predictor);
  }

  /** The system, with the outcome whose solution is the modes. */
  solvedSystem(): BlockedSystem {
    if (!this.working) {
      this.gatherWorking();
      this.system.reduceOutcome();
    }
    return this.system;
  }

  private restart(): void {
    this.iterate.predictor.copyFrom(this.known);
    this.iterate.unknowns.clear();
  }

  private reweigh(): void {
    this.iterate.likelihood.expand(this.expansion, this.iterate.predictor);
    this.system.gatherDesign(this.expansion.weight, null);
  }

  /** A step does not use the fixed effects' block, which the weights far from the modes can make singular. */
  private stiffenFixed(): void {
    const products = this.system.root.solver.fixedProducts;
    for (let j = 0; j < products.rows; j++) products.add(j, j, products.at(j, j));
  }

  private gatherWorking(): void {
    const mark = Arena.mark();
    const load = this.iterate.workingOutcome(Vector.uninitialized(this.known.length), this.expansion, this.known);
    this.system.gatherOutcome(load, SQUARES, null);
    this.working = true;
    Arena.release(mark);
  }
}
