/** The parametric bootstrap of a likelihood-ratio test. */
import { type FitLink, OckhamError, type ReplicateRun, runReplicates } from "@ockham/core-wasm";
import { truthInput, truthOf, withSingleRows } from "../../fit/draw.ts";
import type { Model } from "../../fit/model.ts";
import { sharedQuadrature } from "../../fit/quadrature.ts";
import { checkValue, is } from "../../options.ts";
import { type PoolOptions, withPool } from "../../parallel/pool.ts";
import { runBlocks } from "../../parallel/schedule.ts";
import { ZERO_CHI_SQUARE } from "../likelihood-ratio.ts";
import { ProgramBuilder, ROWS } from "./program.ts";

const MOST_REPLICATES = 1e9;

/** How a bootstrap is run. */
export interface BootstrapOptions extends PoolOptions {
  replicates: number;
  /** The default is 1. */
  seed?: number;
  onProgress?: (progress: { done: number; total: number }) => void;
}

export interface BootstrapTest {
  /** The replicates that were run, the failed ones included. */
  replicates: number;
  failed: number;
  /** (1 + exceedances)/(1 + N) among the N that did not fail, with ties counted. */
  p: number;
  mcse: number;
}

/** Two fits of which the smaller is a special case of the larger, and where its covariances lie in the larger's. */
export interface NestedFits extends Pick<FitLink, "map"> {
  smaller: Model;
  larger: Model;
}

/** Draws outcomes from the smaller fit and refits both models. Tests of one seed differ by their `stream`. */
export async function bootstrapTest(pair: NestedFits, options: BootstrapOptions, stream = 0): Promise<BootstrapTest> {
  const { replicates, seed = 1, onProgress } = options;
  checkValue("replicates", replicates, is.wholeNumber(1, MOST_REPLICATES));
  const job = bootstrapJob(pair);
  let [done, failed, exceedances] = [0, 0, 0];
  await withPool("bootstrap", options, (pool) =>
    runBlocks(pool, {
      ranges: [{ first: 0, end: replicates, kind: 0 }],
      interleave: false,
      run: ({ first, count }, worker) => worker.run("countExceedances", job, { seed, stream, first, count }),
      finish({ count }, counts) {
        done += count;
        failed += counts.failed;
        exceedances += counts.exceedances;
        onProgress?.({ done, total: replicates });
      },
    }),
  );
  const fitted = replicates - failed;
  if (fitted === 0) {
    throw new OckhamError(
      "not-converged",
      `No bootstrap replicate of ${pair.smaller.formula} could be fitted. Simplify the models.`,
    );
  }
  const p = (1 + exceedances) / (1 + fitted);
  return { replicates, failed, p, mcse: Math.sqrt((p * (1 - p)) / fitted) };
}

/** Plain data, for a worker. */
export function bootstrapJob({ smaller, larger, map }: NestedFits) {
  const { reml } = smaller;
  const designs = [smaller, larger].map(({ design }) => withSingleRows(design));
  const builder = new ProgramBuilder(designs);
  builder.link(0, 1, reml, { map });
  return {
    truth: truthInput(designs[0], truthOf(smaller)),
    designs,
    deviances: [builder.deviance(0, reml), builder.deviance(1, reml)],
    program: builder.program(sharedQuadrature([smaller, larger])),
    observed: smaller.deviance - larger.deviance,
  };
}

/** Of some replicates, how many could not be fitted, and how many had a statistic as large as the observed one. */
export function countExceedances(
  { deviances: [smaller, larger], observed, ...replicates }: ReturnType<typeof bootstrapJob>,
  run: ReplicateRun,
): { failed: number; exceedances: number } {
  const records = runReplicates(replicates, run);
  const counts = { failed: 0, exceedances: 0 };
  for (let at = 0; at < records.length; at += replicates.program.width) {
    const statistic = Math.max(0, records[at + smaller] - records[at + larger]);
    if (records[at + ROWS] === 0) counts.failed++;
    else if (statistic > observed - ZERO_CHI_SQUARE) counts.exceedances++;
  }
  return counts;
}
