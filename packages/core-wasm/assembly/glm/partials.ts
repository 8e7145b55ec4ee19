/**
 * The deviance is the penalised loss 2Σℓ + ‖û‖² plus a volume term: log|H|, and any correction by quadrature. These are
 * the volume's partial derivatives, with the modes held. The chain rule through the modes is in gradient.ts.
 */
import { Vector } from "../linalg/vector";

export class Partials {
  /** In each row's η̂ and ℓ′, where they appear by themselves. Null under Laplace's approximation, where they do not. */
  byPredictor: Vector | null = null;
  byFirst: Vector | null = null;

  /** For log|H| alone, these are the leverages h, and the traces of the linear model with the weights w = ℓ″. */
  constructor(
    public byWeight: Vector,
    public byCovariance: Vector,
    /** With each row's ℓ′ and ℓ″ held. */
    public byAuxiliary: Vector,
  ) {}
}
