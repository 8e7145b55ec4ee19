/** What follows from equations and their draws: PSIS-LOO by trial, replicated responses, and natural effects. */
import { type BayesHeap, withBayes } from "../binaries/bayes.ts";
import { OckhamError } from "../errors.ts";
import type { Pointer } from "../kernel.ts";
import { type Equation, type EquationDraws, type Stream, uploadColumns, uploadEquation } from "./model.ts";

export interface FittedEquation extends EquationDraws {
  equation: Equation;
  /** The length of each column of draws. */
  draws: number;
}

/** A change of exposure within participants. Variable 0 is the exposure, and variable e + 1 is equation e's response. */
export interface Intervention {
  /** For every within column of every equation, the variable that multiplies it, or −1 where it stands alone. */
  sources: number[];
  /** Each participant's centred exposure before and after. */
  low: Float64Array;
  high: Float64Array;
  /** For each mediator, each participant's mean. */
  means: Float64Array[];
  /** Draw after draw, the covariance matrix of all slopes. */
  covariances: Float64Array;
  /** Half the number of trials that are simulated for each draw. */
  pairs: number;
}

function upload(heap: BayesHeap, { equation, draws, parameters, effects }: FittedEquation): Pointer {
  return heap.exports.newFitted(uploadEquation(heap, equation), draws, heap.vector(parameters), heap.vector(effects));
}

function uploadAll(heap: BayesHeap, equations: FittedEquation[]): Pointer {
  return heap.indices(equations.map((fitted) => upload(heap, fitted)));
}

/** Each trial's PSIS record for all equations jointly, and for the last one given the others' responses. */
export function trialRecords(
  equations: FittedEquation[],
  chains: number,
): { joint: Float64Array; outcome: Float64Array } {
  return withBayes((heap) => {
    const pointer = heap.exports.trialRecords(uploadAll(heap, equations), chains);
    if (pointer === 0) {
      const message =
        "Some draw gives a trial no finite log-likelihood. Look for an extreme value, or use the default priors.";
      throw new OckhamError("not-finite", message);
    }
    const records = heap.viewVector(pointer);
    return { joint: records.slice(0, records.length / 2), outcome: records.slice(records.length / 2) };
  });
}

/** Gives `measure` a replicate of the response at each draw. It must not keep the array. */
export function measureReplicates<T>(
  fitted: FittedEquation,
  stream: Stream,
  measure: (response: Float64Array) => T,
): T[] {
  return withBayes((heap) => {
    const pointer = upload(heap, fitted);
    const random = heap.exports.newStream(...stream);
    const response = heap.exports.newVector(fitted.equation.response.length);
    return Array.from({ length: fitted.draws }, (_, draw) => {
      heap.exports.replicateResponse(pointer, random, draw, response);
      return measure(heap.viewVector(response));
    });
  });
}

/** Each draw's natural effects on the outcome's scale, averaged over the equations' rows. */
export function naturalEffects(
  equations: FittedEquation[],
  intervention: Intervention,
  stream: Stream,
): { indirect: Float64Array; direct: Float64Array } {
  const { sources, low, high, means, covariances, pairs } = intervention;
  const both = withBayes((heap) =>
    heap.readVector(
      heap.exports.simulateNaturalEffects(
        uploadAll(heap, equations),
        heap.indices(sources),
        uploadColumns(heap, [low, high, ...means]),
        heap.vector(covariances),
        pairs,
        heap.exports.newStream(...stream),
      ),
    ),
  );
  return { indirect: both.slice(0, both.length / 2), direct: both.slice(both.length / 2) };
}
