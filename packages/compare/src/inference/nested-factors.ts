/** Fixed factors that lie within others, as sites lie within areas. An average takes only the sites that an area has. */
import type { Clusters } from "@ockham/core-wasm";
import { crossClusters, liesWithin } from "../formula/clusters.ts";
import { sumOf } from "../sums.ts";
import type { Factor } from "../table/levels.ts";

export interface NamedFactor extends Factor {
  name: string;
}

export interface Nest {
  /** The factors that it lies within. */
  within: string[];
  /** Its levels that occur with the given levels of those. Undefined where they never meet. */
  levelsAt(levels: string[]): Set<string> | undefined;
}

const clustersOf = ({ codes, levels }: Factor): Clusters => ({ codes, count: levels.length });

/** The data say so if each inner level has one outer level; the formula, if the inner factor never stands without the outer. */
function isWithin(inner: NamedFactor, outer: NamedFactor, terms: string[][]): boolean {
  if (liesWithin(clustersOf(outer), clustersOf(inner))) return false;
  const standsWithout = (one: NamedFactor, other: NamedFactor): boolean =>
    terms.some((names) => names.includes(one.name) && !names.includes(other.name));
  return (
    liesWithin(clustersOf(inner), clustersOf(outer)) || (standsWithout(outer, inner) && !standsWithout(inner, outer))
  );
}

/** The nested factors by name, the outermost first. `terms` holds the names in each term. */
export function nestsOf(factors: NamedFactor[], terms: string[][]): Map<string, Nest> {
  const nests = factors.flatMap((inner): [string, Nest][] => {
    const outers = factors.filter((outer) => isWithin(inner, outer, terms));
    if (outers.length === 0) return [];
    const cells = outers.map(clustersOf).reduce((crossed, next) => crossClusters(crossed, next));
    const { firstRows } = crossClusters(cells, clustersOf(inner));
    if (firstRows.length === cells.count * inner.levels.length) return [];
    const present = new Map<string, Set<string>>();
    for (const row of firstRows) {
      const key = JSON.stringify(outers.map(({ codes, levels }) => levels[codes[row]]));
      present.set(key, (present.get(key) ?? new Set<string>()).add(inner.levels[inner.codes[row]]));
    }
    const within = outers.map(({ name }) => name);
    return [[inner.name, { within, levelsAt: (levels) => present.get(JSON.stringify(levels)) }]];
  });
  return new Map(nests.sort(([, a], [, b]) => a.within.length - b.within.length));
}

/**
 * Equal weights on those of `labels` that occur with the given levels of the outer factors, and 0 on the rest. Where the
 * outer levels never meet, all get weight, so that the average is seen to rest on an empty cell.
 */
export function weightsWithin(nest: Nest, labels: string[], outerLevels: string[]): Float64Array {
  const present = nest.levelsAt(outerLevels);
  const kept = Float64Array.from(labels, (label) => Number(present?.has(label) ?? true));
  const count = sumOf(kept);
  return kept.map((one) => one && one / count);
}

/** A fixed factor that was found to lie within others. */
export interface Nesting {
  factor: string;
  within: string[];
}

export function nestings(nests: Iterable<[string, Nest | undefined]>): Nesting[] {
  return [...nests].flatMap(([factor, nest]) => (nest ? { factor, within: nest.within } : []));
}
