/** From the options of `means` to a row of the model matrix for each mean or slope. */
import { OckhamError, standardDeviation } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { columnsOf } from "../formula/expression.ts";
import { expressionsOf } from "../formula/formula.ts";
import type { Predictor } from "../formula/new-rows.ts";
import type { Note } from "../notes.ts";
import { counted, listed } from "../wording.ts";
import { combine } from "./matrix.ts";
import {
  averageRows,
  cellCount,
  covariateAxis,
  findPredictor,
  type GridAxis,
  type GridValues,
  gridAxis,
  gridPredictors,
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

export interface MeansGrid {
  of: GridAxis[];
  by: GridAxis[];
  others: GridAxis[];
  trend: string | null;
  /** For each combination, with `of` changing fastest: its weights on the design's columns, and its offset. */
  rows: Float64Array[];
  offsets: Float64Array;
  notes: Note[];
}

const MOST_MEANS = 10_000;
const MOST_PAIRS = 200_000;

/** Half the span of a slope's central difference, as a share of the covariate's SD. */
const SLOPE_STEP = 1e-3;

const invalid = (message: string): OckhamError => new OckhamError("invalid-option", message);

function checkSize(of: GridAxis[], by: GridAxis[]): void {
  const [size, groups] = [cellCount(of), cellCount(by)];
  const pairs = (groups * size * (size - 1)) / 2;
  if (size * groups <= MOST_MEANS && pairs <= MOST_PAIRS) return;
  const asked = `${counted(size * groups, "mean")} and ${counted(pairs, "pair")}`;
  const limits = `${counted(MOST_MEANS, "mean")} and ${counted(MOST_PAIRS, "pair")}`;
  throw new OckhamError(
    "too-large",
    `That would be ${asked}, and the limits are ${limits}. Choose some levels with --at.`,
  );
}

/** The rows' derivatives with respect to a covariate. */
function slopeRows(
  design: Design,
  axes: GridAxis[],
  compared: GridAxis[],
  covariate: Predictor,
): ReturnType<typeof averageRows> {
  const { name } = covariate;
  if (covariate.levels) throw invalid(`${name} is a factor, so it has no slope. Compare its levels with --of ${name}.`);
  const axis = axes.find((candidate) => candidate.name === name) as GridAxis;
  const step = SLOPE_STEP * standardDeviation(covariate.values);
  const [ahead, behind] = [step, -step].map((shift) => {
    const moved = covariateAxis(
      name,
      (axis.values as number[]).map((value) => value + shift),
    );
    const swap = (list: GridAxis[]): GridAxis[] => list.map((own) => (own === axis ? moved : own));
    return averageRows(design, swap(axes), swap(compared));
  });
  const slope = (a: Float64Array, b: Float64Array): Float64Array =>
    combine([1, -1], [a, b]).map((change) => change / (2 * step));
  return {
    rows: ahead.rows.map((row, i) => slope(row, behind.rows[i])),
    offsets: slope(ahead.offsets, behind.offsets),
  };
}

/** Averaging over a factor hides its interaction with what is compared. */
function interactionNotes(design: Design, of: GridAxis[], others: GridAxis[], trend?: Predictor): Note[] {
  const hidden = others.filter(
    ({ name, labels }) =>
      labels.length > 1 &&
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

export function meansGrid(design: Design, options: GridOptions): MeansGrid {
  const predictors = gridPredictors(design);
  const find = (name: string): Predictor => findPredictor(predictors, name);
  const [of, by] = [options.of, options.by].map((names) => [names ?? []].flat().map(find));
  const trend = options.trend === undefined ? undefined : find(options.trend);
  const compared = [...of, ...by];
  if (of.length === 0 && !trend)
    throw invalid("Name the column whose means you want with --of, or a slope's covariate with --trend.");
  const repeated = compared.find((predictor, i) => compared.indexOf(predictor) < i);
  if (repeated) throw invalid(`${repeated.name} is named twice in --of and --by. Name it once.`);
  const chosen = new Map(Object.entries(options.at ?? {}).map(([name, values]) => [find(name), values]));
  const axisOf = (predictor: Predictor): GridAxis =>
    gridAxis(design, predictor, compared.includes(predictor), chosen.get(predictor));
  const grid = {
    of: of.map(axisOf),
    by: by.map(axisOf),
    others: predictors.filter((predictor) => !compared.includes(predictor)).map(axisOf),
  };
  checkSize(grid.of, grid.by);
  const [shown, axes] = [
    [...grid.of, ...grid.by],
    [...grid.of, ...grid.by, ...grid.others],
  ];
  return {
    ...grid,
    trend: trend?.name ?? null,
    ...(trend ? slopeRows(design, axes, shown, trend) : averageRows(design, axes, shown)),
    notes: interactionNotes(design, grid.of, grid.others, trend),
  };
}
