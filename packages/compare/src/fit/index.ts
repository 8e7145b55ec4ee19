export { type RandomEffects, randomEffects } from "./effects.ts";
export { type FitOptions, fit } from "./fit.ts";
export type { Coefficient, Criteria, Model, Separation, VarianceComponent } from "./model.ts";
export { fitted, type PredictOptions, predict, residuals } from "./predict.ts";
export type { ResidualComponent, ResidualCorrelation } from "./residual.ts";
