/** A study's output folder: a copy of the study, a checkpoint for each shard, and in the end the results. */
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import {
  OckhamError,
  render,
  type Simulation,
  type StudyPlan,
  simulationDocument,
  summarizeStudy,
  type Tally,
  tidySimulationDocument,
} from "@ockham/compare";
import { checkFolder, destination, writeWhole, writing } from "../targets.ts";
import type { Written } from "./replicate-file.ts";
import { digest, retrieve, store } from "./storage.ts";
import {
  type Begun,
  type OpenStudy,
  planSnapshot,
  SNAPSHOT_FILE,
  type StoredStudy,
  storedStudy,
} from "./study-file.ts";

export interface Checkpoint {
  finished: boolean;
  /** One for each condition. */
  tallies: Tally[];
  /** The per-replicate file, with its path from the folder. */
  perReplicate: (Written & { path: string }) | null;
}

const CHECKPOINT_FILE = /^shard-\d+-of-\d+\.json$/;

const RESULT_FILES: Record<string, (result: Simulation) => string | Promise<string>> = {
  "result.json": (result) => `${JSON.stringify(result, null, 2)}\n`,
  "result.csv": (result) => render(tidySimulationDocument(result), "csv"),
  "report.html": (result) => render(simulationDocument(result), "html"),
};

export const JOBS_FILE = "ockham-jobs.json";

/** Whether a path is one that a study's folder writes to. */
export function isOwnFile(folder: string, path: string): boolean {
  const name = relative(destination(folder), destination(path));
  return [SNAPSHOT_FILE, JOBS_FILE, ...Object.keys(RESULT_FILES)].includes(name) || CHECKPOINT_FILE.test(name);
}

export class StudyFolder {
  readonly shards: number;
  private readonly fingerprint: string;

  private constructor(
    readonly path: string,
    readonly plan: StudyPlan,
    private readonly stored: StoredStudy,
    private exists: boolean,
  ) {
    this.shards = stored.shards;
    this.fingerprint = digest(stored);
  }

  /** Writes nothing yet. A folder that holds other work is refused. `shards` defaults to the folder's. */
  static async open(path: string, study: OpenStudy, shards?: number): Promise<StudyFolder> {
    const wanted = { ...study.snapshot(), shards: shards ?? 1 };
    const begun = storedStudy(path);
    const stored = begun?.stored;
    if (!stored) {
      const taken = Object.keys(RESULT_FILES).find((name) => existsSync(join(path, name)));
      if (taken) throw new OckhamError("output-exists", `${join(path, taken)} exists. Choose another folder.`);
    } else if (!(await isSameStudy(begun, wanted, study))) {
      const cure = `Choose another folder, or finish that study with: ockham simulate ${path}`;
      throw new OckhamError("different-study", `${path} holds a study with other settings or data. ${cure}`);
    } else if (shards !== undefined && shards !== stored.shards) {
      const split = stored.shards === 1 ? "is not split" : `is split into ${stored.shards} shards`;
      throw new OckhamError(
        "different-study",
        `The study in ${path} ${split}. Keep to that, or choose another folder.`,
      );
    }
    checkFolder(path);
    return new StudyFolder(path, study.plan, stored ?? wanted, stored !== undefined);
  }

  /** Makes the folder if it is new, for `start`. If that is refused, the folder is not tied to this study. */
  createFor<Result>(start: () => Result): Result {
    if (this.exists) return start();
    const snapshot = join(this.path, SNAPSHOT_FILE);
    writing(this.path, () => mkdirSync(this.path, { recursive: true }));
    store(snapshot, this.stored);
    try {
      const result = start();
      this.exists = true;
      return result;
    } catch (error) {
      // Another shard may have started meanwhile.
      if (this.ownFiles().length === 1) rmSync(snapshot, { force: true });
      throw error;
    }
  }

  /** The files that the study cannot be resumed without. */
  ownFiles(): string[] {
    const names = existsSync(this.path) ? readdirSync(this.path) : [];
    return names
      .filter((name) => name === SNAPSHOT_FILE || name === JOBS_FILE || CHECKPOINT_FILE.test(name))
      .map((name) => join(this.path, name));
  }

  /** Shards count from 1. */
  checkpoint(shard: number): Checkpoint | undefined {
    const path = this.checkpointPath(shard);
    const saved = retrieve<Checkpoint & { study: string; shard: number }>(
      path,
      "Delete it to run that shard again.",
    )?.content;
    if (saved && (saved.study !== this.fingerprint || saved.shard !== shard)) {
      throw new OckhamError("different-study", `${path} belongs to another study or shard. Move it out of the folder.`);
    }
    return saved;
  }

  save(shard: number, checkpoint: Checkpoint): void {
    store(this.checkpointPath(shard), { study: this.fingerprint, shard, ...checkpoint });
  }

  /** The shards' per-replicate files. */
  rowFiles(): string[] {
    const files = this.allShards().flatMap((shard) => this.checkpoint(shard)?.perReplicate ?? []);
    return files.map(({ path }) => resolve(this.path, path));
  }

  unfinishedShards(): number[] {
    return this.allShards().filter((shard) => !this.checkpoint(shard)?.finished);
  }

  /** Merges the shards, and writes the results into the folder. Nothing is written while a shard is missing. */
  async merge(): Promise<Simulation> {
    const missing = this.unfinishedShards();
    if (missing.length > 0) {
      const which = `Of ${this.shards} shards, these are missing or unfinished: ${asRanges(missing)}`;
      const cure = `Submit the study again, or run each with: ockham simulate ${this.path} --shard ${missing[0]}/${this.shards}`;
      throw new OckhamError("missing-shards", `${which}. ${cure}`);
    }
    const result = summarizeStudy(this.plan, this.tallies());
    for (const [name, write] of Object.entries(RESULT_FILES)) writeWhole(join(this.path, name), await write(result));
    return result;
  }

  /** One shard's tallies at a time, so that memory does not grow with their number. */
  private *tallies(): Generator<Tally[]> {
    for (const shard of this.allShards()) yield (this.checkpoint(shard) as Checkpoint).tallies;
  }

  private allShards(): number[] {
    return Array.from({ length: this.shards }, (_, i) => i + 1);
  }

  private checkpointPath(shard: number): string {
    return join(this.path, `shard-${shard}-of-${this.shards}.json`);
  }
}

/** Rising numbers in the form that Slurm takes: `1-3,7`. */
export function asRanges(numbers: number[]): string {
  const starts = numbers.filter((number, i) => numbers[i - 1] !== number - 1);
  const ends = numbers.filter((number, i) => numbers[i + 1] !== number + 1);
  return starts.map((start, i) => (start === ends[i] ? start : `${start}-${ends[i]}`)).join(",");
}

/** A study whose comments, layout or title changed is still the same. */
async function isSameStudy(
  { stored, earlierDefaults }: Begun,
  wanted: StoredStudy,
  { plan, module }: OpenStudy,
): Promise<boolean> {
  const apartFromText = ({ files, module, solveAt }: StoredStudy) => digest([files, module, solveAt]);
  if (apartFromText(stored) !== apartFromText(wanted) || earlierDefaults !== plan.earlierDefaults) return false;
  if (stored.text === wanted.text && digest(stored.overrides) === digest(wanted.overrides)) return true;
  const settings = ({ conditions }: StudyPlan) => digest(conditions.map((condition) => condition.settings));
  return settings(await planSnapshot(stored, { module, earlierDefaults })) === settings(plan);
}
