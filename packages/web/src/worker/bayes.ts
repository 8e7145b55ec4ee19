/** Formulas, sampled and compared by PSIS-LOO. */
import { type BayesOptions, bayes, bayesDocument } from "@ockham/compare";
import type { TableRequest } from "../analysis/options.ts";
import type { OnProgress } from "../engine/protocol.ts";
import { checkFormulas } from "./failures.ts";
import { onAllCores } from "./pool.ts";
import { openTable } from "./tables.ts";

export async function runBayes(
  { table, formulas, options }: { table: TableRequest; formulas: string[]; options: BayesOptions },
  onProgress: OnProgress,
) {
  const data = await openTable(table);
  checkFormulas(data, formulas);
  return { document: bayesDocument(await bayes(data, formulas, { ...options, ...onAllCores(onProgress) })) };
}
