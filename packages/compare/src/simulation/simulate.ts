/** Runs a simulation study on all cores. */
import { OckhamError } from "@ockham/core-wasm";
import { checkOptions, is, type OptionRules } from "../options.ts";
import { type PoolOptions, poolRules, withPool } from "../parallel/pool.ts";
import { runBlocks } from "../parallel/schedule.ts";
import type { PlanOptions, StudyPlan } from "./plan/plan.ts";
import { replicateColumns, variedCells } from "./replicate-rows.ts";
import type { Simulation } from "./result.ts";
import { requireReadable, type StudyState, stateOf, talliesOf } from "./state.ts";
import type { Study } from "./study/schema.ts";
import { summarizeStudy } from "./summarize.ts";
import { currentTally } from "./tally/earlier.ts";
import { merged, type Tally } from "./tally/tally.ts";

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
  /** One for each condition. They are plain data, which `runStudy` takes as `resume`. */
  tallies: Tally[];
  /** The result of the replicates so far. */
  partial(): Simulation;
  /** The tallies with a version and the study's fingerprint, which `simulate` takes as `resume`. */
  state(): StudyState;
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
  /** The state, or the tallies, that this shard had reached. */
  resume?: StudyState | Tally[];
}

/** The options of `simulate`. */
export interface SimulateOptions extends PlanOptions, RunOptions {
  /** The state that an earlier run of this study had reached. The study may now ask for more replicates. */
  resume?: StudyState;
}

const anyList = { wanted: "a list", accepts: Array.isArray };
const runRules: OptionRules<RunOptions> = { ...poolRules, onProgress: is.function, onReplicates: is.function };
const planRules: OptionRules<PlanOptions> = {
  ...poolRules,
  replicates: is.number,
  seed: is.number,
  earlierDefaults: is.flag,
  directory: is.text,
  readFile: is.function,
  module: { wanted: "a module's path or URL", accepts: (value) => typeof value === "string" || value instanceof URL },
  onSearch: is.function,
  solveAt: {
    wanted: "the solveAt of an earlier plan",
    accepts: (value) => value === null || is.listOf(is.listOf(is.number)).accepts(value),
  },
};

const planning = () => import("./plan/plan.ts");

/** Checks a study, given as an object or as YAML or JSON text, and prepares it for `runStudy`. */
export async function planStudy(study: Study | string, options: PlanOptions = {}): Promise<StudyPlan> {
  checkOptions(options, planRules);
  return (await planning()).buildPlan(study, options);
}

/** Refuses a study that could not run, and otherwise gives its size, in which `solve` counts as one value. */
export async function checkStudy(
  study: Study | string,
  options: PlanOptions = {},
): Promise<{ conditions: number; replicates: number }> {
  checkOptions(options, planRules);
  const { conditions } = await (await planning()).buildPlan(study, options, true);
  return {
    conditions: conditions.length,
    replicates: conditions.reduce((sum, { settings }) => sum + settings.replicates, 0),
  };
}

/** Runs a planned study, or one shard of it, and gives its tallies for `summarizeStudy`. */
export async function runStudy(plan: StudyPlan, options: ShardOptions = {}): Promise<Tally[]> {
  checkOptions(options, { ...runRules, shard: is.mapping, resume: is.either(anyList, is.mapping) });
  return runPlan(plan, options);
}

async function runPlan(plan: StudyPlan, options: ShardOptions): Promise<Tally[]> {
  const { shard: { index, count } = { index: 1, count: 1 }, resume = [], onProgress, onReplicates } = options;
  if (!Number.isInteger(index) || !Number.isInteger(count) || index < 1 || index > count) {
    throw new OckhamError("invalid-option", `There is no shard ${index} of ${count}. Shards count from 1.`);
  }
  const earlier = Array.isArray(resume) ? resume : talliesOf(resume, plan);
  let tallies = plan.conditions.map((_, c) => currentTally(earlier[c], plan.earlierDefaults));
  let done = tallies.reduce((sum, { replicates }) => sum + replicates, 0);
  const ranges = plan.conditions.map(({ settings: { replicates }, kind }, c) => ({
    first: Math.floor((replicates * (index - 1)) / count) + tallies[c].replicates,
    end: Math.floor((replicates * index) / count),
    kind,
  }));
  if (ranges.some(({ first, end }) => first > end)) {
    throw new OckhamError(
      "different-study",
      "More replicates are done already than the study now asks for. Ask for more, or start again.",
    );
  }
  const total = ranges.reduce((sum, { first, end }) => sum + end - first, done);
  const columns = onReplicates && replicateColumns(plan);
  const report = (current: Tally[]) =>
    onProgress?.({
      done,
      total,
      tallies: current,
      partial: () => summarizeStudy(plan, [current]),
      state: () => stateOf(plan, current),
    });

  await withPool("simulation", options, (pool) => {
    report(tallies);
    return runBlocks(pool, {
      ranges,
      interleave: !onReplicates,
      run: ({ index, first, count }, worker) =>
        worker.run(
          "simulateBlock",
          plan.conditions[index].job,
          first,
          count,
          columns ? { columns, varied: variedCells(plan, index) } : null,
        ),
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
 * number of workers, and however often it is stopped and resumed.
 */
export async function simulate(study: Study | string, options: SimulateOptions = {}): Promise<Simulation> {
  checkOptions(options, { ...planRules, ...runRules, resume: is.mapping });
  if (options.resume) requireReadable(options.resume);
  const plan = await (await planning()).buildPlan(study, {
    ...options,
    solveAt: options.resume?.solveAt ?? options.solveAt,
  });
  return summarizeStudy(plan, [await runPlan(plan, options)]);
}
