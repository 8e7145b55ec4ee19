/** From the options of `means` to a row of the model matrix for each mean or slope. */
import { OckhamError, standardDeviation } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { columnsOf } from "../formula/expression.ts";
import { expressionsOf } from "../formula/formula.ts";
import type { Predictor } from "../formula/new-rows.ts";
import type { Note } from "../notes.ts";
import { is, type OptionRules } from "../options.ts";
import { numberColumn } from "../table/column.ts";
import { counted, grouped, listed } from "../wording.ts";
import type { Comparisons } from "./contrasts.ts";
import { combine, rowsOf, stack } from "./matrix.ts";
import { type Nesting, nestings } from "./nested-factors.ts";
import {
  type Axes,
  averageOffsets,
  averageRows,
  axesOf,
  cellCount,
  existingCells,
  type GridAxis,
  type GridValues,
  gridValuesRule,
  placesOf,
} from "./reference-grid.ts";

/** Which means to take. Each name is a column of the data that the fixed part uses. */
export interface GridOptions {
  /** The columns whose levels are compared. A covariate is taken at its mean and ± 1 SD, or at its two values. */
  of?: string | readonly string[];
  /** The columns within whose levels they are compared. */
  by?: string | readonly string[];
  /** A covariate whose slope is taken in place of the mean. */
  trend?: string;
  /** Values of covariates, or a choice of a factor's levels, such as `{ age: [20, 60] }`. */
  at?: GridValues;
}

export const gridRules: OptionRules<GridOptions> = {
  of: is.oneOrMore(is.column),
  by: is.oneOrMore(is.column),
  trend: is.column,
  at: gridValuesRule,
};

/** One mean or slope: its place on each axis of `of` and then of `by`, its weights on the design's columns, and its offset. */
export interface GridCell {
  places: number[];
  row: Float64Array;
  offset: number;
  /** Its weights on the columns of a zero or hurdle part, if there is one. */
  zeroRow: Float64Array;
}

export interface MeansGrid {
  of: GridAxis[];
  by: GridAxis[];
  others: GridAxis[];
  trend: string | null;
  /** For each combination of `by`, those of `of` that exist, with the first column changing fastest. */
  groups: GridCell[][];
  notes: Note[];
}

const MOST_MEANS = 10_000;
const MOST_COMPARED = 2_000;
const MOST_PAIRS = 200_000;

/** The shortest step of a slope's difference is then 10⁻¹³ of the covariate's SD. */
const MOST_STEPS = 12;

const invalid = (message: string): OckhamError => new OckhamError("invalid-option", message);

function checkSize(of: GridAxis[], by: GridAxis[], comparisons: Comparisons): void {
  const [size, groups] = [cellCount(of), cellCount(by)];
  const pairsAmong = (count: number): number => (count * (count - 1)) / 2;
  const products = of.reduce((count, { labels }) => count * pairsAmong(labels.length), 1);
  const pairs = groups * { pairs: pairsAmong(size), interaction: products, versus: size, contrast: 0 }[comparisons];
  if (size > MOST_COMPARED) {
    const found = `That would compare ${counted(size, "mean")} at once, and the limit is ${grouped(MOST_COMPARED)}`;
    throw new OckhamError("too-large", `${found}. Choose some levels with --at, or move a column to --by.`);
  }
  if (size * groups <= MOST_MEANS && pairs <= MOST_PAIRS) return;
  const asked = `${counted(size * groups, "mean")} and ${counted(pairs, "pair")}`;
  const limits = `${counted(MOST_MEANS, "mean")} and ${counted(MOST_PAIRS, "pair")}`;
  throw new OckhamError(
    "too-large",
    `That would be ${asked}, and the limits are ${limits}. Choose some levels with --at.`,
  );
}

/**
 * The derivative at 0 of each of some values, by central differences over ever shorter steps. Each value keeps the
 * estimate that changed least: longer steps feel the curve, or leave the function's domain, and shorter ones rounding.
 */
function derivatives(valuesAt: (shift: number) => Float64Array, scale: number): Float64Array | null {
  const size = valuesAt(0).length;
  const [best, errors] = [new Float64Array(size), new Float64Array(size).fill(Number.POSITIVE_INFINITY)];
  const settled = new Uint8Array(size);
  let last: Float64Array | undefined;
  // A power of two is added to a value without rounding.
  let step = 2 ** Math.floor(Math.log2(scale) - 10);
  for (let tries = 0; tries < MOST_STEPS && settled.includes(0); tries++, step /= 8) {
    let slopes: Float64Array;
    try {
      slopes = combine([0.5 / step, -0.5 / step], [valuesAt(step), valuesAt(-step)]);
    } catch (error) {
      if (error instanceof OckhamError) continue;
      throw error;
    }
    for (let i = 0; last && i < size; i++) {
      if (settled[i]) continue;
      const change = Math.abs(slopes[i] - last[i]);
      settled[i] = Number(change >= errors[i] || change <= 1e-9 * Math.abs(slopes[i]));
      // The error of a central difference falls with the square of the step, by 64 each time.
      if (change < errors[i]) [best[i], errors[i]] = [slopes[i] + (slopes[i] - last[i]) / 63, change];
    }
    last = slopes;
  }
  return errors.every((error, i) => error <= 1e-3 * (Math.abs(best[i]) + 1 / scale)) ? best : null;
}

