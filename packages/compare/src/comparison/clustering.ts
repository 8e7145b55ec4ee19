/** The clusters that tie the rows of some models together. */

import { liesWithin, sameClusters } from "../formula/clusters.ts";
import type { Design, Grouping } from "../formula/design.ts";
import { groupingsOf } from "../formula/grouping.ts";

/** Each partition of the rows once, under the first name that it has: `a:b` and `b:a` are one. */
export function distinctGroupings(designs: readonly Design[]): Grouping[] {
  const distinct: Grouping[] = [];
  for (const group of new Set(designs.flatMap(groupingsOf))) {
    if (!distinct.some((other) => sameClusters(group, other))) distinct.push(group);
  }
  return distinct;
}

/** The groupings that lie within no other, the coarsest first. Where there are several, they are crossed. */
export function topGroupings(designs: readonly Design[]): Grouping[] {
  const all = distinctGroupings(designs).sort((a, b) => a.count - b.count);
  return all.filter((group, place) => !all.slice(0, place).some((coarser) => liesWithin(group, coarser)));
}
