/** Profile-likelihood intervals of a model in the kernel. */
import type { ModelsHeap } from "../binaries/models.ts";
import type { Pointer } from "../kernel.ts";

export interface ProfileLimits {
  /** An interval ends where the deviance has risen by z². */
  z: number;
  /** The most evaluations that all the intervals may take. */
  evaluations: number;
  /** Whether to look for a second valley before an end is accepted. */
  wary: boolean;
}

/** The two ends. One that was not found, or not within the limit on evaluations, is NaN. */
type Ends = [number, number];

/** An SD is in units of the estimated residual SD, and an effect is given by its weights on the whitened ones. */
export class Profiler {
  private readonly pointer: Pointer;
  private readonly exports: ModelsHeap["exports"];

  constructor(
    private readonly heap: ModelsHeap,
    private readonly model: Pointer,
    { z, evaluations, wary }: ProfileLimits,
  ) {
    this.exports = heap.exports;
    this.pointer = heap.exports.newProfiler(model, z, evaluations, wary);
  }

  /** Negative once an interval has been cut short. */
  evaluationsLeft(): number {
    return this.exports.profileBudget(this.pointer);
  }

  sigma(): Ends {
    return this.ends(() => this.exports.newResidualSd());
  }

  sd(term: number, effect: Float64Array): Ends {
    return this.ends(() => this.exports.newEffectSd(this.model, term, this.heap.vector(effect)));
  }

  /** `least` is the lowest value that the term's structure allows. */
  correlation(term: number, first: Float64Array, second: Float64Array, least: number): Ends {
    const { heap } = this;
    return this.ends(() =>
      this.exports.newEffectCorrelation(this.model, term, heap.vector(first), heap.vector(second), least),
    );
  }

  /** One of a residual part's parameters, by its place among them. */
  residualParameter(place: number): Ends {
    return this.ends(() => this.exports.newResidualQuantity(this.model, place));
  }

  stratumSd(stratum: number): Ends {
    return this.ends(() => this.exports.newStratumSd(this.model, stratum));
  }

  private ends(quantity: () => Pointer): Ends {
    const { heap } = this;
    const [lower, upper] = heap.briefly(() => heap.readVector(this.exports.profileInterval(this.pointer, quantity())));
    return [lower, upper];
  }
}
