/** PSIS-LOO for models of any size, on all cores. */
import { OckhamError } from "@ockham/core-wasm";
import { createScratch } from "#files";
import type { Note } from "../notes.ts";
import { checkOptions, is } from "../options.ts";
import { type Pool, type PoolOptions, poolRules, withPool } from "../parallel/pool.ts";
import { checkAlignment } from "./alignment.ts";
import { smoothInBlocks } from "./blocks.ts";
import { checkModelCount, compareAligned, type LooComparison, type NamedEstimate } from "./comparison.ts";
import { summarizePointwise } from "./estimate.ts";
import { type LooInput, nameModels, type OpenModel, openModel } from "./inputs.ts";
import { checkDistinctFits, checkOrientation } from "./plausibility.ts";

/** How far `looModels` has come. */
export interface LooProgress {
  /** The name of the model in hand. */
  model: string;
  stage: "reading" | "smoothing";
  /** Each model counts 1 of `total`, and `done` moves in fractions. */
  done: number;
  total: number;
}

/** How `looModels` is run. */
export interface LooOptions extends PoolOptions {
  onProgress?: (progress: LooProgress) => void;
}

/** About how much of a model's time goes to parsing or unpacking, where it needs any. */
const READING_SHARE = 0.8;

type Report = (stage: LooProgress["stage"], share: number) => void;

async function estimate(model: OpenModel, pool: Pool<"loo">, report: Report, notes: Note[]): Promise<NamedEstimate> {
  const { name, observations, keys, observed, bytesToLoad } = model;
  const readingShare = bytesToLoad > 0 ? READING_SHARE : 0;
  const scratch = createScratch();
  let bytes = 0;
  let smoothed = 0;
  try {
    const advance = (more: number) => {
      bytes += more;
      report("reading", (readingShare * bytes) / bytesToLoad);
    };
    const { shape, supply, notes: readingNotes } = await model.load({ pool, scratch, advance });
    notes.push(...readingNotes);
    const { pointwise, together } = await smoothInBlocks(shape, supply, pool, (more) => {
      smoothed += more;
      report("smoothing", 1 - (1 - readingShare) * (1 - smoothed / observations));
    });
    const result = { name, ...summarizePointwise(pointwise, { ...shape, keys, observed }) };
    if (Array.isArray(supply)) checkOrientation(name, result, together);
    return result;
  } catch (error) {
    const unnamed = error instanceof OckhamError && error.code === "not-finite";
    throw unnamed ? new OckhamError(error.code, `${name}: ${error.message}`) : error;
  } finally {
    await scratch.close();
  }
}

/**
 * PSIS-LOO for one model or several, from files, functions or matrices, with their differences and stacking weights.
 * Models that are not of the same observations are refused before any values are read.
 */
export async function looModels(inputs: readonly LooInput[], options: LooOptions = {}): Promise<LooComparison> {
  if (!Array.isArray(inputs) || inputs.some((input) => typeof input !== "object" || input === null)) {
    throw new OckhamError("invalid-option", 'Give a list of models, such as [{ files: ["fit.nc"] }].');
  }
  checkOptions(options, { ...poolRules, onProgress: is.function });
  checkModelCount(inputs.length);
  const closers: (() => Promise<void>)[] = [];
  try {
    const models: OpenModel[] = [];
    for (const [i, name] of nameModels(inputs).entries()) {
      models.push(await openModel(inputs[i], name, (close) => closers.push(close)));
    }
    const notes = checkAlignment(models);
    const estimates = await withPool("loo", options, async (pool) => {
      const finished: NamedEstimate[] = [];
      for (const [i, model] of models.entries()) {
        const report: Report = (stage, share) => {
          options.signal?.throwIfAborted();
          options.onProgress?.({ model: model.name, stage, done: i + share, total: models.length });
        };
        finished.push(await estimate(model, pool, report, notes));
      }
      return finished;
    });
    checkDistinctFits(estimates.filter((_, i) => "files" in inputs[i] && inputs[i].name === undefined));
    return compareAligned(estimates, notes);
  } finally {
    await Promise.all(closers.map((close) => close()));
  }
}
