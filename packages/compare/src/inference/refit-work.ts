/** What another fit of a model costs, by which the readings that need many are budgeted. */
import type { Model } from "../fit/model.ts";
import { evaluationWork } from "./likelihood.ts";

/** Building a model costs about this much a row, in the units of `evaluationWork`. */
const WORK_A_ROW = 1e3;

export function refitWork(model: Model): number {
  return 6 * evaluationWork(model) + model.n * WORK_A_ROW;
}
