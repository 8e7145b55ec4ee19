/**
 * The p-values of checks that have no formula. Outcomes are drawn from the fit, with new random effects, and the model
 * is refitted to each, so that a statistic is ranked among those of data sets for which the model is true.
 */

import { withRandom } from "@ockham/core-wasm";
import { hasRepeatedRows, observationCount } from "../../fit/criteria.ts";
import { drawsFrom } from "../../fit/draw.ts";
import type { Model } from "../../fit/model.ts";
import type { Design } from "../../formula/design.ts";
import { groupingsOf } from "../../formula/grouping.ts";
import { withOnlyRows } from "../../formula/rows.ts";
import { sumOf } from "../../sums.ts";
import { AFFORDABLE_WORK } from "../likelihood.ts";
import { fitIfPossible, refit } from "../refit.ts";
import { refitWork } from "../refit-work.ts";
import { STREAMS } from "./residuals.ts";

/** How the simulated p-values were made. */
export interface Simulation {
  /** The outcomes that were drawn and could be refitted. */
  replicates: number;
  /** The rows that they have, and whether those are only a random sample, as on large data. */
  rows: number;
  sampled: boolean;
}

/** A statistic of the data among its simulated values. */
export interface Rank {
  /** The chances of a value as large, and of one as small. */
  upper: number;
  lower: number;
  /** The mean of the simulated values, and that for each row. */
  mean: number;
  meanPerRow: number;
}

/** Gives a statistic's rank by its name; null where it was not simulated, or too seldom existed. */
export type Ranks = (name: string) => Rank | null;

/** A fit's statistics by name. One that it lacks is NaN. */
export type Statistics = (model: Model) => Map<string, number>;

/** With these, a p below .05 has a chance of 4.98% and 4.95%. The fewer are taken where refits are slow. */
const [MANY, FEW] = [200, 100];
const FEWEST_USABLE = 20;
const BUDGET = 3 * AFFORDABLE_WORK;
/** The statistics cost about this much a row, in the units of `refitWork`. */
const WORK_A_ROW = 3e3;
/** A sample keeps at least this many rows, and thins a cluster no further than to the second. */
const [FEWEST_ROWS, ROWS_A_CLUSTER] = [500, 30];
const MOST_REPEATED_ROWS = 1e6;

const replicateWork = (model: Model, design = model.design): number =>
  refitWork({ ...model, design, n: design.n, quadrature: 1 }) + design.n * WORK_A_ROW;

function repeatRows(design: Design, copies: ArrayLike<number>): Design {
  const rows = new Int32Array(sumOf(copies));
  for (let row = 0, at = 0; row < copies.length; at += copies[row++]) rows.fill(row, at, at + copies[row]);
  return withOnlyRows(design, rows);
}

/** The fit to the rows that a model's weights stand for. A fraction of a row, or a share of very many, is drawn. */
export function onSingleRows(model: Model, seed: number): Model {
  const { design, n } = model;
  if (!hasRepeatedRows(design)) return model;
  const weights = design.weights as Float64Array;
  const share = MOST_REPEATED_ROWS / observationCount(design);
  const copies = withRandom(seed, STREAMS.repeats, 0, (draw) => {
    const whole = draw("uniform", n).map((chance, row) => Math.floor(weights[row] + chance));
    return share < 1 ? draw("binomial", n, whole, share) : whole;
  });
  return refit(model, { ...repeatRows(design, copies), weights: null }, false);
}

/** About a `share` of the rows, by whole clusters where those are small. The model holds for any such sample. */
function sampleOf(design: Design, share: number, seed: number): Design {
  const { n } = design;
  const groupings = groupingsOf(design).filter(({ count }) => count < n);
  const finest = groupings.toSorted((a, b) => b.count - a.count)[0] ?? { codes: new Int32Array(n), count: 1 };
  const ofRows = Math.min(1, Math.max(share, (ROWS_A_CLUSTER * finest.count) / n));
  const kept = withRandom(seed, STREAMS.sample, 0, (draw) => {
    const clusters = draw("uniform", finest.count);
    return draw("uniform", n).map((chance, row) =>
      Number(chance < ofRows && clusters[finest.codes[row]] < share / ofRows),
    );
  });
  return repeatRows(design, kept);
}

/** The model, or its fit to as many rows as can be refitted often enough without a wait. */
function affordable(model: Model, seed: number): Model | null {
  let { design } = model;
  for (let share = 1; design.n > FEWEST_ROWS && FEW * replicateWork(model, design) > BUDGET; ) {
    share *= Math.min(0.9, Math.max(BUDGET / (FEW * replicateWork(model, design)), design.random.length > 1 ? 0.5 : 0));
    design = sampleOf(model.design, share, seed);
  }
  return design === model.design ? model : fitIfPossible(() => refit(model, design));
}

/**
 * The data and the drawn outcomes are refitted alike, and by the Laplace approximation: a rank needs no more. The
 * outcomes are drawn from the fit itself.
 */
export function simulateRanks(model: Model, statistics: Statistics, seed: number): [Ranks, Simulation | null] {
  const truth = affordable(model, seed);
  if (!truth) return [() => null, null];
  const refitted = (design: Design) => fitIfPossible(() => refit({ ...truth, quadrature: 1 }, design, false));
  const observed = statistics((truth.quadrature > 1 && refitted(truth.design)) || truth);
  const draw = drawsFrom(truth, seed, STREAMS.replicates);
  const replicates = Array.from({ length: MANY * replicateWork(truth) <= BUDGET ? MANY : FEW }).flatMap((_, index) => {
    const replicate = refitted(draw(index));
    return replicate ? statistics(replicate) : [];
  });
  const ranks: Ranks = (name) => {
    const value = observed.get(name) ?? Number.NaN;
    const values = replicates.map((own) => own.get(name) ?? Number.NaN).filter(Number.isFinite);
    if (Number.isNaN(value) || values.length < FEWEST_USABLE) return null;
    const chance = (counts: (other: number) => boolean) => (1 + values.filter(counts).length) / (1 + values.length);
    const [upper, lower] = [chance((other) => other >= value), chance((other) => other <= value)];
    const mean = sumOf(values) / values.length;
    return { upper, lower, mean, meanPerRow: mean / truth.n };
  };
  return [ranks, { replicates: replicates.length, rows: truth.n, sampled: truth !== model }];
}
