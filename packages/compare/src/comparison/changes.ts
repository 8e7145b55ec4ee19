/** Says in words what one model has that another lacks. */

import type { Design, RandomTerm } from "../formula/design.ts";
import { familyOf } from "../formula/family.ts";
import { termKey } from "../formula/formula.ts";
import type { ResidualSpecification } from "../formula/parts.ts";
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
  return [...parts, ...residualPartsBeyond(design, other), ...zeroPartsBeyond(design, other)];
}

const STRUCTURE_NAMES = {
  cs: "compound-symmetric",
  ar1: "AR(1)",
  car1: "continuous AR(1)",
  toep: "Toeplitz",
  us: "unstructured",
  diag: "uncorrelated",
};

function residualPartsBeyond({ parsed: { residual, sigma } }: Design, other: Design | null): string[] {
  const spelling = (part?: ResidualSpecification | null) =>
    part && `${part.structure} ${part.time?.text} ${termKey(part.block)}`;
  const parts: string[] = [];
  const before = other?.parsed.residual;
  if (residual && spelling(residual) !== spelling(before)) {
    const within = residual.block.variables.length > 0 ? ` within ${residual.block.label}` : "";
    parts.push(`${STRUCTURE_NAMES[residual.structure]} residuals${within}`);
  }
  const known = new Set(other?.parsed.sigma?.terms.map(termKey));
  if (before?.structure === "us" && before.time) known.add(before.time.text);
  const terms = sigma?.terms.filter((term) => !known.has(termKey(term))).map(({ label }) => label) ?? [];
  return terms.length > 0 ? [...parts, `a residual SD that depends on ${formatList(terms)}`] : parts;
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
  const { structure } = term;
  const tied = alike.find((other) => other.structure && String(effectKeys(other)) === String(effectKeys(term)));
  if (structure || tied) {
    const form = (own: RandomTerm) => `${own.structure?.kind} ${own.structure?.homogeneous}`;
    if (tied && form(tied) === form(term)) return [];
    const name = STRUCTURE_NAMES[structure?.kind ?? (correlated ? "us" : "diag")];
    const effects = formatList(specification.terms.map(({ label }) => label));
    return [`${name} random effects of ${effects} by ${group.name}${structure?.homogeneous ? ", with one SD" : ""}`];
  }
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
