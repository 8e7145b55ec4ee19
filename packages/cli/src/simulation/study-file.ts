/** Opens the study that a command names: a study file, or the folder of an earlier run. */
import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { OckhamError, planStudy, type StudyPlan } from "@ockham/compare";
import type { Command } from "commander";
import { reading } from "../data.ts";
import { wholeNumber } from "../whole-number.ts";
import { retrieve } from "./storage.ts";

export const SNAPSHOT_FILE = "ockham-study.json";

export interface StudyFlags {
  replicates?: number;
  seed?: number;
}

/** All that a study's results depend on. */
export interface Snapshot {
  text: string;
  overrides: StudyFlags;
  /** Each data file's name in the study, and its bytes in base64. */
  files: [string, string][];
}

export interface StoredStudy extends Snapshot {
  shards: number;
}

export interface OpenStudy {
  plan: StudyPlan;
  /** The paths of the files that were read. */
  inputs: string[];
  /** Set where the study came from a folder. */
  folder?: string;
  snapshot(): Snapshot;
}

export function addStudyOptions(command: Command): Command {
  return command
    .argument("<study>", "a YAML or JSON study file, or the folder of an earlier run")
    .option("--replicates <count>", "in place of the study's number of replicates", wholeNumber(1))
    .option("--seed <seed>", "in place of the study's seed", wholeNumber(Number.MIN_SAFE_INTEGER));
}

export function storedStudy(folder: string): StoredStudy | undefined {
  return retrieve<StoredStudy>(join(folder, SNAPSHOT_FILE), "Run the study in another folder.")?.content;
}

export function planSnapshot({ text, overrides, files }: Snapshot): Promise<StudyPlan> {
  const bytes = new Map(files);
  return planStudy(text, { ...overrides, readFile: (name) => Buffer.from(bytes.get(name) ?? "", "base64") });
}

export async function openStudy(path: string, { replicates, seed }: StudyFlags = {}): Promise<OpenStudy> {
  if (reading(path, () => statSync(path)).isDirectory()) return openFolder(path, { replicates, seed });
  const text = reading(path, () => readFileSync(path, "utf8"));
  const overrides = { replicates, seed };
  const files = new Map<string, Buffer>();
  const locate = (name: string) => resolve(dirname(path), name);
  const readFile = (name: string) => {
    const bytes = reading(locate(name), () => readFileSync(locate(name)));
    files.set(name, bytes);
    return bytes;
  };
  return {
    plan: await planStudy(text, { ...overrides, readFile }),
    inputs: [path, ...Array.from(files.keys(), locate)],
    snapshot: () => ({
      text,
      overrides,
      files: Array.from(files, ([name, bytes]) => [name, bytes.toString("base64")]),
    }),
  };
}

async function openFolder(folder: string, flags: StudyFlags): Promise<OpenStudy> {
  const stored = storedStudy(folder);
  if (!stored) {
    const message = `${folder} holds no study. Name a study file, or a folder that was given to --folder.`;
    throw new OckhamError("invalid-study", message);
  }
  const { replicates = stored.overrides.replicates, seed = stored.overrides.seed } = flags;
  const snapshot = { text: stored.text, overrides: { replicates, seed }, files: stored.files };
  return {
    plan: await planSnapshot(snapshot),
    inputs: [join(folder, SNAPSHOT_FILE)],
    folder,
    snapshot: () => snapshot,
  };
}
