/** The model that each rule chooses in a replicate. */
import { criterionTable } from "../../comparison/criteria.ts";
import type { Analysis } from "../plan/analysis.ts";
import type { Test } from "../plan/tests.ts";
import type { Rule } from "../result.ts";
import type { Read } from "./ledger.ts";

/** Criteria this close are tied, as those of equivalent models are, and the earlier model is chosen. */
const TIE = 1e-7;

/** For each rule, the function that gives the chosen model's place, or −1. It is null for a rule that cannot choose here. */
export function choosers(analysis: Analysis, alpha: number): [Rule, Read<number> | null][] {
  const { criteria, models, steps, rows } = analysis;
  const byCriterion = criteria.map((name, c): [Rule, Read<number> | null] => {
    const isDefined = name !== "aicc" || models.some(({ parameters }) => rows > parameters + 1);
    return [criterionTable[name].field, isDefined ? remembered(least(models.map((model) => model.criteria[c]))) : null];
  });
  const walking = (up: boolean) =>
    steps.length > 0 ? remembered(walk(analysis, analysis.selection.alpha ?? alpha, up)) : null;
  return [...byCriterion, ["forward", walking(true)], ["backward", walking(false)]];
}

/** Many measures ask about one record in turn. */
function remembered(choose: Read<number>): Read<number> {
  let last: Float64Array | undefined;
  let chosen = -1;
  return (record) => {
    if (record !== last) chosen = choose(record);
    last = record;
    return chosen;
  };
}

function least(places: number[]): Read<number> {
  return (record) => {
    let chosen = -1;
    let best = Number.POSITIVE_INFINITY;
    for (let m = 0; m < places.length; m++) {
      if (!(record[places[m]] < best - TIE)) continue;
      chosen = m;
      best = record[places[m]];
    }
    return chosen;
  };
}

/** Forward takes the most significant step up while one is significant; backward the least, while one is not. */
function walk({ models, steps, selection }: Analysis, alpha: number, up: boolean): Read<number> {
  const sizes = models.map(({ parameters }) => parameters);
  const start = up ? sizes.indexOf(Math.min(...sizes)) : sizes.lastIndexOf(Math.max(...sizes));
  const moveOf = ({ smaller, larger, chisq, p, deciding }: Test) => ({
    from: up ? smaller : larger,
    to: up ? larger : smaller,
    chisq,
    p: (p[selection.test === "deciding" ? deciding : selection.test] ?? p.chisq) as number,
  });
  const moves = models.map((_, m) => steps.map(moveOf).filter(({ from }) => from === m));
  const sign = up ? 1 : -1;
  return (record) => {
    for (let current = start; ; ) {
      let best: ReturnType<typeof moveOf> | undefined;
      for (const move of moves[current]) {
        if (record[move.p] < alpha !== up) continue;
        // Two p-values can both round to 0.
        const lead = best ? record[best.p] - record[move.p] || record[move.chisq] - record[best.chisq] : sign;
        if (sign * lead > 0) best = move;
      }
      if (!best) return current;
      current = best.to;
    }
  };
}
