/** What follows from a model and costs a pass over its rows is worked out once, and lives as long as the model. */
import type { Model } from "./model.ts";

/** `derive`, with each model's result kept. All callers get the same result, so none may change it. */
export function keptWithModel<Result>(derive: (model: Model) => Result): (model: Model) => Result {
  const results = new WeakMap<Model, Result>();
  return (model) => {
    if (!results.has(model)) results.set(model, derive(model));
    return results.get(model) as Result;
  };
}
