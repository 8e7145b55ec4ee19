/** The parameters of a design under the names that a truth and the models share. */
import { sameClusters } from "../../formula/clusters.ts";
import type { Design, Grouping } from "../../formula/design.ts";
import { type Family, familyOf, isLinear, type Link, linkOf } from "../../formula/family.ts";
import { correlationCount } from "../../formula/residual.ts";
import { meanOf } from "../../sums.ts";

export type Parameter = { name: string } & (
  | { kind: "sigma" | "icc" }
  /** `place` is among the fixed columns. */
  | { kind: "fixed"; place: number }
  /** An SD has i = j. */
  | { kind: "sd" | "correlation"; term: number; i: number; j: number }
  /** `place` is among the auxiliary parameters other than σ. */
  | { kind: "dispersion" | "threshold" | "zero" | "rho" | "scale"; place: number }
);

export const sdName = (group: string, effect: string) => `sd(${group}: ${effect})`;

/** A grouping has the name of the truth's that groups the rows alike. */
export function groupName(group: Grouping, truth: Design | null): string {
  const isSame = (other: Grouping) => other.codes.length === group.codes.length && sameClusters(other, group);
  return truth?.random.find((term) => isSame(term.group))?.group.name ?? group.name;
}

/** The fixed effects come first. `columns` are the estimable ones. */
export function parametersOf(
  design: Design,
  truth: Design | null,
  columns = [...design.fixed.names.keys()],
): Parameter[] {
  const { fixed, random, categories, zero, residual } = design;
  const all: Parameter[] = columns
    .filter((place) => place > 0 || !categories)
    .map((place) => ({ kind: "fixed", name: fixed.names[place], place }));
  for (const [term, { group, names, correlated }] of random.entries()) {
    const own = groupName(group, truth);
    for (const [i, effect] of names.entries()) all.push({ kind: "sd", name: sdName(own, effect), term, i, j: i });
    for (let j = 1; correlated && j < names.length; j++) {
      for (let i = 0; i < j; i++)
        all.push({ kind: "correlation", name: `cor(${own}: ${[names[i], names[j]].sort().join(" ~ ")})`, term, i, j });
    }
  }
  if (isLinear(design)) all.push({ kind: "sigma", name: "(sigma)" });
  if (iccBasis(design)) all.push({ kind: "icc", name: "(icc)" });

  let place = 0;
  const { dispersion } = familyOf(design);
  if (dispersion && !isLinear(design)) all.push({ kind: "dispersion", name: `(${dispersion.name})`, place: place++ });
  for (let k = 1; k < (categories?.length ?? 0); k++)
    all.push({ kind: "threshold", name: `threshold(${k})`, place: place++ });
  for (const name of zero?.matrix.names ?? [])
    all.push({ kind: "zero", name: `${zero?.kind}(${name})`, place: place++ });
  if (!residual) return all;
  const correlations = correlationCount(residual);
  for (let k = 0; k < correlations; k++) {
    all.push({
      kind: "rho",
      name: `rho(${residual.structure}${correlations > 1 ? `: ${k + 1}` : ""})`,
      place: place++,
    });
  }
  for (const name of residual.scales.names.slice(1))
    all.push({ kind: "scale", name: `logSigma(${name})`, place: place++ });
  return all;
}

/** What turns a family's spread into a row's own variance on the link scale. */
export interface IccBasis {
  family: Family;
  link: Link;
  /** The mean of 1 over the precision weights. */
  scale: number;
}

/** Null where the random terms are not all that rows of a cluster share, or where a term has an effect for each row. */
export function iccBasis(design: Design): IccBasis | null {
  const { family, link, random, zero, residual, weights, n } = design;
  if (random.length === 0 || zero || residual?.block || random.some(({ group }) => group.count === n)) return null;
  return { family, link, scale: weights && isLinear(design) ? meanOf(weights.map((weight) => 1 / weight)) : 1 };
}

export function iccOf(basis: IccBasis, randomVariance: number, dispersion: number, mean: number): number {
  const own = familyOf(basis).latentVariance({ mean, dispersion, ofLink: linkOf(basis).latentVariance ?? 0 });
  return randomVariance / (randomVariance + basis.scale * own);
}
