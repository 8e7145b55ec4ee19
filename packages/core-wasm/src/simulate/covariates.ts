/** Covariates that the kernel draws. */
import { SOURCE_NAME_NAMES, type SourceName } from "../../build/models.bindings.ts";
import type { ModelsHeap } from "../binaries/models.ts";
import type { Pointer } from "../kernel.ts";
import type { Clusters } from "../matrices.ts";

export interface CovariateInput {
  rows: number;
  /** Independent standard draws, for each row or for each unit. A binary one has a probability. */
  sources: { distribution: SourceName; probability: number; units: Clusters | null }[];
  /** Each is shift + Σ loading · source; or 1 where that lies `above` a number, and 0 elsewhere. */
  covariates: { shift: number; loadings: number[]; above: number | null }[];
}

/** The kernel's `Covariates`, and the vector of each one's values. */
export function uploadCovariates(heap: ModelsHeap, { rows, sources, covariates }: CovariateInput) {
  const { exports } = heap;
  const set = exports.newCovariates();
  for (const { distribution, probability, units } of sources) {
    const name = SOURCE_NAME_NAMES.indexOf(distribution);
    exports.addSource(set, name, probability, units?.count ?? rows, units ? heap.indices(units.codes) : 0);
  }
  const vectors: Pointer[] = covariates.map(({ shift, loadings, above }) =>
    exports.addCovariate(set, rows, shift, heap.vector(loadings), above ?? Number.NaN),
  );
  return { set, vectors };
}
