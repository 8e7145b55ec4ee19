/** A binomial or count model in the kernel. */
import { FAMILY_NAMES, type Family, STOP_NAMES, type Stop } from "../../build/models.bindings.ts";
import { type ModelsHeap, withModels } from "../binaries/models.ts";
import { OckhamError } from "../errors.ts";
import type { Pointer } from "../kernel.ts";
import type { SearchOptions } from "./linear-model.ts";
import { MixedHandle, type ModelInput, newStructure } from "./mixed-model.ts";
import { Upload } from "./upload.ts";

const MOST_NODES = 100;

/** A binomial outcome is a proportion, and its weights are the trials. A `Design` is one. */
export interface GeneralizedInput extends ModelInput {
  family: string;
}

export interface Approximation {
  /** The nodes of adaptive Gauss-Hermite quadrature. The default, 1, is the Laplace approximation. */
  quadrature?: number;
}

export class GeneralizedHandle extends MixedHandle {
  readonly pointer: Pointer;
  protected readonly structure: Pointer;
  protected readonly basis: Pointer;

  /** Reads the design, but not the outcome. Models in one scope may share an `upload`. */
  constructor(heap: ModelsHeap, input: GeneralizedInput, { quadrature = 1 }: Approximation, upload = new Upload(heap)) {
    super(heap, input.random.length);
    checkQuadrature(input, quadrature);
    this.structure = newStructure(heap, upload, input, null);
    this.pointer = heap.exports.newGeneralizedModel(
      this.structure,
      upload.matrix(input.fixed, input.n),
      FAMILY_NAMES.indexOf(input.family as Family),
      upload.array(input.weights),
      upload.array(input.offset),
      quadrature,
    );
    this.basis = heap.exports.generalizedBasis(this.pointer);
  }

  protected get system(): Pointer {
    return this.heap.exports.generalizedSystem(this.pointer);
  }

  setOutcome(outcome: Float64Array): void {
    this.heap.exports.setGeneralizedOutcome(this.pointer, this.heap.vector(outcome));
  }

  /** Moves to the optimum. From a `start`, it ends no higher than `evaluate` would there. */
  search({ start, whitened = false, screen = true }: SearchOptions = {}): Stop {
    return STOP_NAMES[
      this.heap.exports.fitGeneralized(this.pointer, start ? this.heap.vector(start) : 0, whitened, screen)
    ];
  }

  /** Moves to the best β and θ for the given whitened covariances, and returns the deviance: Infinity if there are none. */
  evaluate(covariances: ArrayLike<number>): number {
    return this.heap.exports.profileGeneralized(this.pointer, this.heap.vector(covariances));
  }

  /** The deviance's gradient, laid out as the whitened covariances: symmetric matrices G with df = Σ tr(G dΣ). */
  gradient(): Float64Array {
    return this.read(() => this.heap.exports.generalizedGradient(this.pointer));
  }

  coefficients(): Float64Array {
    return this.read(() => this.heap.exports.generalizedCoefficients(this.pointer));
  }

  /** Of `coefficients`, from the Hessian over all parameters. Without `exact`, a mixed model's is cheap and rough. */
  covariance(exact = true): Float64Array {
    return this.read(() => this.heap.exports.generalizedCovariance(this.pointer, exact));
  }

  /** The negative binomial's θ, which is Infinity at the Poisson limit; null for the other families. */
  theta(): number | null {
    const theta = this.heap.exports.generalizedTheta(this.pointer);
    return Number.isNaN(theta) ? null : theta;
  }

  /** The deviance less the saturated model's, for a model without random terms. */
  residualDeviance(): number {
    return this.heap.exports.residualDeviance(this.pointer);
  }

  /** The number of rows that are predicted perfectly, and the directions in which `coefficients` are undetermined. */
  separation(): { rows: number; directions: Float64Array[] } | null {
    const rows = this.heap.exports.separatedRows(this.pointer);
    if (rows === 0) return null;
    const all = this.read(() => this.heap.exports.separationDirections(this.pointer));
    const size = this.columns().length;
    return {
      rows,
      directions: Array.from({ length: all.length / size }, (_, j) => all.slice(j * size, (j + 1) * size)),
    };
  }
}

/** Runs `work` on a model with its outcome set. */
export function withGeneralizedModel<T>(
  input: GeneralizedInput,
  approximation: Approximation,
  work: (model: GeneralizedHandle) => T,
): T {
  return withModels((heap) => {
    const model = new GeneralizedHandle(heap, input, approximation);
    model.setOutcome(input.outcome);
    return work(model);
  });
}

function checkQuadrature({ random }: ModelInput, nodes: number): void {
  if (!(Number.isInteger(nodes) && nodes >= 1 && nodes <= MOST_NODES)) {
    const message = `Quadrature takes a whole number of nodes from 1 to ${MOST_NODES}, not ${nodes}. 15 is usually enough.`;
    throw new OckhamError("invalid-quadrature", message);
  }
  const effects = random.reduce((total, term) => total + term.columns.length, 0);
  if (nodes === 1 || effects <= 1) return;
  throw new OckhamError(
    "invalid-quadrature",
    `Quadrature needs a single random effect, such as (1 | g), but the model has ${effects}. ` +
      "Leave it out, to use the Laplace approximation.",
  );
}
