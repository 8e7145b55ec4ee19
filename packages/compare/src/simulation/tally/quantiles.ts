/**
 * The distribution of a likelihood-ratio statistic in a histogram that is fine enough for its quantiles. Bin 0 holds the
 * exact zeros. The others are even in log(1 + √χ²), and about 0.2 wide at 3.84; a quantile is interpolated in its bin.
 */

import { sumOf } from "../../sums.ts";
import type { StatisticSummary } from "../result.ts";

const BINS_A_UNIT = 64;
export const PROBABILITIES = [0.5, 0.9, 0.95, 0.99];

export function fineBin(chisq: number): number {
  return chisq === 0 ? 0 : 1 + Math.floor(BINS_A_UNIT * Math.log1p(Math.sqrt(chisq)));
}

const errorOfShare = (share: number, bins: number[]) => Math.sqrt((share * (1 - share)) / sumOf(bins));

/** The position, in bins past the zeros, that has this share of the statistics at or below it. */
function positionOf(bins: number[], share: number): number {
  let left = Math.min(1, share) * sumOf(bins) - bins[0];
  for (let bin = 1; bin < bins.length && left > 0; left -= bins[bin++]) {
    if (left <= bins[bin]) return bin - 1 + left / bins[bin];
  }
  return 0;
}

function shareAbove(bins: number[], position: number): number {
  return bins.reduce((sum, count, bin) => sum + count * Math.min(1, Math.max(0, bin - position)), 0) / sumOf(bins);
}

/** A function of a quantile, with the error that follows from that of the share below it. */
function atQuantile(bins: number[], share: number, measure: (position: number) => number) {
  const error = errorOfShare(share, bins);
  const [lower, value, upper] = [-error, 0, error].map((shift) => measure(positionOf(bins, share + shift)));
  return { value, mcse: Math.abs(upper - lower) / 2 };
}

/** `baseline` is the same statistic's histogram where the null hypothesis holds. */
export function statisticSummary(bins: number[] | null, baseline: number[] | null, alpha: number): StatisticSummary {
  if (!bins) return { quantiles: null, sizeCorrected: null };
  const quantiles = PROBABILITIES.map((probability) => ({
    probability,
    ...atQuantile(bins, probability, (position) => Math.expm1(position / BINS_A_UNIT) ** 2),
  }));
  if (!baseline || baseline === bins) return { quantiles, sizeCorrected: null };
  const { value, mcse } = atQuantile(baseline, 1 - alpha, (position) => shareAbove(bins, position));
  return { quantiles, sizeCorrected: { rate: value, mcse: Math.hypot(mcse, errorOfShare(value, bins)) } };
}
