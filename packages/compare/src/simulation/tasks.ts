/** What a worker does for a simulation. */
import { type Job, runJob } from "./job.ts";
import { replicateRows } from "./replicate-rows.ts";
import { countRecords } from "./tally/count.ts";
import type { Tally } from "./tally/tally.ts";

/** The tally of some replicates; and their rows too, if the study's coefficients are named. */
export async function simulateBlock(
  job: Job,
  first: number,
  count: number,
  coefficients: string[] | null,
): Promise<{ tally: Tally; rows: Float64Array | null }> {
  const records = await runJob(job, first, count);
  return {
    tally: countRecords(job.analysis, job.trueCoefficients, records),
    rows: coefficients && replicateRows(job, coefficients, first, records),
  };
}
