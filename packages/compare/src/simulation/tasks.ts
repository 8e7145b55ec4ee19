/** What a worker does for a simulation or a bootstrap. */
import { type ReplicateRun, runReplicates } from "@ockham/core-wasm";
import { ZERO_CHI_SQUARE } from "../inference/likelihood-ratio.ts";
import type { BootstrapJob } from "./bootstrap.ts";
import { type Job, runJob } from "./job.ts";
import { DEVIANCE, ROWS } from "./program.ts";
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

export function bootstrapBlock(job: BootstrapJob, run: ReplicateRun): { failed: number; exceedances: number } {
  const { truth, designs, program, observed } = job;
  const records = runReplicates(truth, designs, program, run);
  const [smaller, larger] = program.fits.map(({ place }) => place + DEVIANCE);
  const counts = { failed: 0, exceedances: 0 };
  for (let at = 0; at < records.length; at += program.width) {
    if (records[at + ROWS] === 0) counts.failed++;
    else if (Math.max(0, records[at + smaller] - records[at + larger]) > observed - ZERO_CHI_SQUARE)
      counts.exceedances++;
  }
  return counts;
}
