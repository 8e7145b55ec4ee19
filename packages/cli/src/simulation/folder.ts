/** A study's output folder: a copy of the study, a checkpoint for each shard, and in the end the results. */
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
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
import { writeWhole, writing } from "../targets.ts";
import { digest, retrieve, store } from "./storage.ts";
import { type OpenStudy, planSnapshot, SNAPSHOT_FILE, type StoredStudy, storedStudy } from "./study-file.ts";

export interface Checkpoint {
  finished: boolean;
  /** One for each condition. */
  tallies: Tally[];
  /** The per-replicate file, from the folder, and how much of it the tallies cover. */
  perReplicate: { path: string; bytes: number } | null;
}

const RESULT_FILES: Record<string, (result: Simulation) => string | Promise<string>> = {
  "result.json": (result) => `${JSON.stringify(result, null, 2)}\n`,
  "result.csv": (result) => render(tidySimulationDocument(result), "csv"),
  "report.html": (result) => render(simulationDocument(result), "html"),
};

export const FOLDER_FILES = [SNAPSHOT_FILE, ...Object.keys(RESULT_FILES)];

export class StudyFolder {
  readonly shards: number;
  private readonly fingerprint: string;

  private constructor(
    readonly path: string,
    private readonly plan: StudyPlan,
    stored: StoredStudy,
  ) {
    this.shards = stored.shards;
    this.fingerprint = digest(stored);
  }

  /** Makes the folder, or takes it up again. One that holds other work is refused. `shards` defaults to the folder's. */
  static async open(path: string, study: OpenStudy, shards?: number): Promise<StudyFolder> {
    const wanted = { ...study.snapshot(), shards: shards ?? 1 };
    const stored = storedStudy(path);
    if (!stored) {
      const taken = Object.keys(RESULT_FILES).find((name) => existsSync(join(path, name)));
      if (taken) throw new OckhamError("output-exists", `${join(path, taken)} exists. Choose another folder.`);
      writing(path, () => mkdirSync(path, { recursive: true }));
      store(join(path, SNAPSHOT_FILE), wanted);
    } else if (!(await isSameStudy(stored, wanted, study.plan))) {
      const cure = `Choose another folder, or finish that study with: ockham simulate ${path}`;
      throw new OckhamError("different-study", `${path} holds a study with other settings or data. ${cure}`);
    } else if (shards !== undefined && shards !== stored.shards) {
      const split = stored.shards === 1 ? "is not split" : `is split into ${stored.shards} shards`;
      throw new OckhamError(
        "different-study",
        `The study in ${path} ${split}. Keep to that, or choose another folder.`,
      );
    }
    return new StudyFolder(path, study.plan, stored ?? wanted);
  }

  /** Shards count from 1. */
  checkpoint(shard: number): Checkpoint | undefined {
    const path = this.checkpointPath(shard);
    const saved = retrieve<Checkpoint & { study: string; shard: number }>(path, "Delete it to run that shard again.");
    if (saved && (saved.study !== this.fingerprint || saved.shard !== shard)) {
      throw new OckhamError("different-study", `${path} belongs to another study or shard. Move it out of the folder.`);
    }
    return saved;
  }

  save(shard: number, checkpoint: Checkpoint): void {
    store(this.checkpointPath(shard), { study: this.fingerprint, shard, ...checkpoint });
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
async function isSameStudy(stored: StoredStudy, wanted: StoredStudy, plan: StudyPlan): Promise<boolean> {
  if (digest(stored.files) !== digest(wanted.files)) return false;
  if (stored.text === wanted.text && digest(stored.overrides) === digest(wanted.overrides)) return true;
  const settings = ({ conditions }: StudyPlan) => digest(conditions.map((condition) => condition.settings));
  return settings(await planSnapshot(stored)) === settings(plan);
}
