/** What a worker does for `compare`. */
import type { Design } from "../formula/design.ts";
import { type CompareOptions, chooseAmong } from "./compare.ts";
import { type Choice, resampledChoices } from "./stability.ts";

/** The best-supported model in each of some resamples. */
export function chooseInResamples(
  designs: Design[],
  options: CompareOptions,
  seed: number,
  indices: number[],
): (Choice | null)[] {
  return resampledChoices(designs, seed, indices, (drawn) => chooseAmong(drawn, options));
}
