/** Builds a model's random terms, and refuses those that the data cannot identify. */

import { OckhamError } from "@ockham/core-wasm";
import { counted } from "../wording.ts";
import { sameClusters } from "./clusters.ts";
import { codeTerms, columnCount, layOutTerms, requireRoom, tooManyColumns } from "./coding.ts";
import { fullColumns } from "./columns.ts";
import type { Grouping, RandomTerm } from "./design.ts";
import { familyOf, type WithFamily } from "./family.ts";
import { printRandomTerm, printTerm, type RandomSpecification } from "./formula.ts";
import type { Frame } from "./frame.ts";
import { groupingOf } from "./grouping.ts";
import { formulaLimits } from "./limits.ts";

function unidentified(message: string): OckhamError {
  return new OckhamError("unidentified-random-effects", message);
}

/** A formula's random terms on the frame's rows. */
export function buildRandomTerms(specifications: RandomSpecification[], model: WithFamily, frame: Frame): RandomTerm[] {
  const built: RandomTerm[] = [];
  for (const specification of specifications) {
    const { intercept, correlated } = specification;
    const group = groupingOf(specification.group, frame);
    const terms = layOutTerms(specification, frame);
    const width = columnCount(intercept, terms);
    if (group.count < 2) {
      const found = `${group.name} has one level in the rows in use, so its variance cannot be estimated`;
      throw unidentified(`${found}. Remove ${printRandomTerm(specification)}.`);
    }
    if (familyOf(model).normal && frame.n <= group.count * width) throw tooManyEffects(specification, group, width);
    if (width > formulaLimits.randomColumns) {
      throw tooManyColumns(printRandomTerm(specification), terms, formulaLimits.randomColumns);
    }
    requireRoom("A random term", width, frame.n);
    const { names, columns } = frame.once(
      terms.reduce((key, term) => `${key} ${printTerm(term)}`, `effects ${intercept}`),
      () => {
        const matrix = codeTerms(intercept, terms, frame);
        return { names: matrix.names, columns: fullColumns(matrix, frame.n) };
      },
    );
    const term = { group, names, columns, correlated, specification, terms };
    for (const earlier of built) requireDistinctEffects(earlier, term);
    built.push(term);
  }
  return built;
}

function tooManyEffects(specification: RandomSpecification, group: Grouping, width: number): OckhamError {
  const n = group.codes.length;
  const size = `${counted(group.count * width, "random effect")} for ${counted(n, "row")}`;
  const cure =
    width > 1 && group.count < n
      ? `Remove a slope, as ${group.name} has too few rows a level for it.`
      : `Each level of ${group.name} has one row: remove the term, or check that this is the right column.`;
  const found = `${printRandomTerm(specification)} has ${size}, so it cannot be told from the residual`;
  return unidentified(`${found}. ${cure}`);
}

/** One effect on one set of clusters has one variance. A second would be counted, but could not be estimated. */
function requireDistinctEffects(earlier: RandomTerm, later: RandomTerm): void {
  const repeated = later.names.find((name) => earlier.names.includes(name));
  if (repeated === undefined || !sameClusters(earlier.group, later.group)) return;
  const [first, second] = [earlier, later].map((term) => printRandomTerm(term.specification));
  const effect = repeated === "(Intercept)" ? "intercept" : `slope of ${repeated}`;
  const found = `${first} and ${second} both give the same clusters a random ${effect}`;
  const cure =
    earlier.group.name === later.group.name
      ? "Merge them into one term, or start the second with 0 + to leave out its intercept."
      : `${earlier.group.name} and ${later.group.name} group the rows alike: keep one of them.`;
  throw unidentified(`${found}, and its variance cannot be split between them. ${cure}`);
}
