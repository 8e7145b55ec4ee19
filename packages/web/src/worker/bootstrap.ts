/** A comparison with the parametric bootstrap of its tests, or the stability of its choice. */
import { compareByBootstrap, comparisonDocument } from "@ockham/compare";
import type { OnProgress } from "../engine/protocol.ts";
import type { ComparisonRequest } from "./comparison.ts";
import { onAllCores } from "./pool.ts";
import { openTable } from "./tables.ts";

interface BootstrapRequest extends ComparisonRequest {
  drawing: { replicates?: number; stability?: number; seed: number };
}

export async function runBootstrap({ table, formulas, options, drawing }: BootstrapRequest, onProgress: OnProgress) {
  const result = await compareByBootstrap(await openTable(table), formulas, {
    ...options,
    ...drawing,
    ...onAllCores(onProgress),
  });
  return { document: comparisonDocument(result) };
}
