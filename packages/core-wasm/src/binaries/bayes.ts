/** The binary built from assembly/bayes.ts. */
import type { Exports } from "../../build/bayes.bindings.ts";
import binary from "../../build/bayes.js";
import { type Heap, Kernel } from "../kernel.ts";

export type BayesHeap = Heap<Exports>;

const kernel = /* @__PURE__ */ new Kernel<Exports>(binary);

/** A scope on that binary. */
export function withBayes<T>(work: (heap: BayesHeap) => T): T {
  return kernel.scope(work);
}
