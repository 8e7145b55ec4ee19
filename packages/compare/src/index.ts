/** The public library. docs/library.md lists it. */
export { OckhamError } from "@ockham/core-wasm";
export * from "./bayes/index.ts";
export * from "./comparison/index.ts";
export * from "./fit/index.ts";
export * from "./formula/index.ts";
export * from "./inference/index.ts";
export * from "./loo/index.ts";
export * from "./mediation/index.ts";
export type { Note } from "./notes.ts";
export type { PoolOptions } from "./parallel/pool.ts";
export * from "./preparation/index.ts";
export * from "./report/index.ts";
export * from "./selection/index.ts";
export * from "./simulation/index.ts";
export * from "./table/index.ts";
