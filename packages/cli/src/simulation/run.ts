/** Runs one shard of a study, with its progress bar, checkpoints and per-replicate file. */
import { format, parse, relative } from "node:path";
import { OckhamError, replicateCsv, runStudy, type Shard, type StudyPlan, type Tally } from "@ockham/compare";
import { progressBar } from "../progress.ts";
import { cannotWrite, checkEnding, checkTarget } from "../targets.ts";
import { type Checkpoint, isOwnFile, type StudyFolder } from "./folder.ts";
import { foreignRows, ReplicateFile } from "./replicate-file.ts";
import type { OpenStudy } from "./study-file.ts";

const CHECKPOINT_MILLISECONDS = 2000;

export interface RunOptions {
  shard: Shard;
  folder?: StudyFolder;
  workers?: number;
  perReplicate?: string;
  force?: boolean;
}

/** Each shard has its own file: `rows-3-of-20.csv`. */
export function shardPath(path: string, { index, count }: Shard): string {
  const { dir, name, ext } = parse(path);
  return count === 1 ? path : format({ dir, name: `${name}-${index}-of-${count}`, ext });
}

/** Refuses a per-replicate file that a shard could not start or go on with. Gives its path, and the shard's checkpoint. */
export function checkShard({ inputs }: OpenStudy, { shard, folder, perReplicate, force }: RunOptions) {
  const path = perReplicate === undefined ? undefined : shardPath(perReplicate, shard);
  const earlier = folder?.checkpoint(shard.index);
  if (path && folder && isOwnFile(folder.path, path)) {
    throw cannotWrite(path, "it is one of the folder's own files. Choose another name.");
  }
  if (folder && earlier && (path || !earlier.finished)) requireSameFile(earlier, path && relative(folder.path, path));
  if (path && !earlier) {
    checkEnding(path, [".csv"]);
    checkTarget(path, force, inputs);
  }
  return { path, earlier };
}

export async function runShard(study: OpenStudy, options: RunOptions, signal: AbortSignal): Promise<Tally[]> {
  const { shard, folder, workers, force } = options;
  const { plan } = study;
  let { path, earlier } = checkShard(study, options);
  if (earlier?.finished && !path) return earlier.tallies;
  const csv = path === undefined ? undefined : await replicateCsv(plan);
  let file: ReplicateFile | undefined;
  if (path && csv) {
    file = earlier && resumeFile(path, csv.header, plan, earlier);
    // With no rows to lose, --force also frees a name that another study has taken meanwhile.
    if (force && earlier?.perReplicate?.bytes === 0) file = undefined;
    if (earlier && !file && !force) throw foreignRows(path);
    if (!file) {
      checkTarget(path, force, study.inputs);
      earlier = undefined;
    }
    file ??= ReplicateFile.start(path, csv.header);
  }

  let tallies = earlier?.tallies ?? [];
  let savedAt = 0;
  const save = (finished: boolean) => {
    const written = file?.flush(finished);
    const perReplicate = folder && path && written ? { path: relative(folder.path, path), ...written } : null;
    folder?.save(shard.index, { finished, tallies, perReplicate });
    savedAt = performance.now();
  };
  // The first checkpoint claims the per-replicate file, so that a run killed at any point can be resumed.
  if (!earlier) save(false);

  const bar = progressBar("Simulating");
  let finished = false;
  try {
    await runStudy(plan, {
      workers,
      signal,
      shard,
      resume: tallies,
      onReplicates: csv && ((rows) => file?.append(csv.lines(rows))),
      onProgress(progress) {
        tallies = progress.tallies;
        bar.update(progress.done, progress.total);
        if (folder && performance.now() - savedAt > CHECKPOINT_MILLISECONDS) save(false);
      },
    });
    finished = true;
  } finally {
    bar.close();
    save(finished);
    file?.close(finished, folder !== undefined);
  }
  return tallies;
}

export function resumeFile(path: string, header: string, plan: StudyPlan, checkpoint: Checkpoint) {
  const { perReplicate, tallies, finished } = checkpoint;
  const rows = tallies.reduce((sum, tally, c) => sum + tally.replicates * plan.conditions[c].resultRows, 0);
  return ReplicateFile.resume(path, header, perReplicate ?? { bytes: 0 }, rows, finished);
}

function requireSameFile({ perReplicate }: Checkpoint, path: string | undefined): void {
  if (perReplicate?.path === path) return;
  const started = perReplicate
    ? `with the per-replicate file ${perReplicate.path} (from its folder)`
    : "without --per-replicate";
  throw new OckhamError("different-study", `This run was started ${started}. Resume it so, or choose another folder.`);
}
