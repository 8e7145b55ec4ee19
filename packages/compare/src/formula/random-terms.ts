/** Builds a model's random terms, and refuses those that the data cannot identify. */

import { OckhamError, type TermStructure } from "@ockham/core-wasm";
import { requireOrderedFactor } from "../table/order.ts";
import { counted } from "../wording.ts";
import { sameClusters } from "./clusters.ts";
import { codeTerms, columnCount, layOutTerms, requireRoom, tooManyColumns } from "./coding.ts";
import { fullColumns } from "./columns.ts";
import type { CodedTerm, Grouping, RandomTerm } from "./design.ts";
import { familyOf, type WithFamily } from "./family.ts";
import { printRandomTerm, printTerm, type RandomSpecification } from "./formula.ts";
import type { Frame } from "./frame.ts";
import { groupingOf } from "./grouping.ts";
import { formulaLimits } from "./limits.ts";
import { imitatesResidual } from "./residual-span.ts";
import { cellsOf } from "./variables.ts";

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
    const structure = structureOf(specification, terms, width, frame);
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
    const term = { group, names, columns, correlated, specification, terms, ...(structure && { structure }) };
    if (familyOf(model).normal && imitatesResidual(term)) throw tooManyEffects(specification, group, terms, width);
    for (const earlier of built) requireDistinctEffects(earlier, term);
    built.push(term);
  }
  return built;
}

/** As in lme4, `ar1()` has one SD unless the call says otherwise, and the others have one for each effect. */
function structureOf(
  { structure: kind, hom, intercept }: RandomSpecification,
  terms: CodedTerm[],
  width: number,
  frame: Frame,
): TermStructure | undefined {
  const homogeneous = hom ?? kind === "ar1";
  if (kind === "us" && homogeneous) throw unidentified("us() has an SD for each effect. Leave out hom, or use cs().");
  if (!kind || kind === "us" || width === 1 || (kind === "diag" && !homogeneous)) return undefined;
  // Two effects with SDs of their own are free under any structure.
  if (width === 2 && !homogeneous) return undefined;
  const order = Int32Array.from({ length: width }, (_, column) => column);
  const time = !intercept && terms.length === 1 && terms[0].variables.length === 1 ? terms[0].variables[0] : null;
  if (kind === "ar1" && time?.levels) {
    const { levels } = requireOrderedFactor(cellsOf(time.expression, frame), "ar1()");
    order.set(levels.map((level) => time.levels?.indexOf(level) ?? 0));
  }
  return { kind, homogeneous, order };
}

function tooManyEffects(
  specification: RandomSpecification,
  group: Grouping,
  terms: CodedTerm[],
  width: number,
): OckhamError {
  const n = group.codes.length;
  const size = `${counted(group.count * width, "random effect")} for ${counted(n, "row")}`;
  const [time, ...others] = terms.flatMap(({ variables }) => variables);
  const part = time?.levels && others.length === 0 ? (specification.structure ?? "us") : null;
  const asPart =
    part === "diag" ? `sigma ~ ${time.text}` : `residual ~ ${part}(${time?.text} | ${printTerm(specification.group)})`;
  const cure =
    part && group.count < n
      ? `For repeated measures, remove the term and end the formula with ; ${asPart}.`
      : width > 1 && group.count < n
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
