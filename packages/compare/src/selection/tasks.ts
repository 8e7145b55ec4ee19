/** What a worker does for `select`. */

import { devianceSlack } from "../comparison/candidates.ts";
import { sampleOf } from "../comparison/criteria.ts";
import { type Choice, resampledChoices } from "../comparison/stability.ts";
import { centred } from "./averaging.ts";
import { boundsOf, contenders } from "./bounds.ts";
import { addSubset, emptyRanking, type Ranking } from "./ranking.ts";
import { fitSubset, type SubsetFitter, type SubsetProblem, withSubsetFitter } from "./subset-fits.ts";
import { type Subset, type Subsets, walkSubsets } from "./subsets.ts";

/** One worker's part of the walk: of its stretches of `length` subsets, every `step`th from `first` on. */
export interface Stretches {
  length: number;
  first: number;
  step: number;
}

const REPORT_MS = 100;

function rankSubset(ranking: Ranking, top: number, fitter: SubsetFitter, subset: Subset, index: number): void {
  const fit = fitter.fit(subset);
  if (fit && fit.value !== null) {
    const { deviance, parameters, value, estimates } = fit;
    const averaging = ranking.averages.coefficients.length > 0;
    addSubset(ranking, top, { subset, index, deviance, parameters, value }, averaging ? estimates : undefined);
  } else ranking.failed++;
}

/** A ranking for each stretch, which does not depend on who else takes part. `report` is told of newly fitted subsets. */
export function rankSubsets(
  problem: SubsetProblem,
  subsets: Subsets,
  top: number,
  { length, first, step }: Stretches,
  report?: (count: number) => void,
): Ranking[] {
  const rankings: Ranking[] = [];
  let [index, unreported, reported] = [-1, 0, Date.now()];
  withSubsetFitter(problem, (fitter) =>
    walkSubsets(subsets, (subset) => {
      if (Math.floor(++index / length) % step !== first) return false;
      if (index % length === 0) {
        fitter.restart();
        rankings.push(emptyRanking(subset.length, problem.design.fixed.names.length));
      }
      rankSubset(rankings[rankings.length - 1], top, fitter, subset, index);
      unreported++;
      if (report && Date.now() > reported + REPORT_MS) {
        report(unreported);
        [unreported, reported] = [0, Date.now()];
      }
      return false;
    }),
  );
  return rankings;
}

/** The best subset in each of some resamples. */
export function chooseInResamples(
  problem: SubsetProblem,
  subsets: Subsets,
  seed: number,
  indices: number[],
): (Choice | null)[] {
  return resampledChoices([problem.design], seed, indices, ([design]) => {
    const drawn = { ...problem, design, sample: sampleOf([design]), averaging: false };
    const searched = { ...drawn, design: centred(design).design };
    const ranking = emptyRanking(design.terms.length, 0);
    withSubsetFitter(searched, (fitter) => {
      const bounds = boundsOf(searched, subsets, fitter);
      let index = 0;
      walkSubsets(contenders(subsets, bounds, bounds.reached + devianceSlack(bounds.reached)), (subset) => {
        rankSubset(ranking, 1, fitter, subset, index++);
        return false;
      });
    });
    return ranking.top.length > 0 ? fitSubset(drawn, ranking.top[0].subset) : null;
  });
}
