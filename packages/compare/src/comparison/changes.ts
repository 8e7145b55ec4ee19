/** Says in words what one model has that another lacks. */

import type { Design, RandomTerm } from "../formula/design.ts";
import { familyOf } from "../formula/family.ts";
import { termKey } from "../formula/formula.ts";
import { formatList } from "../report/format.ts";

const INTERCEPT = "1";

/** Phrases such as "age", "the age × smoker interaction" and "a random slope of ses by school". */
export function partsBeyond(design: Design, other: Design | null): string[] {
  const parts: string[] = [];
  if (design.intercept && other && !other.intercept) parts.push("an intercept");
  const known = new Set(other?.parsed.terms.map(termKey));
  for (const term of design.parsed.terms) {
    if (known.has(termKey(term))) continue;
    const labels = term.variables.map(({ label }) => label);
    parts.push(labels.length > 1 ? `the ${labels.join(" × ")} interaction` : labels[0]);
  }
  for (const { text, label } of design.parsed.offsets) {
    if (!other?.parsed.offsets.some((offset) => offset.text === text)) parts.push(`an offset of ${label}`);
  }
  for (const term of design.random) parts.push(...randomPartsBeyond(term, other?.random ?? []));
  const { limit, label } = familyOf(design);
  if (limit && limit === other?.family) parts.push(`${label} overdispersion`);
  return [...parts, ...zeroPartsBeyond(design, other)];
}

function zeroPartsBeyond({ zero }: Design, other: Design | null): string[] {
  if (!zero) return [];
  const name = zero.kind === "zero" ? "zero inflation" : "a hurdle";
  const alike = other?.zero?.kind === zero.kind ? other.zero : null;
  const known = new Set(alike?.terms.map(termKey));
  const terms = zero.terms.filter((term) => !known.has(termKey(term))).map(({ label }) => label);
  if (alike) return terms.map((label) => `${label} in the ${zero.kind} part`);
  return [terms.length > 0 ? `${name} by ${formatList(terms)}` : name];
}

function effectKeys({ specification: { intercept, terms } }: RandomTerm): string[] {
  return [...(intercept ? [INTERCEPT] : []), ...terms.map(termKey)];
}

function randomPartsBeyond(term: RandomTerm, others: RandomTerm[]): string[] {
  const { group, specification, columns, correlated } = term;
  const alike = others.filter((other) => termKey(other.specification.group) === termKey(specification.group));
  const known = alike.flatMap(effectKeys);
  const intercept = specification.intercept && !known.includes(INTERCEPT);
  const slopes = specification.terms.filter((slope) => !known.includes(termKey(slope))).map(({ label }) => label);
  if (slopes.length > 0) {
    const kind = correlated || columns.length === 1 ? "random" : "uncorrelated random";
    const slope = `${slopes.length > 1 ? "slopes" : "slope"} of ${formatList(slopes)} by ${group.name}`;
    const article = slopes.length > 1 && !intercept ? "" : kind === "random" ? "a " : "an ";
    return [`${article}${kind} ${intercept ? "intercept and " : ""}${slope}`];
  }
  if (intercept) return [`a random intercept for ${group.name}`];
  const together = (other: RandomTerm) =>
    other.correlated && effectKeys(term).every((key) => effectKeys(other).includes(key));
  if (!correlated || columns.length === 1 || alike.some(together)) return [];
  return [
    `the ${columns.length > 2 ? "correlations among" : "correlation between"} the random effects of ${group.name}`,
  ];
}
