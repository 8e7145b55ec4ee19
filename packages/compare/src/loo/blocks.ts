/** Shares a model's observations among the workers, a block at a time, so that memory does not grow with the matrix. */
import { type Pointwise, PSIS_RECORD_LENGTH, pointwiseColumns } from "@ockham/core-wasm";
import { transfer } from "comlink";
import type { Pool, PoolWorker } from "../parallel/pool.ts";
import { type DrawShape, efficiencyOf } from "./draws.ts";
import { overlaps, type Tile } from "./files/tiles.ts";

/**
 * Writes the log-likelihoods of `count` observations from `start` (counted from 0) into `values`, each observation's
 * draws adjacent. Calls come one at a time and in order, and must not keep `values`.
 */
export type FillBlock = (values: Float64Array, start: number, count: number) => void | Promise<void>;

/** Values in the blocks of all workers together, and in one block. A file that runs by draw wants long reads. */
const ALL_BLOCKS = 2 ** 25;
const LARGEST_BLOCK = 2 ** 22;
/** A smaller block is not worth starting a worker for. */
const SMALLEST_BLOCK = 2 ** 19;
const BLOCKS_A_WORKER = 4;

function observationsPerBlock({ draws, observations }: DrawShape, workers: number): number {
  const evenShare = (draws * observations) / (BLOCKS_A_WORKER * workers);
  const values = Math.max(SMALLEST_BLOCK, Math.min(LARGEST_BLOCK, ALL_BLOCKS / workers, evenShare));
  const count = Math.ceil(values / draws);
  // Rows of an odd number of cache lines do not evict each other while they are turned round.
  return Math.min(observations, count < 16 ? count : (count & ~15) | 8);
}

/** `advance` takes how many more observations are done. `together` is the first block's `concordance`. */
export async function smoothInBlocks(
  shape: DrawShape,
  supply: Tile[] | FillBlock,
  pool: Pool<"loo">,
  advance: (observations: number) => void,
): Promise<{ pointwise: Pointwise; together: number }> {
  const { draws, observations, chains } = shape;
  const size = observationsPerBlock(shape, pool.size);
  const starts = Array.from({ length: Math.ceil(observations / size) }, (_, block) => block * size);
  const records = new Float64Array(observations * PSIS_RECORD_LENGTH);
  const storageOf = new Map<PoolWorker<"loo">, ArrayBuffer>();
  let together = 0;
  let filling = Promise.resolve();
  await pool.each(starts, async (start, worker) => {
    const count = Math.min(size, observations - start);
    const values = new Float64Array(storageOf.get(worker) ?? new ArrayBuffer(8 * size * draws), 0, count * draws);
    if (typeof supply === "function") {
      // A value that the function leaves out is then refused, not taken from the last block.
      filling = filling.then(() => supply(values.fill(NaN), start, count));
      await filling;
    }
    const tiles = typeof supply === "function" ? undefined : supply.filter((tile) => overlaps(tile, start, count));
    const block = { values, draws, chains, start, relativeEfficiency: efficiencyOf(shape, start, count) };
    const answer = await worker.run("smoothBlock", transfer(block, [values.buffer]), tiles);
    storageOf.set(worker, answer.storage);
    records.set(answer.records, start * PSIS_RECORD_LENGTH);
    together += answer.together;
    advance(count);
  });
  return { pointwise: pointwiseColumns(records), together };
}
