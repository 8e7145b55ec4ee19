/** Searches that start from one wide formula. */
import {
  type ReduceOptions,
  reduce,
  reductionDocument,
  type SelectOptions,
  select,
  selectionDocument,
} from "@ockham/compare";
import type { TableRequest } from "../analysis/options.ts";
import type { OnProgress } from "../engine/protocol.ts";
import { checkFormulas } from "./failures.ts";
import { onAllCores } from "./pool.ts";
import { openTable } from "./tables.ts";

interface Search<Options> {
  table: TableRequest;
  formula: string;
  options: Options;
}

export async function runSelection({ table, formula, options }: Search<SelectOptions>, onProgress: OnProgress) {
  const data = await openTable(table);
  checkFormulas(data, [formula]);
  const result = await select(data, formula, { ...options, ...onAllCores(onProgress) });
  return { document: selectionDocument(result), selected: result.models[0].formula };
}

export async function runReduction({ table, formula, options }: Search<ReduceOptions>) {
  const data = await openTable(table);
  checkFormulas(data, [formula]);
  const result = reduce(data, formula, options);
  return { document: reductionDocument(result), selected: result.formula };
}
