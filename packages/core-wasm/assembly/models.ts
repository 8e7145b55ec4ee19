/** The binary that fits and simulates linear, mixed and generalised models. */

export * from "./contributions/exports";
export * from "./families/exports";
export * from "./glm/exports";
export * from "./linalg/exports";
export * from "./math/exports";
export * from "./memory/exports";
export * from "./mixed/exports";
export * from "./optimize/exports";
export * from "./residual/exports";
export * from "./simulate/exports";
