/** The binary built from assembly/models.ts. */
import type { Exports } from "../../build/models.bindings.ts";
import binary from "../../build/models.js";
import { type Heap, Kernel } from "../kernel.ts";

export type ModelsHeap = Heap<Exports>;

const kernel = /* @__PURE__ */ new Kernel<Exports>(binary);

/** A scope on that binary. */
export function withModels<T>(work: (heap: ModelsHeap) => T): T {
  return kernel.scope(work);
}
