/** Cuts ranges of replicates into blocks, runs them on a pool, and hands back their results in order. */
import type { Area } from "./areas.ts";
import type { Pool, PoolWorker } from "./pool.ts";

/** Long enough to hide the cost of setting a block up, and short enough for steady progress. */
const BLOCK_MILLISECONDS = 250;
const SMALLEST_BLOCK = 8;
const LARGEST_BLOCK = 20_000;
const FASTEST_GROWTH = 8;

/** The replicates from `first` up to `end`, counted from 0. Ranges of one `kind` cost about the same a replicate. */
export interface Range {
  first: number;
  end: number;
  kind: number;
}

/** Some successive replicates of the range at `index`. */
export interface ReplicateBlock {
  index: number;
  first: number;
  count: number;
}

export interface Schedule<Name extends Area, Answer> {
  ranges: Range[];
  /** Whether the ranges take turns, so that all have early results. Otherwise each ends before the next starts. */
  interleave: boolean;
  run(block: ReplicateBlock, worker: PoolWorker<Name>): Promise<Answer>;
  /** Hears of the blocks in the order in which they started, so what is done of a range never has a gap. */
  finish(block: ReplicateBlock, answer: Answer): void;
}

export async function runBlocks<Name extends Area, Answer>(
  pool: Pool<Name>,
  schedule: Schedule<Name, Answer>,
): Promise<void> {
  const sizes = new Map<number, number>();
  const early = new Map<number, [ReplicateBlock, Answer]>();
  let started = 0;
  let finished = 0;
  await pool.each(blocks(schedule, sizes, pool.size), async (block, worker) => {
    const ticket = started++;
    const start = performance.now();
    early.set(ticket, [block, await schedule.run(block, worker)]);
    const growth = Math.min(FASTEST_GROWTH, BLOCK_MILLISECONDS / (performance.now() - start));
    sizes.set(schedule.ranges[block.index].kind, Math.min(LARGEST_BLOCK, Math.ceil(block.count * growth)));
    for (let next = early.get(finished); next; next = early.get(finished)) {
      early.delete(finished);
      schedule.finish(...next);
      finished++;
    }
  });
}

/** Blocks shrink near the end, so that the workers finish together. */
function* blocks(
  { ranges, interleave }: Pick<Schedule<Area, unknown>, "ranges" | "interleave">,
  sizes: Map<number, number>,
  workers: number,
): Generator<ReplicateBlock> {
  const next = ranges.map(({ first }) => first);
  let left = ranges.reduce((sum, { first, end }) => sum + end - first, 0);
  for (let index = 0; left > 0; ) {
    const { end, kind } = ranges[index];
    const size = Math.max(SMALLEST_BLOCK, Math.min(sizes.get(kind) ?? 0, Math.ceil(left / workers)));
    const count = Math.min(size, end - next[index]);
    if (count > 0) yield { index, first: next[index], count };
    next[index] += count;
    left -= count;
    if (interleave || next[index] === end) index = (index + 1) % ranges.length;
  }
}
