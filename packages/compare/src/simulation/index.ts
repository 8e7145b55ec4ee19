export { simulationDocument } from "./document/index.ts";
export { tidySimulationDocument } from "./document/tidy.ts";
export type { PlanOptions, StudyPlan } from "./plan/plan.ts";
export type { ReplicateContext, StudyModule } from "./replicate/module.ts";
export { generatedData, type ReplicateData, replicateData } from "./replicate-data.ts";
export { replicateColumns, replicateCsv } from "./replicate-rows.ts";
export type {
  Average,
  Rate,
  SimulatedCoefficient,
  SimulatedCondition,
  SimulatedEstimate,
  SimulatedModel,
  SimulatedTest,
  Simulation,
  Solution,
} from "./result.ts";
export {
  checkStudy,
  planStudy,
  type RunOptions,
  runStudy,
  type Shard,
  type ShardOptions,
  type SimulateOptions,
  type SimulationProgress,
  simulate,
} from "./simulate.ts";
export type { SearchProgress } from "./solve/trials.ts";
export type { StudyState } from "./state.ts";
export { StudyError } from "./study/fault.ts";
export type { Study } from "./study/schema.ts";
export { summarizeStudy } from "./summarize.ts";
export type { Tally } from "./tally/tally.ts";
