/** Small summaries of draws from which the report's plots are made, so that a saved fit needs no draws. */
import { summarizeDraws } from "@ockham/core-wasm";
import type { Convergence } from "./convergence.ts";

export interface Sketches {
  /** The height of each main quantity's density, relative to its peak, at evenly spaced values. */
  densities: { name: string; from: number; to: number; heights: number[] }[];
  /** Every `step`th draw of each chain. */
  traces: { name: string; step: number; chains: number[][] }[];
}

const DENSITY_POINTS = 64;
const DENSITY_RANGE = 0.999;
const TRACE_POINTS = 125;
const MOST_TRACED_CHAINS = 8;
/** Binomial weights, which smooth the counts as a normal kernel of 1.4 bins would. */
const SMOOTHING = [1, 8, 28, 56, 70, 56, 28, 8, 1];

const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));

function densityOf(name: string, draws: Float64Array): Sketches["densities"][number] {
  const { lower: from, upper: to } = summarizeDraws(draws, DENSITY_RANGE);
  const reach = SMOOTHING.length >> 1;
  const counts = new Float64Array(DENSITY_POINTS + 2 * reach);
  for (const value of draws) {
    const bin = reach + Math.round(((value - from) / (to - from || 1)) * (DENSITY_POINTS - 1));
    if (bin >= 0 && bin < counts.length) counts[bin]++;
  }
  const heights = Array.from({ length: DENSITY_POINTS }, (_, at) =>
    SMOOTHING.reduce((total, weight, k) => total + weight * counts[at + k], 0),
  );
  const peak = Math.max(...heights);
  return { name, from, to, heights: heights.map((height) => rounded(height / peak, 3)) };
}

function traceOf(name: string, draws: Float64Array, chains: number): Sketches["traces"][number] {
  const length = draws.length / chains;
  const step = Math.ceil(length / TRACE_POINTS);
  const chain = (c: number) =>
    Array.from({ length: Math.ceil(length / step) }, (_, k) => rounded(draws[c * length + k * step], 6));
  return { name, step, chains: Array.from({ length: Math.min(chains, MOST_TRACED_CHAINS) }, (_, c) => chain(c)) };
}

/** The quantity with the highest R̂ is traced too, since it shows what went wrong. */
export function sketchesOf(
  draws: Map<string, Float64Array>,
  densities: string[],
  traces: string[],
  { quantities, maxRhat, chains }: Convergence,
): Sketches {
  const worst = quantities.filter(({ rhat }) => rhat === maxRhat)[0].name;
  const among = (names: string[]) => [...draws].filter(([name]) => names.includes(name));
  return {
    densities: among(densities).map(([name, values]) => densityOf(name, values)),
    traces: among([...traces, worst]).map(([name, values]) => traceOf(name, values, chains)),
  };
}

/** Draws as a result keeps them. */
export function keptDraws(draws: Map<string, Float64Array>): { name: string; values: number[] }[] {
  return Array.from(draws, ([name, values]) => ({ name, values: Array.from(values) }));
}
