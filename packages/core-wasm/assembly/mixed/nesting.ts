/** Sorts grouping factors, by the data alone, into a chain of nested ones and a crossed remainder. */
import { Indices } from "../linalg/vector";
import { columnCount, FEW_COLUMNS, joinedPairs } from "./crossing";
import { Factor, Placement, RandomTerm } from "./factor";

/** The most columns for each cluster that folding may add. */
const MOST_FOLDED = 32;
/** A coarser factor leaves the chain if it would join this many times the pairs of crossed levels that the finest does. */
const MOST_JOINING = 4;

export class Nesting {
  /** Each is nested in the next. These are eliminated cluster by cluster, in linear time. */
  chain: Factor[] = [];
  /** These go to the root. */
  crossed: Factor[] = [];

  constructor(terms: RandomTerm[]) {
    const factors = mergeTerms(terms);
    this.chain = widestChain(factors);
    for (let f = 0; f < factors.length; f++) {
      if (!this.chain.includes(factors[f]) && !this.fold(factors[f])) this.crossed.push(factors[f]);
    }
    if (this.chain.length > 1 && columnCount(this.crossed) > FEW_COLUMNS) this.shortenChain();
  }

  /**
   * Pupils are nested in cohorts, but to eliminate a cohort before the teachers would join every teacher to every other.
   * Such a factor and those above it go to the root, whose own order puts them where they cost least.
   */
  private shortenChain(): void {
    const most = MOST_JOINING * joinedPairs(this.chain[0], this.crossed);
    let stage = 1;
    while (stage < this.chain.length && joinedPairs(this.chain[stage], this.crossed) <= most) stage++;
    this.crossed = this.crossed.concat(this.chain.splice(stage));
  }

  /**
   * In (1 | s) + (1 | s:a) + (1 | s:b) the last two cross, but only within s. One of them then becomes a few more
   * columns of s, where that is cheaper than a dense root.
   */
  private fold(factor: Factor): bool {
    for (let stage = 1; stage < this.chain.length; stage++) {
      const host = this.chain[stage];
      const parents = parentsIn(factor, host);
      if (!parents) continue;
      const counts = Indices.zeros(host.levels);
      const ranks = Indices.uninitialized(factor.levels);
      let copies = 0;
      for (let level = 0; level < factor.levels; level++) {
        const copy = counts[parents[level]];
        ranks[level] = copy;
        counts[parents[level]] = copy + 1;
        copies = max(copies, copy + 1);
      }
      const width = <f64>(host.size + copies * factor.size);
      const dense = <f64>factor.levels * factor.size;
      const work = 10 * width * width * (this.chain[0].levels + width * host.levels);
      if (copies * factor.size > MOST_FOLDED || work > dense * dense * dense) return false;
      for (let t = 0; t < factor.placements.length; t++) {
        const placement = factor.placements[t];
        placement.copies = copies;
        placement.copyOfLevel = ranks.picked(levelMap(placement.term.codes, placement.term.levels, factor.codes)!);
        host.place(placement);
      }
      return true;
    }
    return false;
  }
}

/** For each inner level, the one outer level that its rows have; null if some level has several. */
function levelMap(inner: Indices, levels: i32, outer: Indices): Indices | null {
  const parents = Indices.uninitialized(levels).fill(-1);
  for (let row = 0, rows = inner.length; row < rows; row++) {
    const parent = parents[inner[row]];
    if (parent === outer[row]) continue;
    if (parent >= 0) return null;
    parents[inner[row]] = outer[row];
  }
  return parents;
}

function parentsIn(inner: Factor, outer: Factor): Indices | null {
  return inner.levels > outer.levels ? levelMap(inner.codes, inner.levels, outer.codes) : null;
}

/** One factor for each distinct partition, those with most levels first. */
function mergeTerms(terms: RandomTerm[]): Factor[] {
  const factors: Factor[] = [];
  for (let t = 0; t < terms.length; t++) {
    const term = terms[t];
    let f = 0;
    while (f < factors.length && !samePartition(factors[f], term)) f++;
    if (f === factors.length) {
      const factor = new Factor(term.codes, term.levels);
      for (factors.push(factor); f > 0 && factors[f - 1].levels < term.levels; f--) factors[f] = factors[f - 1];
      factors[f] = factor;
    }
    factors[f].place(new Placement(term, t, factors[f].clusterSizes));
  }
  return factors;
}

function samePartition(factor: Factor, term: RandomTerm): bool {
  if (factor.levels !== term.levels) return false;
  return factor.codes === term.codes || levelMap(term.codes, term.levels, factor.codes) !== null;
}

/** The chain of nested factors that has most columns in all, and so leaves the smallest root. */
function widestChain(factors: Factor[]): Factor[] {
  const widths = new StaticArray<i64>(factors.length);
  const next = Indices.uninitialized(factors.length).fill(-1);
  let first = -1;
  for (let f = factors.length - 1; f >= 0; f--) {
    for (let outer = f + 1; outer < factors.length; outer++) {
      if (widths[outer] <= widths[f] || !parentsIn(factors[f], factors[outer])) continue;
      widths[f] = widths[outer];
      next[f] = outer;
    }
    widths[f] += <i64>factors[f].levels * factors[f].size;
    if (first < 0 || widths[f] >= widths[first]) first = f;
  }
  const chain: Factor[] = [];
  for (let f = first; f >= 0; f = next[f]) chain.push(factors[f]);
  return chain;
}
