/** The counts and sums of a condition's replicates. They merge exactly, so any split gives the same bits. */
import { addTo, type ExactSum } from "./exact-sum.ts";

/** Σx, Σx² and Σx⁴ over the replicates in which x was finite. */
export interface Moments {
  count: number;
  missing: number;
  powers: ExactSum[];
}

/** What is known of one condition so far, under the keys of measures.ts. Its size does not grow with the replicates. */
export interface Tally {
  replicates: number;
  failed: number;
  counts: Record<string, number>;
  moments: Record<string, Moments>;
  histograms: Record<string, number[]>;
}

export function emptyTally(): Tally {
  return { replicates: 0, failed: 0, counts: {}, moments: {}, histograms: {} };
}

export function emptyMoments(): Moments {
  return { count: 0, missing: 0, powers: [{ parts: [] }, { parts: [] }, { parts: [] }] };
}

export function addMoments(moments: Moments, value: number): void {
  const square = value * value;
  if (!Number.isFinite(square * square)) {
    moments.missing++;
    return;
  }
  moments.count++;
  addTo(moments.powers[0], value);
  addTo(moments.powers[1], square);
  addTo(moments.powers[2], square * square);
}

/** The sum of two tallies of one condition, part by part. Neither is changed. */
export function merged<Part>(a: Part, b: Part): Part {
  if (a === undefined || b === undefined) return a ?? b;
  if (typeof a === "number") return (a + (b as number)) as Part;
  if (Array.isArray(a) && Array.isArray(b)) {
    return (a.length < b.length ? b : a).map((_, i) => merged(a[i], b[i])) as Part;
  }
  if ("parts" in (a as object)) {
    const sum = { parts: [...(a as ExactSum).parts] };
    for (const part of (b as ExactSum).parts) addTo(sum, part);
    return sum as Part;
  }
  const [first, second] = [a, b] as Record<string, unknown>[];
  return Object.fromEntries(
    Object.keys({ ...first, ...second }).map((key) => [key, merged(first[key], second[key])]),
  ) as Part;
}
