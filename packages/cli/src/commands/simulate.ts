/** `ockham simulate`: runs a simulation study, or one shard of it. */
import { resolve } from "node:path";
import { type Shard, summarizeStudy } from "@ockham/compare";
import type { Command } from "commander";
import { addOutputOptions, type OutputOptions } from "../output.ts";
import { emitSimulation } from "../simulation/emit.ts";
import { StudyFolder } from "../simulation/folder.ts";
import { untilInterrupted } from "../simulation/interrupt.ts";
import { shardOption } from "../simulation/options.ts";
import { runShard } from "../simulation/run.ts";
import { addStudyOptions, openStudy, type StudyFlags } from "../simulation/study-file.ts";
import { checkTargets } from "../targets.ts";
import { wholeNumber } from "../whole-number.ts";

interface Flags extends StudyFlags, OutputOptions {
  workers?: number;
  folder?: string;
  shard?: Shard;
  perReplicate?: string;
}

const EXAMPLES = `
Examples:
  ockham simulate examples/random-slope.yaml
  ockham simulate examples/matuschek.yaml --replicates 100 --output trial.html
  ockham simulate study.yaml --folder run --per-replicate replicates.csv
  ockham simulate study.yaml --folder run --shard 3/20`;

export function register(program: Command): void {
  const command = addStudyOptions(program.command("simulate"))
    .summary("run a simulation study")
    .description("Run a simulation study: error rates, power, model selection and bias.")
    .option("--workers <count>", "how many cores to use (default: all)", wholeNumber(1))
    .option("--folder <folder>", "keep checkpoints and results here; the same command resumes")
    .option("--shard <i/n>", "run only this part of the study, for `ockham merge`", shardOption)
    .option("--per-replicate <file>", "stream each replicate's results to a CSV file")
    .addHelpText("after", EXAMPLES);
  addOutputOptions(command).action(async (path: string, flags: Flags) => {
    const study = await openStudy(path, flags);
    const folderPath = flags.folder ?? study.folder;
    if (flags.shard && folderPath === undefined) command.error("error: --shard needs --folder, to keep its results in");
    checkTargets(command, study.inputs);
    if (flags.output && flags.perReplicate && resolve(flags.output) === resolve(flags.perReplicate)) {
      command.error("error: --output and --per-replicate need two different files");
    }
    const folder = folderPath === undefined ? undefined : await StudyFolder.open(folderPath, study, flags.shard?.count);
    const farewell = folder ? "Stopped. The same command resumes." : "Stopped. With --folder, a run can be resumed.";

    await untilInterrupted(farewell, async (signal) => {
      const run = (shard: Shard) => runShard(study, { ...flags, shard, folder, signal });
      if (!folder) return emitSimulation(summarizeStudy(study.plan, [await run({ index: 1, count: 1 })]), flags);
      if (flags.shard) {
        await run(flags.shard);
        return void process.stderr.write(`Shard ${flags.shard.index} of ${flags.shard.count} is finished.\n`);
      }
      for (let index = 1; index <= folder.shards; index++) await run({ index, count: folder.shards });
      await emitSimulation(await folder.merge(), flags);
    });
  });
}
