/** The distribution that a fit gives each row's outcome. */

import { type FamilyInput, type RowDistribution, rowDistribution } from "@ockham/core-wasm";
import type { CodedRows } from "../formula/new-rows.ts";
import type { Model } from "./model.ts";
import { ownPrecisions } from "./row-precisions.ts";

/** Rows other than a model's own. `zero` is their zero or hurdle part's matrix, if the model has one. */
export type OtherRows = Pick<CodedRows, "n" | "zero"> & Pick<FamilyInput, "weights">;

/** It is on the outcome's own scale, that of `observedOutcome`. */
export function distributionOf(model: Model, rows?: OtherRows): RowDistribution {
  const { design, auxiliary } = model;
  if (!rows) return rowDistribution({ ...design, weights: ownPrecisions(model) }, auxiliary);
  const zero = design.zero && rows.zero && { kind: design.zero.kind, matrix: rows.zero };
  return rowDistribution({ ...design, n: rows.n, weights: rows.weights, zero }, auxiliary);
}
