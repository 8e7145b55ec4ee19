/** Submits a study to Slurm: a job array for the shards, and a merge that waits for it. */
import { spawnSync } from "node:child_process";
import { mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { OckhamError } from "@ockham/compare";
import { writing } from "../targets.ts";
import { asRanges, JOBS_FILE, type StudyFolder } from "./folder.ts";
import { retrieve, store } from "./storage.ts";

export interface Submission {
  /** The shards that were submitted, as ranges, and the array's job. Both are null if none needed it. */
  shards: string | null;
  arrayJob: string | null;
  mergeJob: string;
  /** The shards that were left alone, as an earlier job has them pending or running. */
  queued: string | null;
}

export interface SubmitOptions {
  /** The user's own, for sbatch. */
  sbatchOptions: string[];
  /** How many tasks may run at once. */
  throttle?: number;
  /** More arguments for each task, and for the merge. */
  taskArguments: string[];
  mergeArguments: string[];
  /** Refuses a shard that could not run. */
  checkShard(shard: number): void;
}

/** A submitted job. Its cluster is known only where there are several. */
interface Job {
  id: string;
  cluster?: string;
  role: "array" | "merge";
}

export function submit(folder: StudyFolder, options: SubmitOptions): Submission {
  const path = resolve(folder.path);
  if (path.includes("\\")) {
    throw new OckhamError("slurm-failed", `Slurm cannot write logs to ${path}, which has a backslash. Choose another.`);
  }
  // The queue is read before the checkpoints, so that a task which ends in between counts as finished.
  const record = join(path, JOBS_FILE);
  const live = (retrieve<Job[]>(record, "Delete it once the study has no job in the queue.")?.content ?? [])
    .map((job) => ({ job, tasks: tasksInQueue(job) }))
    .filter(({ tasks }) => tasks.length > 0);
  const jobs = live.map(({ job }) => job);
  const busy = new Set(live.flatMap(({ tasks }) => tasks));
  const unfinished = folder.unfinishedShards();
  const idle = unfinished.filter((shard) => !busy.has(String(shard)));

  const ockham = [process.execPath, realpathSync(process.argv[1])];
  const own = withoutQuiet(options.sbatchOptions);
  const queue = (role: Job["role"], log: string, last: string[], command: string, outcome: string): string => {
    const name = role === "array" ? "ockham" : "ockham-merge";
    const output = `--output=${join(path.replaceAll("%", "%%"), "logs", log)}`;
    const common = ["--parsable", "--requeue", "--open-mode=append", `--job-name=${name}`, output];
    const job = sbatch([...common, ...own, ...last], command, outcome);
    store(record, [...jobs, { ...job, role }]);
    jobs.push({ ...job, role });
    return job.id;
  };

  const shards = asRanges(idle) || null;
  const task = shellWords([...ockham, "simulate", path, ...options.taskArguments]);
  const arrayJob = folder.createFor(() => {
    for (const shard of idle) options.checkShard(shard);
    writing(path, () => mkdirSync(join(path, "logs"), { recursive: true }));
    if (shards === null) return null;
    return queue(
      "array",
      "shard-%a.log",
      [`--array=${shards}${options.throttle ? `%${options.throttle}` : ""}`],
      `${task} --shard "$SLURM_ARRAY_TASK_ID/${folder.shards}" --workers "$SLURM_CPUS_ON_NODE"`,
      "Nothing was submitted.",
    );
  });

  // After `afterok`, a failed task would leave the merge waiting for ever. This way it runs, and names that task.
  const arrays = jobs.filter(({ role }) => role === "array").map(({ id }) => id);
  const wait = arrays.length > 0 ? [`--dependency=afterany:${arrays.join(":")}`] : [];
  const last = jobs.at(-1);
  const mergeJob =
    last?.role === "merge"
      ? last.id
      : queue(
          "merge",
          "merge.log",
          ["--cpus-per-task=1", ...wait],
          shellWords([...ockham, "merge", path, ...options.mergeArguments]),
          `The merge was not submitted. When the shards have finished, run: ockham merge ${folder.path}`,
        );
  return {
    shards,
    arrayJob,
    mergeJob,
    queued: asRanges(unfinished.filter((shard) => busy.has(String(shard)))) || null,
  };
}

/** --quiet would hide the job's number. It may be abbreviated, or stand among other letters, as in -HQ. */
function withoutQuiet(options: string[]): string[] {
  return options
    .filter((option) => !/^(-Q+|--qu(i(et?)?)?)$/.test(option))
    .map((option) => option.replace(/^-[HOQWsv]+/, (letters) => letters.replaceAll("Q", "")));
}

function slurm(program: string, options: string[], input?: string) {
  // These variables would make the merge an array, and hide jobs from squeue.
  const kept = Object.entries(process.env).filter(([name]) => !/^(SBATCH_ARRAY_INX|SQUEUE_.*)$/.test(name));
  const answer = spawnSync(program, options, { input, env: Object.fromEntries(kept), encoding: "utf8" });
  if ((answer.error as NodeJS.ErrnoException | undefined)?.code === "ENOENT") {
    const cure = "Submit from a Slurm login node, or use simulate --shard with another scheduler.";
    throw new OckhamError("slurm-failed", `There is no ${program} command here. ${cure}`);
  }
  return {
    ...answer,
    reason: answer.stderr?.trim() || answer.error?.message || `it ended with status ${answer.status}`,
  };
}

/** The indices of a job's tasks that have not ended. A job that is no array has one, "N/A". */
function tasksInQueue({ id, cluster }: Job): string[] {
  const where = cluster ? [`--clusters=${cluster}`] : [];
  const { status, stdout, reason } = slurm("squeue", [
    "--noheader",
    "--array",
    "--format=%K",
    `--jobs=${id}`,
    ...where,
  ]);
  if (status === 0) return stdout.match(/^(\d+|N\/A)$/gm) ?? [];
  if (/invalid job id/i.test(reason)) return [];
  throw new OckhamError(
    "slurm-failed",
    `squeue could not say whether job ${id} has ended: ${reason}\nNothing was submitted.`,
  );
}

/** Submits one command. */
function sbatch(options: string[], command: string, outcome: string): Omit<Job, "role"> {
  const { stdout, stderr, reason } = slurm("sbatch", options, `#!/bin/sh\nexec ${command}\n`);
  // --parsable prints the number, and after a semicolon the cluster's name if there is one.
  const [, id, cluster] = /^(\d+)(?:;(.*))?$/m.exec(stdout ?? "") ?? [];
  if (id === undefined) {
    const cure = /job array/i.test(reason) ? " Use fewer --shards: by default Slurm allows 1,000." : "";
    throw new OckhamError("slurm-failed", `sbatch gave no job: ${reason}\n${outcome}${cure}`);
  }
  process.stderr.write(stderr);
  return { id, cluster };
}

/** Each as one word for sh, whatever it holds. */
function shellWords(words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}
