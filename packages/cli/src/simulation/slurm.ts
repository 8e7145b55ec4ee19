/** Submits a study to Slurm: a job array for the shards, and a merge that waits for it. */
import { spawnSync } from "node:child_process";
import { mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { OckhamError } from "@ockham/compare";
import { writing } from "../targets.ts";
import { asRanges, type StudyFolder } from "./folder.ts";

export interface Submission {
  /** The shards that were submitted, as ranges, and the array's job. Both are null if all had finished. */
  shards: string | null;
  arrayJob: string | null;
  mergeJob: string;
}

/** `options` are the user's own for sbatch. */
export function submit(folder: StudyFolder, options: string[], perReplicate?: string): Submission {
  const path = resolve(folder.path);
  if (path.includes("\\")) {
    throw new OckhamError("slurm-failed", `Slurm cannot write logs to ${path}, which has a backslash. Choose another.`);
  }
  writing(path, () => mkdirSync(join(path, "logs"), { recursive: true }));
  const ockham = [process.execPath, realpathSync(process.argv[1])].map(shellWord).join(" ");
  const log = (name: string) => `--output=${join(path.replaceAll("%", "%%"), "logs", name)}`;
  const common = ["--parsable", "--requeue", "--open-mode=append"];

  const shards = asRanges(folder.unfinishedShards()) || null;
  const task = [
    `${ockham} simulate ${shellWord(path)} --shard "$SLURM_ARRAY_TASK_ID/${folder.shards}"`,
    '--workers "$SLURM_CPUS_ON_NODE"',
    ...(perReplicate ? ["--per-replicate", shellWord(resolve(perReplicate))] : []),
  ];
  const arrayOptions = [...common, "--job-name=ockham", log("shard-%a.log"), ...options, `--array=${shards}`];
  const arrayJob = shards && sbatch(arrayOptions, task.join(" "), "Nothing was submitted.");

  // After `afterok`, a failed task would leave the merge waiting for ever. This way it runs, and names that task.
  const wait = arrayJob ? [`--dependency=afterany:${arrayJob}`] : [];
  const mergeJob = sbatch(
    [...common, "--job-name=ockham-merge", log("merge.log"), ...options, "--cpus-per-task=1", ...wait],
    `${ockham} merge ${shellWord(path)}`,
    `The merge was not submitted. When the shards have finished, run: ockham merge ${folder.path}`,
  );
  return { shards, arrayJob, mergeJob };
}

/** Submits one command, and gives its job's number. */
function sbatch(options: string[], command: string, outcome: string): string {
  const input = `#!/bin/sh\nexec ${command}\n`;
  const { error, status, stdout, stderr } = spawnSync("sbatch", options, { input, encoding: "utf8" });
  if ((error as NodeJS.ErrnoException | undefined)?.code === "ENOENT") {
    const cure = "Submit from a Slurm login node, or use simulate --shard with another scheduler.";
    throw new OckhamError("slurm-failed", `There is no sbatch command here. ${cure}`);
  }
  // --parsable prints the number, and after a semicolon the cluster's name if there is one.
  const job = /^(\d+)(;.*)?$/m.exec(stdout ?? "")?.[1];
  if (job === undefined) {
    const reason = stderr?.trim() || error?.message || `it ended with status ${status}`;
    throw new OckhamError("slurm-failed", `sbatch gave no job: ${reason}\n${outcome}`);
  }
  process.stderr.write(stderr);
  return job;
}

/** One word for sh, whatever the text holds. */
function shellWord(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
