export { reductionDocument } from "./document/reduction.ts";
export { selectionDocument } from "./document/selection.ts";
export { type ReduceOptions, reduce } from "./reduce.ts";
export type {
  AveragedCoefficient,
  AveragedPrediction,
  RankedModel,
  ReducedModel,
  Reduction,
  ReductionStep,
  Selection,
} from "./result.ts";
export { type SelectOptions, select } from "./select.ts";
