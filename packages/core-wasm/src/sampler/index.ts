export { type ChainDraws, type ChainSettings, drawArrays, emptyDraws, runChain } from "./chain.ts";
export * from "./fitted.ts";
export type {
  Equation,
  EquationBlock,
  FormulaModel,
  LocationPrior,
  Regression,
  RegressionDraws,
  RegressionPriors,
  SampledModel,
  ScalePrior,
  Stream,
} from "./model.ts";
export { type DrawsDiagnostics, type DrawsSummary, drawsDiagnoser, summarizeDraws } from "./summaries.ts";
