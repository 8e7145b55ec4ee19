/** What is reported of a residual or sigma part: its SDs and correlations, beside those that the residuals show. */

import { fixedPart } from "../fit/linear-predictor.ts";
import type { Model } from "../fit/model.ts";
import { logSds, type ResidualComponent, type ResidualCorrelation, residualParametersOf } from "../fit/residual.ts";
import { allEffects, rowCovariance } from "../fit/row-covariance.ts";
import type { Design } from "../formula/design.ts";
import type { ResidualDesign } from "../formula/residual.ts";
import { designFrame } from "../formula/rows.ts";
import { eachPair } from "../formula/times.ts";
import { cellsOf } from "../formula/variables.ts";
import { asFactor } from "../table/levels.ts";
import { asOrderedFactor } from "../table/order.ts";
import type { Interval, Profiles } from "./profile.ts";

/** A fit's residual and sigma parts. Intervals are null where no profile was taken. */
export interface ResidualSummary extends Omit<ResidualComponent, "correlations" | "logSd"> {
  correlations: (ResidualCorrelation & { interval: Interval | null })[];
  logSd: { name: string; estimate: number; interval: Interval | null }[];
  /** The residual SD of each time or group that has its own. Empty where the SDs are equal, or follow a covariate. */
  sds: { label: string; estimate: number; interval: Interval | null }[];
  /** Null without times, or with too many to show. */
  byTime: CovarianceByTime | null;
  /** The correlation of two rows of a block by how far apart they are, where there are too many times for `byTime`. */
  byLag: { lag: number; pairs: number; fitted: number; observed: number }[] | null;
}

/**
 * The outcome's SDs and correlations about the fixed effects, random effects included: as the model has them, and as
 * they were observed. A correlation is null where no block has both times.
 */
export interface CovarianceByTime {
  times: string[];
  rows: number[];
  fitted: { sd: number[]; correlation: (number | null)[][] };
  observed: { sd: number[]; correlation: (number | null)[][] };
}

const MOST_STRATA = 40;
const MOST_TIMES = 12;
const MOST_LAGS = 12;

/** The strata whose SDs are listed: all, if each has an SD of its own or they are the cells of a few factors. */
export function shownStrata({ strata, scales }: ResidualDesign): number[] {
  const byCovariate = scales.blocks.some(({ values }) => values?.some((value) => value !== 0 && value !== 1));
  if (!strata || strata.count > MOST_STRATA || (byCovariate && strata.count > scales.names.length)) return [];
  return Array.from({ length: strata.count }, (_, stratum) => stratum);
}

/** Sums over some pairs of rows, from which their correlation follows. */
class Pairs {
  count = 0;
  private readonly sums = { fitted: [0, 0, 0], observed: [0, 0, 0] };

  constructor(private readonly covariances: Record<"fitted" | "observed", (a: number, b: number) => number>) {}

  add(a: number, b: number): void {
    this.count++;
    for (const kind of ["fitted", "observed"] as const) {
      const [sums, covariance] = [this.sums[kind], this.covariances[kind]];
      sums[0] += covariance(a, b);
      sums[1] += covariance(a, a);
      sums[2] += covariance(b, b);
    }
  }

  sd(kind: "fitted" | "observed"): number {
    return Math.sqrt(this.sums[kind][0] / this.count);
  }

  correlation(kind: "fitted" | "observed"): number {
    const [product, first, second] = this.sums[kind];
    return product / Math.sqrt(first * second);
  }
}

