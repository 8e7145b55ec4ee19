/** `ockham submit`: runs a simulation study on a Slurm cluster. */
import { resolve } from "node:path";
import { printable } from "@ockham/compare/internal";
import { type Command, Option } from "commander";
import { wholeNumber } from "../number-options.ts";
import { StudyFolder } from "../simulation/folder.ts";
import { MOST_SHARDS } from "../simulation/options.ts";
import { checkShard } from "../simulation/run.ts";
import { submit } from "../simulation/slurm.ts";
import { addStudyOptions, openStudy, type StudyFlags, storedStudy } from "../simulation/study-file.ts";
import { checkTarget } from "../targets.ts";

interface Flags extends StudyFlags {
  shards?: number;
  perReplicate?: string;
  throttle?: number;
  force?: boolean;
  format?: "text" | "json";
}

const EXAMPLES = `
Examples:
  ockham submit study.yaml --folder run --shards 20 -- --time=30 --cpus-per-task=8
  ockham submit run -- --time=60        (submits the shards that are neither finished nor in the queue)`;

export function register(program: Command): void {
  const command: Command = addStudyOptions(program.command("submit"))
    .summary("run a simulation study on a Slurm cluster")
    .description("Submit a simulation study to Slurm, as a job array and a merge.")
    .argument("[sbatch-options...]", "after --, options that are passed on to sbatch")
    .option("--folder <folder>", "for checkpoints, logs and results; every node must see it")
    .option("--shards <count>", "the number of tasks in the array", wholeNumber(1, MOST_SHARDS))
    .option("--throttle <count>", "how many tasks may run at once (default: no limit)", wholeNumber(1))
    .option("--per-replicate <file>", "stream each replicate's results to CSV files, which the merge joins")
    .option("--force", "replace per-replicate files that exist")
    .addOption(new Option("--format <format>", "how to print the jobs' numbers").choices(["text", "json"]))
    .addHelpText("after", EXAMPLES);
  command.action(async (path: string, sbatchOptions: string[], flags: Flags) => {
    const ours = sbatchOptions.find((option) => /^(-[HOQWsv]*a|--ar|--wr)/.test(option));
    if (ours) command.error(`error: ${printable(ours)} is set by Ockham. Use --shards and --throttle for the array`);
    const study = await openStudy(path, flags);
    const folderPath = flags.folder ?? study.folder;
    if (folderPath === undefined) command.error("error: give --folder, a folder that every node can see");
    if (!flags.shards && !storedStudy(folderPath)) command.error("error: give --shards, the number of tasks");
    const folder = await StudyFolder.open(folderPath, study, flags.shards);
    const { perReplicate, throttle, force } = flags;
    const shared = [...(force ? ["--force"] : []), ...(flags.module ? ["--module", resolve(flags.module)] : [])];
    const jobs = submit(folder, {
      sbatchOptions,
      throttle,
      taskArguments: [...(perReplicate ? ["--per-replicate", resolve(perReplicate)] : []), ...shared],
      mergeArguments: shared,
      checkShard(index) {
        checkShard(study, { shard: { index, count: folder.shards }, folder, perReplicate, force });
        if (perReplicate && folder.shards > 1) checkTarget(perReplicate, force, study.inputs);
      },
    });
    const lines = [
      ...(jobs.queued ? [`Shards ${jobs.queued} are in the queue already.`] : []),
      ...(jobs.arrayJob ? [`Job ${jobs.arrayJob} runs shards ${jobs.shards} of ${folder.shards}.`] : []),
      ...(jobs.queued || jobs.arrayJob ? [] : ["Every shard has finished."]),
      `Job ${jobs.mergeJob} merges them, and writes the results to ${printable(folderPath)}.`,
    ];
    process.stdout.write(
      `${flags.format === "json" ? JSON.stringify({ ...jobs, notes: [] }, null, 2) : lines.join("\n")}\n`,
    );
  });
}
