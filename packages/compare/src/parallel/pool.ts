/** The one worker pool, for Node and browsers. */
import { OckhamError } from "@ockham/core-wasm";
import { proxy, wrap } from "comlink";
import { coreCount, startThread } from "#platform";
import { is, type OptionRules } from "../options.ts";
import type { Area, Tasks } from "./areas.ts";
import type { Failure, RunTask } from "./serve.ts";
import type { OnDeath, Thread } from "./thread.ts";

const MOST_WORKERS = 1024;

const NO_SCRIPT =
  "A worker's script was not found. If the program is bundled, bundle ockham/worker too, as worker.js beside it, " +
  "or pass the option createWorker, a function that starts a worker on that script.";

/** Gives a Web Worker or, in Node, one of node:worker_threads. */
export type CreateWorker = () => { terminate(): unknown };

/** The options of every function that works on several cores. */
export interface PoolOptions {
  /** How many workers to run at most. The default is one a core. */
  workers?: number;
  /** Aborting stops the workers at once, and the call rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Makes a worker that runs `ockham/worker`, for a program that is bundled or loads its workers in its own way. */
  createWorker?: CreateWorker;
}

/** The rules for those options, to spread into a function's own. `withPool` checks the number of workers. */
export const poolRules: OptionRules<PoolOptions> = { workers: is.number, signal: is.signal, createWorker: is.function };

type Waiting = Set<(reason: unknown) => void>;
type Arguments<Task> = Task extends (...parameters: infer List) => unknown ? List : never;
type Answer<Task> = Task extends (...parameters: never[]) => infer Value ? Awaited<Value> : never;

/** One worker. It starts with its first task. */
export interface PoolWorker<Name extends Area> {
  /**
   * Calls a function of the area's tasks.ts. Arguments and the answer are copied, unless comlink's `transfer` marks
   * them. An argument that is a function stays here, and the task's calls to it arrive as messages.
   */
  run<Task extends keyof Tasks<Name> & string>(
    task: Task,
    ...parameters: Arguments<Tasks<Name>[Task]>
  ): Promise<Answer<Tasks<Name>[Task]>>;
}

export interface Pool<Name extends Area> {
  size: number;
  /** Gives each item to the next free worker. An item is taken only when a worker is free for it. */
  each<Item>(items: Iterable<Item>, work: (item: Item, worker: PoolWorker<Name>) => Promise<void>): Promise<void>;
  /** As `each`, and keeps the answers in the items' order. */
  map<Item, Value>(items: Item[], work: (item: Item, worker: PoolWorker<Name>) => Promise<Value>): Promise<Value[]>;
}

/** Runs `work` with a pool for an area's tasks. However it ends, no worker outlives it. */
export async function withPool<Name extends Area, Value>(
  area: Name,
  { workers: size = coreCount(), signal, createWorker }: PoolOptions,
  work: (pool: Pool<Name>) => Promise<Value>,
): Promise<Value> {
  if (!Number.isInteger(size) || size < 1 || size > MOST_WORKERS) {
    throw new OckhamError("invalid-option", `workers must be a whole number from 1 to ${MOST_WORKERS}, not ${size}.`);
  }
  signal?.throwIfAborted();
  const threads: Thread[] = [];
  const ending = new AbortController();
  const cancel = () => ending.abort(signal?.reason);
  const onDeath: OnDeath = (reason) => {
    const message = `A worker stopped before it finished: ${reason}. If memory ran out, use fewer workers.`;
    ending.abort(reason ? new OckhamError("worker-died", message) : new OckhamError("worker-not-found", NO_SCRIPT));
  };
  const start = () => {
    try {
      threads.push(startThread(onDeath, createWorker));
    } catch (error) {
      // A bundle that is not a module has no address from which to find the script.
      if (createWorker || !(error instanceof TypeError)) throw error;
      throw new OckhamError("worker-not-found", NO_SCRIPT);
    }
    return threads[threads.length - 1];
  };
  // A comlink call never settles once its worker is gone, so whatever is waiting is rejected from here.
  const waiting: Waiting = new Set();
  ending.signal.onabort = () => {
    for (const reject of waiting) reject(ending.signal.reason);
  };
  const workers = Array.from({ length: size }, () => lazyWorker(area, start, ending.signal, waiting));

  const each: Pool<Name>["each"] = async (items, workOn) => {
    const queue = items[Symbol.iterator]();
    const drain = async (worker: PoolWorker<Name>) => {
      while (!ending.signal.aborted) {
        const next = queue.next();
        if (next.done) return;
        await workOn(next.value, worker);
      }
      throw ending.signal.reason;
    };
    await Promise.all(workers.map(drain));
  };
  const map: Pool<Name>["map"] = async (items, workOn) => {
    const answers = new Array(items.length);
    await each(items.keys(), async (i, worker) => {
      answers[i] = await workOn(items[i], worker);
    });
    return answers;
  };

  signal?.addEventListener("abort", cancel);
  try {
    return await new Promise((resolve, reject) => {
      waiting.add(reject);
      work({ size, each, map }).then(resolve, reject);
    });
  } finally {
    signal?.removeEventListener("abort", cancel);
    ending.abort();
    for (const thread of threads) thread.stop();
  }
}

function lazyWorker<Name extends Area>(
  area: Name,
  start: () => Thread,
  ending: AbortSignal,
  waiting: Waiting,
): PoolWorker<Name> {
  let remote: RunTask | undefined;
  return {
    run: (task, ...parameters) =>
      new Promise((resolve, reject) => {
        ending.throwIfAborted();
        remote ??= wrap<RunTask>(start().endpoint);
        waiting.add(reject);
        remote(area, task, ...parameters.map((value) => (typeof value === "function" ? proxy(value) : value)))
          .then(resolve as (answer: unknown) => void, (failure: Failure) => reject(revive(failure)))
          .finally(() => waiting.delete(reject));
      }),
  };
}

function revive({ code, message, stack }: Failure): OckhamError {
  return Object.assign(new OckhamError(typeof code === "string" ? code : "internal", message), { stack });
}