/** Each cell's row of the model matrix, with its offset at the end. */
function meanRows(design: Design, axes: GridAxis[], compared: GridAxis[]): Float64Array {
  const offsets = averageOffsets(design, axes, compared);
  return stack(averageRows(design, design, axes, compared).map((row, cell) => [...row, offsets[cell]]));
}

/** The derivatives of `meanRows` with respect to a covariate. */
function slopeRows(design: Design, axes: GridAxis[], compared: GridAxis[], covariate: Predictor): Float64Array {
  const { name } = covariate;
  if (covariate.levels) throw invalid(`${name} is a factor, so it has no slope. Compare its levels with --of ${name}.`);
  const axis = axes.find((candidate) => candidate.name === name) as GridAxis;
  const shifted = (shift: number): Float64Array => {
    const values = Float64Array.from(axis.values as number[], (value) => value + shift);
    const moved = { ...axis, cells: numberColumn(name, values) };
    const swap = (list: GridAxis[]): GridAxis[] => list.map((own) => (own === axis ? moved : own));
    return meanRows(design, swap(axes), swap(compared));
  };
  const slopes = derivatives(shifted, standardDeviation(covariate.values) || 1);
  if (slopes) return slopes;
  const found = `The model has a step or an end at ${name} = ${listed(axis.labels)}, so it has no slope there`;
  throw invalid(`${found}. Choose another value with --at.`);
}

/** Averaging over a factor hides its interaction with what is compared. */
function interactionNotes(design: Design, of: GridAxis[], others: GridAxis[], trend?: Predictor): Note[] {
  const hidden = others.filter(
    ({ name, labels, nest }) =>
      labels.length > 1 &&
      !nest &&
      design.terms.some((term) => {
        const columns = columnsOf(expressionsOf([term]));
        const concerns = trend ? columns.includes(trend.name) : of.some((axis) => columns.includes(axis.name));
        return concerns && columns.includes(name);
      }),
  );
  if (hidden.length === 0) return [];
  const names = hidden.map(({ name }) => name);
  return [
    {
      code: "averaged-interaction",
      message: `These are averages over an interaction with ${listed(names)}. --by ${names[0]} shows each of its levels.`,
    },
  ];
}

export function meansGrid(
  design: Design,
  options: GridOptions,
  comparisons: Comparisons,
  { find, findAll, make }: Axes = axesOf(design),
): MeansGrid {
  const [of, by] = [options.of, options.by].map(findAll);
  const trend = options.trend === undefined ? undefined : find(options.trend);
  const compared = [...of, ...by];
  if (of.length === 0 && !trend)
    throw invalid("Name the column whose means you want with --of, or a slope's covariate with --trend.");
  const repeated = compared.find((predictor, i) => compared.indexOf(predictor) < i);
  if (repeated) throw invalid(`${repeated.name} is named twice in --of and --by. Name it once.`);
  const axes = make(options.at, compared);
  const shown = compared.map(({ name }) => axes.find((axis) => axis.name === name) as GridAxis);
  const grid = {
    of: shown.slice(0, of.length),
    by: shown.slice(of.length),
    others: axes.filter((axis) => !shown.includes(axis)),
  };
  checkSize(grid.of, grid.by, comparisons);
  const width = design.fixed.names.length;
  const rows = rowsOf(trend ? slopeRows(design, axes, shown, trend) : meanRows(design, axes, shown), width + 1);
  const zeroRows = averageRows(design, design.zero ?? { intercept: false, terms: [] }, axes, shown);
  const size = cellCount(grid.of);
  const groups: GridCell[][] = Array.from({ length: cellCount(grid.by) }, () => []);
  existingCells(axes, shown).forEach((exists, cell) => {
    const [row, offset] = [rows[cell].subarray(0, width), rows[cell][width]];
    if (exists)
      groups[Math.floor(cell / size)].push({ places: placesOf(shown, cell), row, offset, zeroRow: zeroRows[cell] });
  });
  return {
    ...grid,
    trend: trend?.name ?? null,
    groups: groups.filter((cells) => cells.length > 0),
    notes: interactionNotes(design, grid.of, grid.others, trend),
  };
}

/** The labels of one group's cells, such as `high` or `A, high`, and the group's own. */
export function labelsOf({ of, by }: MeansGrid, cells: GridCell[]): { labels: string[]; by: string | null } {
  const label = (axes: GridAxis[], places: number[]): string =>
    axes.map(({ labels }, k) => labels[places[k]]).join(", ");
  return {
    labels: cells.map(({ places }) => (of.length > 0 ? label(of, places) : "overall")),
    by: by.length > 0 ? label(by, cells[0].places.slice(of.length)) : null,
  };
}

/** How a result's grid treats each column. */
export interface GridDescription {
  of: string[];
  by: string[];
  trend: string | null;
  /** The columns that were averaged over, and those that were held at one value. */
  averaged: string[];
  held: { name: string; value: string }[];
  /** The covariates that were taken at their mean and 1 SD either side. */
  probed: string[];
  nested: Nesting[];
}

export function describeGrid({ of, by, others, trend }: MeansGrid): GridDescription {
  const names = (axes: GridAxis[]): string[] => axes.map(({ name }) => name);
  return {
    of: names(of),
    by: names(by),
    trend,
    averaged: names(others.filter(({ labels }) => labels.length > 1)),
    held: others.flatMap(({ name, labels }) => (labels.length === 1 ? { name, value: labels[0] } : [])),
    probed: names([...of, ...by].filter(({ probed }) => probed)),
    nested: nestings([...of, ...by, ...others].map(({ name, nest }) => [name, nest])),
  };
}
