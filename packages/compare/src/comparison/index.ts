export type { ComparisonF } from "../inference/likelihood-ratio.ts";
export { type BootstrapCompareOptions, compareByBootstrap } from "./bootstrap.ts";
export { type Build, type BuildOptions, type BuildStep, build } from "./build.ts";
export { type CompareOptions, compare } from "./compare.ts";
export { buildDocument } from "./document/build.ts";
export { comparisonDocument } from "./document/comparison.ts";
export type { Best, Comparison, ModelSupport, PairTest, Verdict } from "./result.ts";
export type { Vuong } from "./vuong.ts";
