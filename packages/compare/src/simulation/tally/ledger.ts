/**
 * The two sides of a tally. Each measure is stated once, as a key and what it reads from a replicate's record. A worker's
 * ledger counts by those statements, and a reader's gives back what was counted.
 */
import { ROWS } from "../../inference/bootstrap/program.ts";
import { addMoments, emptyMoments, emptyTally, type Moments, type Tally } from "./tally.ts";

export type Read<Value> = (record: Float64Array) => Value;

export interface Ledger {
  /** The replicates that did not fail. */
  total: number;
  count(key: string, happened: Read<boolean>): number;
  /** Null unless they cover every replicate, as those of an earlier release's checkpoint may not. */
  moments(key: string, value: Read<number>): Moments | null;
  histogram(key: string, bin: Read<number>): number[] | null;
}

export function readingLedger({ replicates, failed, counts, moments, histograms }: Tally): Ledger {
  const total = replicates - failed;
  return {
    total,
    count: (key) => counts[key] ?? 0,
    moments: (key) => (moments[key] && moments[key].count + moments[key].missing === total ? moments[key] : null),
    histogram: (key) => (total > 0 && histograms[key]?.reduce((a, b) => a + b, 0) === total ? histograms[key] : null),
  };
}

/** A ledger that hears the statements, and then counts any number of records by them. */
export class CountingLedger implements Ledger {
  readonly total = 0;
  private readonly state = emptyTally();
  private readonly events = new Map<string, { count: number }>();
  private readonly steps: Read<void>[] = [];

  count(key: string, happened: Read<boolean>): number {
    if (this.events.has(key)) return 0;
    const event = { count: 0 };
    this.events.set(key, event);
    this.steps.push((record) => {
      if (happened(record)) event.count++;
    });
    return 0;
  }

  moments(key: string, value: Read<number>): null {
    if (key in this.state.moments) return null;
    const sums = emptyMoments();
    this.state.moments[key] = sums;
    this.steps.push((record) => addMoments(sums, value(record)));
    return null;
  }

  histogram(key: string, bin: Read<number>): null {
    if (key in this.state.histograms) return null;
    const bins: number[] = [];
    this.state.histograms[key] = bins;
    this.steps.push((record) => {
      const place = bin(record);
      while (bins.length <= place) bins.push(0);
      bins[place]++;
    });
    return null;
  }

  add(record: Float64Array): void {
    this.state.replicates++;
    if (record[ROWS] === 0) this.state.failed++;
    else for (const step of this.steps) step(record);
  }

  tally(): Tally {
    return { ...this.state, counts: Object.fromEntries(Array.from(this.events, ([key, { count }]) => [key, count])) };
  }
}
