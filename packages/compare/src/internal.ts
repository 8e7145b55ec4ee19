/** What the command and the page need beyond the public library. The package does not export it. */
export { type Activity, watchActivity } from "@ockham/core-wasm";
export { buildColumns } from "./comparison/build.ts";
export { criterionNames } from "./comparison/criteria.ts";
export {
  type EffectList,
  effectDocument,
  listEffects,
  listPredictions,
  longPredictions,
  type PredictionList,
  predictionDocument,
} from "./fit/listings.ts";
export { quoteName } from "./formula/expression.ts";
export { families, familyChoice, familyTable, isLinear, parseFamily } from "./formula/family.ts";
export { adjustments } from "./inference/adjustment.ts";
export { dfMethods } from "./inference/fixed-effects.ts";
export { simulatedMediationDocument } from "./mediation/document/simulated.ts";
export { MEDIATOR_FAMILIES, OUTCOME_FAMILIES } from "./mediation/families.ts";
export { mediationColumns } from "./mediation/specification.ts";
export { parseMissingCodes } from "./preparation/missing.ts";
export { readOptionRules } from "./preparation/read-table.ts";
export { formatCells } from "./report/cells.ts";
export { printable } from "./report/characters.ts";
export { plainText, styledRuns } from "./report/format.ts";
export { type LongResult, PIECE_ROWS, renderPieces } from "./report/long-result.ts";
export type { PlotOptions } from "./report/plot.ts";
export { loadPlotter, reportFormats } from "./report/render.ts";
export { replicateDocument } from "./simulation/replicate-data.ts";
export { contrastNames } from "./table/column.ts";
export { counted } from "./wording.ts";
