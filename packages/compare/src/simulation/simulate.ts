/** Runs a simulation study on all cores. */
import { OckhamError } from "@ockham/core-wasm";
import { type PoolOptions, withPool } from "../parallel/pool.ts";
import { runBlocks } from "../parallel/schedule.ts";
import type { PlanOptions, StudyPlan } from "./plan/plan.ts";
import { coefficientNames } from "./replicate-rows.ts";
import type { Simulation } from "./result.ts";
import type { Study } from "./study/schema.ts";
import { summarizeStudy } from "./summarize.ts";
import { emptyTally, merged, type Tally } from "./tally/tally.ts";

/** One of `count` equal parts of every condition's replicates. `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** How far a study has come. */
export interface SimulationProgress {
  /** Replicates, over all conditions. */
  done: number;
  total: number;
  /** One for each condition. They are plain data, which `resume` takes. */
  tallies: Tally[];
  /** The result of the replicates so far. */
  partial(): Simulation;
}

/** How a study is run. */
export interface RunOptions extends PoolOptions {
  /** Called at the start, and after each block of replicates. */
  onProgress?: (progress: SimulationProgress) => void;
  /** Given each replicate's results in order, as rows of `replicateColumns` that lie end to end. */
  onReplicates?: (rows: Float64Array) => void;
}

/** How a part of a study is run. */
export interface ShardOptions extends RunOptions {
  shard?: Shard;
  /** The tallies that this shard had reached. */
  resume?: Tally[];
}

/** Checks a study, given as an object or as YAML or JSON text, and prepares it for `runStudy`. */
export async function planStudy(study: Study | string, options: PlanOptions = {}): Promise<StudyPlan> {
  return (await import("./plan/plan.ts")).buildPlan(study, options);
}

/** Runs a planned study, or one shard of it, and gives its tallies for `summarizeStudy`. */
export async function runStudy(plan: StudyPlan, options: ShardOptions = {}): Promise<Tally[]> {
  const { shard: { index, count } = { index: 1, count: 1 }, resume = [], onProgress, onReplicates } = options;
  if (!Number.isInteger(index) || !Number.isInteger(count) || index < 1 || index > count) {
    throw new OckhamError("invalid-option", `There is no shard ${index} of ${count}. Shards count from 1.`);
  }
  let tallies = plan.conditions.map(({ job }, c) => resume[c] ?? emptyTally(job.analysis));
  let done = tallies.reduce((sum, { replicates }) => sum + replicates, 0);
  const ranges = plan.conditions.map(({ settings: { replicates }, kind }, c) => ({
    first: Math.floor((replicates * (index - 1)) / count) + tallies[c].replicates,
    end: Math.floor((replicates * index) / count),
    kind,
  }));
  const total = ranges.reduce((sum, { first, end }) => sum + end - first, done);
  const names = onReplicates ? coefficientNames(plan) : null;
  const report = (current: Tally[]) =>
    onProgress?.({ done, total, tallies: current, partial: () => summarizeStudy(plan, [current]) });

  await withPool("simulation", options, (pool) => {
    report(tallies);
    return runBlocks(pool, {
      ranges,
      interleave: !onReplicates,
      run: (block, worker) =>
        worker.run("simulateBlock", plan.conditions[block.index].job, block.first, block.count, names),
      finish(block, { tally, rows }) {
        if (rows) onReplicates?.(rows);
        tallies = tallies.with(block.index, merged(tallies[block.index], tally));
        done += block.count;
        report(tallies);
      },
    });
  });
  return tallies;
}

/**
 * Runs a simulation study, given as an object or as YAML or JSON text. The result is the same, bit for bit, for any
 * number of workers.
 */
export async function simulate(study: Study | string, options: PlanOptions & RunOptions = {}): Promise<Simulation> {
  const plan = await planStudy(study, options);
  return summarizeStudy(plan, [await runStudy(plan, options)]);
}
