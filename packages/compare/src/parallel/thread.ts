/** What the pool needs from a platform's worker. */
import type { Endpoint } from "comlink";

export interface Thread {
  endpoint: Endpoint;
  stop(): void;
}

/** Hears why a worker crashed, or, with no reason, that its script was not found. */
export type OnDeath = (reason?: string) => void;

export function webThread(worker: Worker, onDeath: OnDeath): Thread {
  worker.addEventListener("error", (event) => onDeath(event.message));
  worker.addEventListener("messageerror", () => onDeath("its answer could not be read"));
  return { endpoint: worker, stop: () => worker.terminate() };
}
