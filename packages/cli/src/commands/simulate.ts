/** `ockham simulate`: runs a simulation study, or one shard of it. */
import { type Shard, summarizeStudy } from "@ockham/compare";
import type { Command } from "commander";
import { workersOption } from "../number-options.ts";
import { addOutputOptions, type OutputOptions } from "../output.ts";
import { emitSimulation } from "../simulation/emit.ts";
import { StudyFolder } from "../simulation/folder.ts";
import { untilInterrupted } from "../simulation/interrupt.ts";
import { joinRows } from "../simulation/join-rows.ts";
import { shardOption } from "../simulation/options.ts";
import { checkShard, runShard, shardPath } from "../simulation/run.ts";
import { addStudyOptions, openStudy, type StudyFlags } from "../simulation/study-file.ts";
import { checkTarget, checkTargets, destination } from "../targets.ts";

interface Flags extends StudyFlags, OutputOptions {
  shard?: Shard;
  perReplicate?: string;
}

const EXAMPLES = `
Examples:
  ockham simulate examples/random-slope.yaml
  ockham simulate examples/matuschek.yaml --replicates 100 --output trial.html
  ockham simulate study.yaml --folder run --per-replicate replicates.csv
  ockham simulate study.yaml --folder run --shard 3/20
  ockham simulate examples/own-test.yaml --module examples/own-test.mjs`;

export function register(program: Command): void {
  const command = addStudyOptions(program.command("simulate"))
    .summary("run a simulation study")
    .description("Run a simulation study: error rates, power, model selection and bias.")
    .addOption(workersOption())
    .option("--folder <folder>", "keep checkpoints and results here; the same command resumes")
    .option("--shard <i/n>", "run only this part of the study, for `ockham merge`", shardOption)
    .option("--per-replicate <file>", "stream each replicate's results to a CSV file")
    .addHelpText("after", EXAMPLES);
  addOutputOptions(command).action(async (path: string, flags: Flags) => {
    const study = await openStudy(path, flags);
    const folderPath = flags.folder ?? study.folder;
    if (flags.shard && folderPath === undefined) command.error("error: --shard needs --folder, to keep its results in");
    const { output, perReplicate, force } = flags;
    const folder = folderPath === undefined ? undefined : await StudyFolder.open(folderPath, study, flags.shard?.count);
    const count = folder?.shards ?? 1;
    const shards = flags.shard ? [flags.shard] : Array.from({ length: count }, (_, i) => ({ index: i + 1, count }));
    const rowFiles = perReplicate ? [perReplicate, ...shards.map((shard) => shardPath(perReplicate, shard))] : [];
    if (output !== undefined && rowFiles.some((file) => destination(file) === destination(output))) {
      command.error("error: --output and --per-replicate each need a file of their own.");
    }
    checkTargets(command, [...study.inputs, ...(folder?.ownFiles() ?? [])]);
    const check = () => {
      for (const shard of shards) checkShard(study, { ...flags, shard, folder });
      const joinsAnew = count > 1 && !flags.shard && folder?.unfinishedShards().length;
      if (perReplicate && joinsAnew) checkTarget(perReplicate, force, study.inputs);
    };
    if (folder) folder.createFor(check);
    const farewell = folder ? "Stopped. The same command resumes." : "Stopped. With --folder, a run can be resumed.";

    await untilInterrupted(farewell, async (signal) => {
      const run = (shard: Shard) => runShard(study, { ...flags, shard, folder }, signal);
      if (!folder) return emitSimulation(summarizeStudy(study.plan, [await run(shards[0])]), flags);
      if (flags.shard) {
        await run(flags.shard);
        return void process.stderr.write(`Shard ${flags.shard.index} of ${flags.shard.count} is finished.\n`);
      }
      for (const shard of shards) await run(shard);
      await emitSimulation(await folder.merge(), flags);
      await joinRows(folder, { force });
    });
  });
}
