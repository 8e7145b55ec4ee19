/** Comparisons of the user's models. */
import { type CompareOptions, compare, comparisonDocument } from "@ockham/compare";
import type { TableRequest } from "../analysis/options.ts";
import { checkFormulas } from "./failures.ts";
import { openTable } from "./tables.ts";

export interface ComparisonRequest {
  table: TableRequest;
  formulas: string[];
  options: CompareOptions;
}

export async function comparison({ table, formulas, options }: ComparisonRequest) {
  const data = await openTable(table);
  checkFormulas(data, formulas);
  const { nesting, ...result } = compare(data, formulas, { ...options, nesting: true });
  // The page draws the nesting, so the document need not list it.
  const document = comparisonDocument({ ...result, nesting: null });
  return { document, models: formulas, nesting: nesting ?? [] };
}
