export { simulationDocument } from "./document/index.ts";
export { tidySimulationDocument } from "./document/tidy.ts";
export type { PlanOptions, StudyPlan } from "./plan/plan.ts";
export { type ReplicateData, replicateData } from "./replicate-data.ts";
export { replicateColumns, replicateCsv } from "./replicate-rows.ts";
export type {
  Average,
  Rate,
  SimulatedCoefficient,
  SimulatedCondition,
  SimulatedModel,
  SimulatedTest,
  Simulation,
} from "./result.ts";
export {
  planStudy,
  type RunOptions,
  runStudy,
  type Shard,
  type ShardOptions,
  type SimulationProgress,
  simulate,
} from "./simulate.ts";
export type { Study } from "./study/schema.ts";
export { summarizeStudy } from "./summarize.ts";
export type { Tally } from "./tally/tally.ts";
