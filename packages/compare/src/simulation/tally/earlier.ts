/** The migration of the tallies that Ockham 0.1 stored. */
import { OckhamError } from "@ockham/core-wasm";
import type { ExactSum } from "./exact-sum.ts";
import { emptyTally, type Tally } from "./tally.ts";

/** Its lists by rule had this order. */
const RULES = ["aic", "aicc", "bic", "caic", "forward", "backward"];

interface EarlierTally {
  replicates: number;
  failed: number;
  models: {
    chosen: number[];
    singular: number;
    effect: number;
    satterthwaite: number;
    coefficients: { covered: number; separated: number; powers: ExactSum[] }[];
  }[];
  tests: { chisq: number; boundary: number; f: number; zero: number; bins: number[] }[];
  effect: number[];
  satterthwaite: number[];
}

/** A tally in today's form. One of the earlier form counts other draws and tests, unless the plan has its defaults. */
export function currentTally(stored: Tally | EarlierTally | undefined, earlierDefaults: boolean): Tally {
  if (!stored || "counts" in stored) return stored ?? emptyTally();
  if (!earlierDefaults) {
    const message =
      "These tallies come from Ockham 0.1. To go on with them, plan the study with earlierDefaults: true.";
    throw new OckhamError("different-study", message);
  }
  const { replicates, failed } = stored;
  const tally = { ...emptyTally(), replicates, failed };
  const total = replicates - failed;
  const count = (key: string, value: number) => Object.assign(tally.counts, { [`${key} @0`]: value });
  for (const [r, rule] of RULES.entries()) {
    count(`effect 0 ${rule} chisq`, stored.effect[r]);
    count(`effect 0 ${rule} f`, stored.satterthwaite[r]);
    for (const [m, { chosen }] of stored.models.entries()) count(`model ${m} ${rule}`, chosen[r]);
  }
  for (const [m, { singular, effect, satterthwaite, coefficients }] of stored.models.entries()) {
    count(`model ${m} singular`, singular);
    count(`effect 0 model ${m} chisq`, effect);
    count(`effect 0 model ${m} f`, satterthwaite);
    for (const [j, { covered, separated, powers }] of coefficients.entries()) {
      count(`model ${m} quantity ${j} covered`, covered);
      tally.moments[`model ${m} quantity ${j}`] = { count: total - separated, missing: separated, powers };
    }
  }
  for (const [t, { zero, bins, ...rejections }] of stored.tests.entries()) {
    for (const [method, value] of Object.entries(rejections)) count(`pair ${t} ${method}`, value);
    tally.histograms[`pair ${t}`] = [zero, ...bins, bins.reduce((left, inBin) => left - inBin, total - zero)];
  }
  return tally;
}
