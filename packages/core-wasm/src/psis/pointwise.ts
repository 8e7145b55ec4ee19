/** The kernel's results for each observation, and their layout. */

/** The fields of a record, in the order of `Estimates` in assembly/psis/psis.ts. */
const FIELDS = ["elpd", "pLoo", "mcse", "paretoK", "pWaic", "relativeEfficiency", "effectiveDraws", "tail"] as const;

/** The doubles that one observation's record takes. */
export const PSIS_RECORD_LENGTH = FIELDS.length;

/**
 * What became of an observation's tail. Only a `fitted` one has a
 * k. Otherwise the log-likelihood was `constant`, so the estimate is exact; or the raw weights stand, as the tail was
 * too `short`, or `tied`, or so `extreme` that its ratios span more than a double can hold.
 */
export { TAIL_KIND_NAMES as TAIL_KINDS, type TailKind } from "../../build/bayes.bindings.ts";

/** A column for each field. `tail` indexes `TAIL_KINDS`, and `paretoK` is NaN unless the tail was fitted. */
export type Pointwise = Record<(typeof FIELDS)[number], Float64Array>;

/** Splits the records of successive observations into columns. */
export function pointwiseColumns(records: Float64Array): Pointwise {
  const columns = FIELDS.map((name, field) => {
    const column = new Float64Array(records.length / PSIS_RECORD_LENGTH);
    for (let i = 0; i < column.length; i++) column[i] = records[i * PSIS_RECORD_LENGTH + field];
    return [name, column];
  });
  return Object.fromEntries(columns);
}
