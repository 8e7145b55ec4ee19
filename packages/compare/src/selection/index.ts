export { selectionDocument } from "./document/selection.ts";
export type { AveragedCoefficient, AveragedPrediction, RankedModel, Selection } from "./result.ts";
export { type SelectOptions, select } from "./select.ts";
