/** Runs one shard of a study, with its progress bar, checkpoints and per-replicate file. */
import { format, parse, relative } from "node:path";
import { OckhamError, replicateColumns, runStudy, type Shard, type Tally } from "@ockham/compare";
import { progressBar } from "../progress.ts";
import { checkTarget } from "../targets.ts";
import { type Checkpoint, FOLDER_FILES, type StudyFolder } from "./folder.ts";
import { ReplicateFile } from "./replicate-file.ts";
import type { OpenStudy } from "./study-file.ts";

const CHECKPOINT_MILLISECONDS = 2000;

export interface RunOptions {
  shard: Shard;
  folder?: StudyFolder;
  workers?: number;
  perReplicate?: string;
  force?: boolean;
  signal: AbortSignal;
}

export async function runShard({ plan, inputs }: OpenStudy, options: RunOptions): Promise<Tally[]> {
  const { shard, folder, workers, signal } = options;
  const path = options.perReplicate && shardPath(options.perReplicate, shard);
  const savedPath = path && folder && relative(folder.path, path);
  if (savedPath && FOLDER_FILES.includes(savedPath)) {
    throw new OckhamError("cannot-write", `${path} is one of the folder's own files. Choose another name.`);
  }
  const earlier = folder?.checkpoint(shard.index);
  if (earlier?.finished && !path) return earlier.tallies;
  if (earlier) requireSameFile(earlier, savedPath);
  else if (path) checkTarget(path, options.force, inputs);

  let tallies = earlier?.tallies ?? [];
  let file: ReplicateFile | undefined;
  let savedAt = 0;
  const save = (finished: boolean) => {
    if (!folder) return;
    file?.flush();
    const perReplicate = savedPath ? { path: savedPath, bytes: file?.bytes ?? 0 } : null;
    folder.save(shard.index, { finished, tallies, perReplicate });
    savedAt = performance.now();
  };
  // The first checkpoint claims the per-replicate file, so that a run killed at any point can be resumed.
  if (!earlier) save(false);
  if (path) file = await ReplicateFile.open(path, replicateColumns(plan), earlier?.perReplicate?.bytes ?? 0);

  const bar = progressBar("Simulating");
  let finished = false;
  try {
    await runStudy(plan, {
      workers,
      signal,
      shard,
      resume: tallies,
      onReplicates: file && ((rows) => file.append(rows)),
      onProgress(progress) {
        tallies = progress.tallies;
        bar.update(progress.done, progress.total);
        if (performance.now() - savedAt > CHECKPOINT_MILLISECONDS) save(false);
      },
    });
    finished = true;
  } finally {
    bar.close();
    save(finished);
    file?.close();
  }
  return tallies;
}

/** Each shard has its own file: `rows-3-of-20.csv`. */
function shardPath(path: string, { index, count }: Shard): string {
  const { dir, name, ext } = parse(path);
  return count === 1 ? path : format({ dir, name: `${name}-${index}-of-${count}`, ext });
}

function requireSameFile({ perReplicate }: Checkpoint, path: string | undefined): void {
  if (perReplicate?.path === path) return;
  const started = perReplicate
    ? `with the per-replicate file ${perReplicate.path} (from its folder)`
    : "without --per-replicate";
  throw new OckhamError("different-study", `This run was started ${started}. Resume it so, or choose another folder.`);
}
