/** Opens the study that a command names: a study file, or the folder of an earlier run. */
import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { OckhamError, type PlanOptions, planStudy, type StudyPlan } from "@ockham/compare";
import type { Command } from "commander";
import { reading } from "../data.ts";
import { wholeNumber } from "../number-options.ts";
import { progressBar } from "../progress.ts";
import { digest, retrieve } from "./storage.ts";

export const SNAPSHOT_FILE = "ockham-study.json";

/** A search for `solve` takes about so many replicates. */
const SEARCH_REPLICATES = 2500;

export interface StudyFlags {
  replicates?: number;
  seed?: number;
  module?: string;
  workers?: number;
  folder?: string;
}

/** All that a study's results depend on. */
export interface Snapshot {
  text: string;
  overrides: Pick<StudyFlags, "replicates" | "seed">;
  /** Each data file's name in the study, and its bytes in base64. */
  files: [string, string][];
  /** The hash of its module. The code is not kept, so that a folder never runs any. */
  module?: string;
  solveAt?: number[][];
}

export interface StoredStudy extends Snapshot {
  shards: number;
}

/** A folder's study, and whether Ockham 0.1 began it. */
export interface Begun {
  stored: StoredStudy;
  earlierDefaults: boolean;
}

export interface OpenStudy {
  plan: StudyPlan;
  /** The paths of the files that were read. */
  inputs: string[];
  /** Set where the study came from a folder. */
  folder?: string;
  module?: string;
  snapshot(): Snapshot;
}

export function addModuleOption(command: Command): Command {
  return command.option("--module <file>", "run this JavaScript module's generate and statistic in each replicate");
}

export function addStudyOptions(command: Command): Command {
  return addModuleOption(
    command
      .argument("<study>", "a YAML or JSON study file, or the folder of an earlier run")
      .option("--replicates <count>", "in place of the study's number of replicates", wholeNumber(1))
      .option("--seed <seed>", "in place of the study's seed", wholeNumber(Number.MIN_SAFE_INTEGER)),
  );
}

export function storedStudy(folder: string): Begun | undefined {
  const found = retrieve<StoredStudy>(join(folder, SNAPSHOT_FILE), "Run the study in another folder.");
  return found && { stored: found.content, earlierDefaults: found.version === 1 };
}

export function planSnapshot({ text, overrides, files, solveAt }: Snapshot, options: PlanOptions): Promise<StudyPlan> {
  const bytes = new Map(files);
  return planStudy(text, {
    ...overrides,
    ...options,
    solveAt,
    readFile: (name) => Buffer.from(bytes.get(name) ?? "", "base64"),
  });
}

/** A study that a folder has begun keeps that folder's defaults, and what its search found. */
export async function openStudy(path: string, flags: StudyFlags = {}): Promise<OpenStudy> {
  const { replicates, seed, workers, module } = flags;
  const isFolder = reading(path, () => statSync(path)).isDirectory();
  const folder = isFolder ? path : flags.folder;
  const begun = folder === undefined ? undefined : storedStudy(folder);
  const hash = module === undefined ? undefined : digest(reading(module, () => readFileSync(module, "utf8")));
  if (begun && begun.stored.module !== hash) throw otherModule(folder as string, begun.stored, hash);
  const options = { module, workers, earlierDefaults: begun?.earlierDefaults };
  const inputs = module === undefined ? [] : [module];
  if (isFolder) {
    if (!begun) {
      const message = `${path} holds no study. Name a study file, or a folder that was given to --folder.`;
      throw new OckhamError("invalid-study", message);
    }
    const { shards, overrides: earlier, ...rest } = begun.stored;
    const snapshot = {
      ...rest,
      overrides: { replicates: replicates ?? earlier.replicates, seed: seed ?? earlier.seed },
    };
    const plan = await planSnapshot(snapshot, options);
    return { plan, inputs: [...inputs, join(path, SNAPSHOT_FILE)], folder, module, snapshot: () => snapshot };
  }

  const text = reading(path, () => readFileSync(path, "utf8"));
  const overrides = { replicates, seed };
  const files = new Map<string, Buffer>();
  const locate = (name: string) => resolve(dirname(path), name);
  const readFile = (name: string) => {
    const bytes = reading(locate(name), () => readFileSync(locate(name)));
    files.set(name, bytes);
    return bytes;
  };
  const solveAt = begun?.stored.text === text ? begun.stored.solveAt : undefined;
  const bar = progressBar("Searching");
  let done = 0;
  const onSearch: PlanOptions["onSearch"] = (trial) => {
    done += trial.replicates;
    bar.update(done, (Math.floor(done / SEARCH_REPLICATES) + 1) * SEARCH_REPLICATES);
  };
  const plan = await planStudy(text, { ...overrides, ...options, solveAt, readFile, onSearch }).finally(() =>
    bar.close(),
  );
  return {
    plan,
    inputs: [...inputs, path, ...Array.from(files.keys(), locate)],
    module,
    snapshot: () => ({
      text,
      overrides,
      files: Array.from(files, ([name, bytes]) => [name, bytes.toString("base64")]),
      module: hash,
      solveAt: plan.solveAt ?? undefined,
    }),
  };
}

function otherModule(folder: string, { module }: StoredStudy, given: string | undefined): OckhamError {
  const [found, cure] = !module
    ? ["without a module", "Leave out --module"]
    : given
      ? ["with another module, or before this one was edited", "Restore that module"]
      : ["with a module, which runs only where you name it", "Pass the same file with --module"];
  return new OckhamError(
    "different-study",
    `The study in ${folder} was begun ${found}. ${cure}, or choose another folder.`,
  );
}
