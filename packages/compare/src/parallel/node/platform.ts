/** Workers in Node. */
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import nodeEndpoint from "comlink/dist/umd/node-adapter.js";
import type { CreateWorker } from "../pool.ts";
import { type OnDeath, type Thread, webThread } from "../thread.ts";

export const coreCount: () => number = availableParallelism;

/** A worker compiles little, and by default reserves so many addresses for code that `ulimit -v` ends the process. */
const resourceLimits = { codeRangeSizeMb: 32 };

// The parent's flags are not passed on: some, such as --input-type, stop a worker from starting.
const ownWorker = () => new Worker(new URL("./worker.js", import.meta.url), { execArgv: [], resourceLimits });

export function startThread(onDeath: OnDeath, createWorker: CreateWorker = ownWorker): Thread {
  const worker = createWorker();
  if (!(worker instanceof Worker)) return webThread(worker as globalThis.Worker, onDeath);
  worker.on("error", ({ code, message }: NodeJS.ErrnoException) =>
    onDeath(code?.endsWith("MODULE_NOT_FOUND") ? undefined : message),
  );
  worker.on("messageerror", (error) => onDeath(error.message));
  worker.on("exit", (status) => onDeath(`it exited with status ${status}`));
  return { endpoint: nodeEndpoint(worker), stop: () => void worker.terminate() };
}
