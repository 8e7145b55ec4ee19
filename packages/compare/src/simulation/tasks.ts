/** What a worker does for a simulation. */

import { forDecisions, type Job } from "./replicate/job.ts";
import { runJob } from "./replicate/run.ts";
import { rowWriter } from "./replicate-rows.ts";
import { CountingLedger } from "./tally/ledger.ts";
import { Measures, viewsOf } from "./tally/measures.ts";
import type { Tally } from "./tally/tally.ts";

/** The tally of some replicates; and their rows too, if their columns are named. `varied` has the condition's own cells. */
export async function simulateBlock(
  job: Job,
  first: number,
  count: number,
  layout: { columns: string[]; varied: Record<string, number> } | null,
): Promise<{ tally: Tally; rows: Float64Array | null }> {
  const ledger = new CountingLedger();
  for (const view of viewsOf(job.analysis)) new Measures(job, view, ledger).all();
  const writer = layout && rowWriter(job, layout, first, count);
  await runJob(layout ? job : forDecisions(job), first, count, (record) => {
    ledger.add(record);
    writer?.add(record);
  });
  return { tally: ledger.tally(), rows: writer?.rows ?? null };
}

type Probes = typeof import("./replicate/probe.ts");

export const moduleExports: Probes["moduleExports"] = async (...all) =>
  (await import("./replicate/probe.ts")).moduleExports(...all);
export const probeModule: Probes["probeModule"] = async (...all) =>
  (await import("./replicate/probe.ts")).probeModule(...all);
export const generatedColumns: Probes["generatedColumns"] = async (...all) =>
  (await import("./replicate/probe.ts")).generatedColumns(...all);
