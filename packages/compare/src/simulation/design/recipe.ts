/** From a condition's rows to the designs of its truth and its models. */
import { onOneBasis } from "../../comparison/guards.ts";
import { buildDesigns } from "../../formula/build-designs.ts";
import { withoutTerm } from "../../formula/columns.ts";
import type { Design, Family } from "../../formula/design.ts";
import { type Formula, findTerm } from "../../formula/formula.ts";
import type { Table } from "../../table/table.ts";

/** Plain data, for a worker. */
export interface Recipe {
  /** The truth's, then the models'. */
  formulas: string[];
  families: Family[];
  weights?: string;
  effect?: string;
  reml: boolean;
}

export interface Designs {
  truth: Design;
  /** The candidates, and after them each candidate that has the effect, without it. */
  designs: Design[];
  /** For each candidate, the place of its design without the effect; null if it never had it. */
  reduced: (number | null)[];
}

export function designsOf(table: Table, { formulas, families, weights, effect, reml }: Recipe): Designs {
  const [truth, ...models] = buildDesigns(table, formulas, { family: families, weights, withoutOutcome: true });
  const designs = reml ? onOneBasis(models) : [...models];
  const reduced = models.map((model) =>
    effect !== undefined && hasTerm(model, effect) ? designs.push(withoutTerm(model, effect).design) - 1 : null,
  );
  return { truth, designs, reduced };
}

function hasTerm({ parsed }: Design, term: string): boolean {
  return term === "(Intercept)" ? parsed.intercept : findTerm(parsed, term) !== undefined;
}

/** Whether the outcome is written cbind(successes, failures). */
export function isPair({ outcome: { expression } }: Formula): boolean {
  return expression.kind === "call" && expression.name === "cbind";
}
