/** Workers in a browser. */
import type { CreateWorker } from "../pool.ts";
import { type OnDeath, type Thread, webThread } from "../thread.ts";

export function coreCount(): number {
  return navigator.hardwareConcurrency;
}

// Bundlers find the worker's script by this exact form.
const ownWorker = () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

export function startThread(onDeath: OnDeath, createWorker: CreateWorker = ownWorker): Thread {
  return webThread(createWorker() as Worker, onDeath);
}
