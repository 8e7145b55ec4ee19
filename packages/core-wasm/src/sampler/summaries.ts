/** Summaries and convergence diagnostics of one quantity's draws. */
import { withBayes } from "../binaries/bayes.ts";

export interface DrawsSummary {
  mean: number;
  sd: number;
  median: number;
  /** The ends of the central interval. */
  lower: number;
  upper: number;
  /** The probability of direction: the share of draws on the likelier side of zero. */
  pDirection: number;
}

export interface DrawsDiagnostics {
  rhat: number;
  essBulk: number;
  essTail: number;
}

/** `level` is the interval's probability. */
export function summarizeDraws(draws: ArrayLike<number>, level: number): DrawsSummary {
  return withBayes((heap) => {
    const [mean, sd, median, lower, upper, above, below] = heap.viewVector(
      heap.exports.summarizeDraws(heap.vector(draws), level),
    );
    return { mean, sd, median, lower, upper, pDirection: Math.max(above, below) };
  });
}

/** A function that diagnoses any quantity with `chains` chains of `draws` draws, which lie chain after chain. */
export function drawsDiagnoser(
  chains: number,
  draws: number,
  normalQuantile: (p: number) => number,
): (values: Float64Array) => DrawsDiagnostics {
  const kept = chains * (draws - (draws % 2));
  const scores = new Float64Array(2 * kept - 1);
  for (let k = 0; k < kept; k++) {
    scores[k] = normalQuantile((1 + k / 2 - 3 / 8) / (kept + 1 / 4));
    scores[scores.length - 1 - k] = -scores[k];
  }
  return (values) =>
    withBayes((heap) => {
      const [rhat, essBulk, essTail] = heap.viewVector(
        heap.exports.diagnoseDraws(heap.vector(values), chains, heap.vector(scores)),
      );
      return { rhat, essBulk, essTail };
    });
}
