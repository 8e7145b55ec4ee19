/** Rates and averages with their Monte Carlo standard errors, as in Morris, White and Crowther (2019). */
import type { Average, Rate } from "../result.ts";
import { totalOf } from "./exact-sum.ts";
import type { Moments } from "./tally.ts";

/** The share `count / total`, with the standard error √(p(1 − p)/total). */
export function rateOf(count: number, total: number): Rate | null {
  const rate = count / total;
  return total > 0 ? { rate, mcse: Math.sqrt((rate * (1 - rate)) / total) } : null;
}

/** The root mean square's error is the mean square's, by the delta method. The SD's is that of a normal variable's. */
export function averagesOf(moments: Moments | null): { mean: Average; sd: Average; rootMeanSquare: Average } | null {
  if (!moments || moments.count < 2) return null;
  const { count, powers } = moments;
  const [first, second, fourth] = powers.map((sum) => totalOf(sum) / count);
  const errorOfMean = (mean: number, meanSquare: number) =>
    Math.sqrt(Math.max(0, meanSquare - mean * mean) / (count - 1));
  const mcse = errorOfMean(first, second);
  const [sd, root] = [mcse * Math.sqrt(count), Math.sqrt(second)];
  return {
    mean: { value: first, mcse },
    sd: { value: sd, mcse: sd / Math.sqrt(2 * (count - 1)) },
    rootMeanSquare: { value: root, mcse: root > 0 ? errorOfMean(second, fourth) / (2 * root) : 0 },
  };
}