function fittedAndObserved(model: Model, residual: ResidualDesign): Pick<ResidualSummary, "byTime" | "byLag"> {
  const { times } = residual;
  if (!times) return { byTime: null, byLag: null };
  const errors = fixedPart(model).map(
    (mean, row) => model.design.outcome[row] - mean - (model.design.offset?.[row] ?? 0),
  );
  const relative = rowCovariance(model.design, model.relativeCovariances, allEffects(model.design));
  const covariances = {
    fitted: (a: number, b: number) => (model.sigma ?? 1) ** 2 * relative(a, b),
    observed: (a: number, b: number) => errors[a] * errors[b],
  };
  const newPairs = (length: number) => Array.from({ length }, () => new Pairs(covariances));
  const { codes, labels, positions, step } = times;
  if (labels.length > MOST_TIMES && residual.structure !== "us") {
    // Uneven times are grouped by how many rows apart they are, and shown at their mean lag.
    const [lags, totals] = [newPairs(MOST_LAGS), new Float64Array(MOST_LAGS)];
    eachPair(residual, MOST_LAGS, (a, b, apart) => {
      const lag = positions[codes[b]] - positions[codes[a]];
      const bin = (residual.structure === "car1" ? apart : lag) - 1;
      if (bin < 0 || bin >= MOST_LAGS) return;
      lags[bin].add(a, b);
      totals[bin] += lag * step;
    });
    const byLag = lags.map((pairs, bin) => ({
      lag: totals[bin] / pairs.count,
      pairs: pairs.count,
      fitted: pairs.correlation("fitted"),
      observed: pairs.correlation("observed"),
    }));
    return { byTime: null, byLag: byLag.filter(({ pairs }) => pairs > 0) };
  }
  const cells = [...labels].map(() => newPairs(labels.length));
  eachPair(residual, labels.length, (a, b) => cells[codes[b]][codes[a]].add(a, b));
  const side = (kind: "fitted" | "observed") => ({
    sd: cells.map((row, time) => row[time].sd(kind)),
    correlation: cells.map((row, i) =>
      row.map((_, j) => {
        const pairs = cells[Math.max(i, j)][Math.min(i, j)];
        return pairs.count > 0 ? pairs.correlation(kind) : null;
      }),
    ),
  });
  const rows = cells.map((row, time) => row[time].count);
  return {
    byTime: { times: [...labels].map(String), rows, fitted: side("fitted"), observed: side("observed") },
    byLag: null,
  };
}

export function residualSummary(model: Model, profiles: Profiles["residual"] = null): ResidualSummary | null {
  const { residual } = model.design;
  if (!residual || !model.residual) return null;
  const { correlations, logSd } = model.residual;
  const logs = logSds(residual, residualParametersOf(model)).byStratum;
  const strata = shownStrata(residual);
  const labels = strata.length > 1 ? stratumLabels(model.design, residual) : [];
  const sds = labels.map(({ label, stratum }) => ({
    label,
    estimate: (model.sigma ?? 1) * Math.exp(logs[stratum]),
    interval: profiles?.sd[stratum] ?? null,
  }));
  return {
    ...model.residual,
    correlations: correlations.map((own, place) => ({ ...own, interval: profiles?.correlations[place] ?? null })),
    logSd: logSd.map((own, column) => ({ ...own, interval: profiles?.logSd[column - 1] ?? null })),
    sds,
    ...fittedAndObserved(model, residual),
  };
}

/** Such as "visit 2, sex F", in the order of the levels. */
function stratumLabels(
  design: Design,
  { structure, times, strata }: ResidualDesign,
): { label: string; stratum: number }[] {
  const frame = designFrame(design);
  const variables = (design.sigma?.terms ?? []).flatMap((term) => term.variables);
  const factors = new Map(
    variables.map(({ label, expression }) => {
      const cells = cellsOf(expression, frame);
      return [label, asOrderedFactor(cells) ?? asFactor(cells)];
    }),
  );
  if (structure === "us" && times)
    factors.set(times.name, { codes: times.codes, levels: [...times.labels].map(String) });
  const rows = new Int32Array(strata?.count ?? 0);
  for (const [row, stratum] of strata?.codes.entries() ?? []) rows[stratum] = row;
  const all = [...factors];
  return [...rows.keys()]
    .sort((a, b) => all.reduce((order, [, { codes }]) => order || codes[rows[a]] - codes[rows[b]], 0))
    .map((stratum) => ({
      stratum,
      label: all.map(([name, { codes, levels }]) => `${name} ${levels[codes[rows[stratum]]]}`).join(", "),
    }));
}
