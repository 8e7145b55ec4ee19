/** Turns the records of some replicates into a tally. */

import { ESTIMATES, ROWS, SINGULAR } from "../../inference/bootstrap/program.ts";
import type { Analysis } from "../plan/analysis.ts";
import { RULES } from "../result.ts";
import { addTo } from "./exact-sum.ts";
import { Judge } from "./judge.ts";
import { type Lrt, statistic } from "./lrt.ts";
import { BINS, binWidth, type CoefficientTally, emptyTally, type Tally } from "./tally.ts";

/** `truths` has each model's true coefficients; where there is none, errors are counted from 0. */
export function countRecords(analysis: Analysis, truths: (number | null)[][], records: Float64Array): Tally {
  const { models, tests, alpha, program } = analysis;
  const tally = emptyTally(analysis);
  const judges = new Map<number, Judge>();
  const byLrt = new Uint8Array(models.length);
  const byF = new Uint8Array(models.length);
  const rejectsByF = (test: Lrt, at: number, chisq: number, threshold: number) =>
    Number(test.satterthwaite === null ? chisq > threshold : records[at + test.satterthwaite] < alpha);

  for (let at = 0; at < records.length; at += program.width) {
    const n = records[at + ROWS];
    tally.replicates++;
    if (n === 0) {
      tally.failed++;
      continue;
    }
    if (!judges.has(n)) judges.set(n, new Judge(analysis, n));
    const judge = judges.get(n) as Judge;

    for (let m = 0; m < models.length; m++) {
      const model = models[m];
      const counts = tally.models[m];
      counts.singular += records[at + model.place + SINGULAR];
      countEstimates(counts.coefficients, truths[m], judge.reaches[m], records, at + model.place + ESTIMATES);
      const thresholds = judge.effects[m];
      if (model.effect === null || thresholds === null) continue;
      const chisq = statistic(model.effect, records, at);
      byLrt[m] = Number(chisq > thresholds.chisq);
      byF[m] = rejectsByF(model.effect, at, chisq, thresholds.f);
      counts.effect += byLrt[m];
      counts.satterthwaite += byF[m];
    }

    for (let t = 0; t < tests.length; t++) {
      const test = tests[t];
      const thresholds = judge.tests[t];
      if (test === null || thresholds === null) continue;
      const counts = tally.tests[t];
      const chisq = statistic(test, records, at);
      const bin = Math.floor(chisq / binWidth(test.df));
      counts.chisq += Number(chisq > thresholds.chisq);
      counts.boundary += Number(chisq > thresholds.boundary);
      counts.f += rejectsByF(test, at, chisq, thresholds.f);
      if (chisq === 0) counts.zero++;
      else if (bin < BINS) counts.bins[bin]++;
    }

    for (let rule = 0; rule < RULES.length; rule++) {
      const chosen = judge.choose(rule, records, at);
      if (chosen < 0) continue;
      tally.models[chosen].chosen[rule]++;
      tally.effect[rule] += byLrt[chosen];
      tally.satterthwaite[rule] += byF[chosen];
    }
  }
  return tally;
}

function countEstimates(
  tallies: CoefficientTally[],
  truths: (number | null)[],
  reach: number,
  records: Float64Array,
  at: number,
): void {
  for (let j = 0; j < tallies.length; j++) {
    const error = records[at + j] - (truths[j] ?? 0);
    if (Number.isNaN(error)) {
      tallies[j].separated++;
      continue;
    }
    const square = error * error;
    const { powers } = tallies[j];
    if (Math.abs(error) <= reach * records[at + tallies.length + j]) tallies[j].covered++;
    addTo(powers[0], error);
    addTo(powers[1], square);
    addTo(powers[2], square * square);
  }
}
