/** Runs the search of `solve` for each combination under `vary`. */
import { OckhamError } from "@ockham/core-wasm";
import type { Pool } from "../../parallel/pool.ts";
import { runBlocks } from "../../parallel/schedule.ts";
import { FIRST_TRIAL } from "../design/streams.ts";
import type { Draft } from "../plan/conditions.ts";
import { FieldError } from "../study/fault.ts";
import type { ReadCondition } from "../study/read.ts";
import type { SolveSettings } from "../study/schema.ts";
import { readingLedger } from "../tally/ledger.ts";
import { Measures } from "../tally/measures.ts";
import { emptyTally, merged, type Tally } from "../tally/tally.ts";
import { scaleOf, searchValues, type Trial } from "./search.ts";
import { type SolveGroup, solvedRate } from "./solution.ts";

/** A trial run in the search of `solve`. */
export interface SearchProgress {
  field: string;
  /** The other varied fields. */
  values: Record<string, unknown>;
  value: number;
  /** The power there, from so many replicates. */
  rate: number;
  replicates: number;
}

interface Search {
  pool: Pool<"simulation">;
  draftOf(read: ReadCondition, condition: number): Promise<Draft>;
  onSearch?: (progress: SearchProgress) => void;
  solveAt?: number[][] | null;
  onlyCheck: boolean;
}

export async function solveGroups(
  solve: SolveSettings,
  conditions: ReadCondition[],
  search: Search,
): Promise<SolveGroup[]> {
  const { pool, draftOf, onSearch, solveAt, onlyCheck } = search;
  const { field } = solve;
  if (field in conditions[0].values)
    throw new FieldError(["solve", "field"], "This field is varied too. Take it out of vary.");
  if (solveAt && solveAt.length !== conditions.length)
    throw new OckhamError("different-study", "These values of solveAt belong to another study.");
  const rateOf = ({ job }: Draft, tally: Tally) =>
    solvedRate(solve, new Measures(job, { effect: 0, alpha: 0 }, readingLedger(tally)).all());
  const groups: SolveGroup[] = [];
  let [first, trials] = [0, 0];
  for (const condition of conditions) {
    const { values, settings } = condition;
    const scale = scaleOf(solve, settings);
    // The study as it is written must be sound, so that a refusal at another value can be laid to that value.
    rateOf(await draftOf(condition, FIRST_TRIAL), { ...emptyTally(), replicates: 1 });
    const trial: Trial = async (value, replicates) => {
      const draft = await (async () =>
        draftOf(condition.solvedAt(value), FIRST_TRIAL + (trials++ % FIRST_TRIAL)))().catch((error) => {
        const isSmaller =
          Math.abs(value) < scale.start &&
          error instanceof OckhamError &&
          !["internal", "module-failed"].includes(error.code);
        return isSmaller ? null : Promise.reject(error);
      });
      if (!draft) return null;
      let tally = emptyTally();
      await runBlocks(pool, {
        ranges: [{ first: 0, end: replicates, kind: 0 }],
        interleave: false,
        run: (block, worker) => worker.run("simulateBlock", draft.job, block.first, block.count, null),
        finish(_, answer) {
          tally = merged(tally, answer.tally);
        },
      });
      if (2 * tally.failed > replicates) return null;
      const rate = rateOf(draft, tally)?.rate ?? 0;
      onSearch?.({ field, values, value, rate, replicates });
      return { rate, rows: draft.job.analysis.rows };
    };
    const tried =
      solveAt?.[groups.length] ??
      (onlyCheck ? [scale.sign * scale.start] : await searchValues(scale, solve.power, trial));
    groups.push({ values, scale, tried, first });
    first += tried.length;
  }
  return groups;
}
