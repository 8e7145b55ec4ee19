/** Profile intervals, for the loader. An effect is given by its weights on its term's whitened effects. */
import { Vector } from "../linalg/vector";
import { Objective } from "./objective";
import { Profiler } from "./profile";
import { EffectCorrelation, EffectSd, Quantity, ResidualSd } from "./quantity";

export function newProfiler(model: Objective, z: f64, budget: f64, wary: bool): Profiler {
  return new Profiler(model, z, budget, wary);
}

export function profileInterval(profiler: Profiler, quantity: Quantity): Vector {
  return profiler.interval(quantity);
}

export function profileBudget(profiler: Profiler): f64 {
  return profiler.budget;
}

export function newResidualSd(): Quantity {
  return new ResidualSd();
}

export function newEffectSd(model: Objective, term: i32, weights: Vector): Quantity {
  return new EffectSd(model.parameters, term, weights, model.current!.terms[term].unit);
}

export function newEffectCorrelation(model: Objective, term: i32, first: Vector, second: Vector, least: f64): Quantity {
  return new EffectCorrelation(model.parameters, term, first, second, least);
}
