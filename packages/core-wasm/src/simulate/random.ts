/** Draws from the kernels' generator. */
import { DISTRIBUTION_NAMES, type Distribution } from "../../build/models.bindings.ts";
import { withModels } from "../binaries/models.ts";
import { type CovariateInput, uploadCovariates } from "./covariates.ts";

/** One value for all draws, or one a draw. */
type Parameter = number | ArrayLike<number>;

/**
 * Gives the next `count` draws of a stream. The parameters are: gamma (shape), beta (a, b), t (df), poisson (mean),
 * binomial (trials, probability) and negative-binomial (mean, shape). The uniform and the normal are standard.
 */
export interface Draw {
  (distribution: Distribution, count: number, first?: Parameter, second?: Parameter): Float64Array;
  /** The next values of some covariates. */
  covariates(input: CovariateInput): Float64Array[];
}

/** Runs `work`, which must be synchronous, on the stream that three integers name. */
export function withRandom<T>(seed: number, stream: number, index: number, work: (draw: Draw) => T): T {
  return withModels(({ exports }) => {
    const random = exports.newRandom(seed, stream, index);
    const draw: Draw = (distribution, count, first = 0, second = 0) =>
      withModels((heap) => {
        const [a, b] = [first, second].map((value) => heap.vector(typeof value === "number" ? [value] : value));
        return heap.readVector(exports.drawMany(random, DISTRIBUTION_NAMES.indexOf(distribution), count, a, b));
      });
    draw.covariates = (input) =>
      withModels((heap) => {
        const { set, vectors } = uploadCovariates(heap, input);
        exports.drawCovariates(set, random);
        return vectors.map((vector) => heap.readVector(vector));
      });
    return work(draw);
  });
}
