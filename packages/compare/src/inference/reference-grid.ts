/** The combinations of predictors at which marginal means are taken, and their rows of the model matrix. */
import { OckhamError, standardDeviation } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { columnsOf } from "../formula/expression.ts";
import { expressionsOf } from "../formula/formula.ts";
import { type CodedRows, codeRows, type Predictor, predictorsOf, type RowParts } from "../formula/new-rows.ts";
import { designFrame, designTable } from "../formula/rows.ts";
import { meanOf } from "../sums.ts";
import { type Column, numberColumn, takeRows } from "../table/column.ts";
import { matchName } from "../table/names.ts";
import { Table } from "../table/table.ts";
import { listed, nearestName, quoted } from "../wording.ts";

/** The values at which one column of the data is held. */
export interface GridAxis {
  name: string;
  labels: string[];
  /** A covariate's values; null for a factor. */
  values: number[] | null;
  /** The same values as cells of a table. */
  cells: Column;
}

/** Values for some covariates, or some of a factor's levels, by the column's name. */
export type GridValues = Readonly<Record<string, number | string | readonly (number | string)[]>>;

/** The columns that the fixed terms and the offsets read. */
export function gridPredictors(design: Design): Predictor[] {
  const predictors = predictorsOf(design);
  const frame = designFrame(design);
  const offsets = columnsOf(design.parsed.offsets.map(({ expression }) => expression));
  const others = offsets.filter((name) => !predictors.some((predictor) => predictor.name === name));
  return [...predictors, ...others.map((name) => ({ name, levels: null, values: frame.numbers(name) }))];
}

/** The predictor that a user's name means. */
export function findPredictor(predictors: Predictor[], wanted: string): Predictor {
  const names = predictors.map(({ name }) => name);
  const matches = matchName(names, wanted);
  if (matches.length === 1) return predictors[matches[0]];
  const guess = nearestName(names, wanted);
  const choice = names.length > 0 ? `Choose from ${listed(names)}.` : "Add it to the formula.";
  const cure = guess === undefined ? choice : `Did you mean ${quoted(guess)}?`;
  throw new OckhamError("unknown-column", `The model's fixed part has no column ${quoted(wanted)}. ${cure}`);
}

export function covariateAxis(name: string, values: number[]): GridAxis {
  // The fewest digits, from five, that tell the values apart.
  const spell = (digits: number): string[] => values.map((value) => String(Number(value.toPrecision(digits))));
  const labels = [5, 8, 12, 17].map(spell).find((texts) => new Set(texts).size === values.length) ?? spell(17);
  return { name, labels, values, cells: numberColumn(name, Float64Array.from(values)) };
}

/** A covariate whose means are compared is taken at its two values if it has two, or else at its mean and ± 1 SD. */
function probedValues(values: Float64Array): number[] {
  const other = values.find((value) => value !== values[0]) ?? values[0];
  if (values.every((value) => value === values[0] || value === other))
    return [...new Set([values[0], other])].sort((a, b) => a - b);
  const [mean, sd] = [meanOf(values), standardDeviation(values)];
  return [mean - sd, mean, mean + sd];
}

function chosenNumber(name: string, value: number | string): number {
  const number = String(value).trim() === "" ? Number.NaN : Number(value);
  if (Number.isFinite(number)) return number;
  throw new OckhamError("invalid-option", `${name} holds numbers, so it cannot be held at ${quoted(String(value))}.`);
}

/** A predictor's axis: the chosen values, or else all of a factor's levels and a covariate's mean. */
export function gridAxis(
  design: Design,
  predictor: Predictor,
  compared: boolean,
  chosen?: GridValues[string],
): GridAxis {
  const { name, levels } = predictor;
  const wanted = chosen === undefined ? undefined : [chosen].flat();
  if (wanted?.length === 0)
    throw new OckhamError("invalid-option", `Give at least one value at which to hold ${name}.`);
  if (levels === null) {
    if (wanted) return covariateAxis(name, [...new Set(wanted.map((value) => chosenNumber(name, value)))]);
    return covariateAxis(name, compared ? probedValues(predictor.values) : [meanOf(predictor.values)]);
  }
  const labels = wanted ? [...new Set(wanted.map(String))] : levels;
  const unknown = wanted && labels.find((label) => !levels.includes(label));
  if (unknown !== undefined) {
    throw new OckhamError(
      "unknown-level",
      `${name} has no level ${quoted(unknown)}. Its levels are ${listed(levels)}.`,
    );
  }
  // A level's cell is copied from a row that has it, so that it is read exactly as it was for the fit.
  const examples = new Int32Array(levels.length);
  for (let row = 0; row < design.n; row++) examples[predictor.codes[row]] = design.rows ? design.rows[row] : row;
  const rows = wanted ? Int32Array.from(labels, (label) => examples[levels.indexOf(label)]) : examples;
  return { name, labels, values: null, cells: takeRows(designTable(design).column(name), rows) };
}

export const cellCount = (axes: GridAxis[]): number => axes.reduce((count, axis) => count * axis.labels.length, 1);

/** Each axis's place in one combination of them all. The first axis changes fastest. */
export function placesOf(axes: GridAxis[], cell: number): number[] {
  let rest = cell;
  return axes.map(({ labels }) => {
    const place = rest % labels.length;
    rest = (rest - place) / labels.length;
    return place;
  });
}

/** A row for every combination of `varied`, with the other axes at their first value. */
function gridTable(all: GridAxis[], varied: GridAxis[]): Table {
  const rowCount = cellCount(varied);
  const load = (index: number): Column => {
    const { cells, labels } = all[index];
    const place = varied.indexOf(all[index]);
    const stride = place < 0 ? rowCount : cellCount(varied.slice(0, place));
    return takeRows(
      cells,
      new Int32Array(rowCount).map((_, row) => Math.floor(row / stride) % labels.length),
    );
  };
  return new Table({ names: all.map(({ name }) => name), rowCount, load });
}

/** A grid's rows are not the user's, so a refusal must not point to one. */
function codeGrid(design: Design, grid: Table, parts: RowParts): CodedRows {
  try {
    return codeRows(design, grid, parts);
  } catch (error) {
    if (!(error instanceof OckhamError)) throw error;
    const subject = design.terms[0]?.label ?? "The offset";
    throw new OckhamError(
      "invalid-option",
      `${subject} cannot be computed at the values of the means. Set others with --at.`,
    );
  }
}

/**
 * For each combination of the `compared` axes, the mean row of the model matrix (aliased columns included) and the
 * mean offset over the other axes. Each term is averaged over its own columns alone, so the full grid is never made.
 */
export function averageRows(
  design: Design,
  all: GridAxis[],
  compared: GridAxis[],
): { rows: Float64Array[]; offsets: Float64Array } {
  const cells = cellCount(compared);
  const rows = Array.from({ length: cells }, () => new Float64Array(design.fixed.names.length));
  const offsets = new Float64Array(cells);
  const gridOf = (names: string[]): Table =>
    gridTable(all, [...compared, ...all.filter((axis) => names.includes(axis.name) && !compared.includes(axis))]);
  if (design.intercept) for (const row of rows) row[0] = 1;
  for (const term of design.terms) {
    const grid = gridOf(columnsOf(expressionsOf([term])));
    const { n, fixed } = codeGrid({ ...design, intercept: false, terms: [term] }, grid, {
      random: false,
      offset: false,
    });
    for (const { values, column } of fixed.blocks) {
      for (let row = 0; row < n; row++) {
        const place = typeof column === "number" ? column : column[row];
        if (place >= 0) rows[row % cells][place] += ((values ? values[row] : 1) * cells) / n;
      }
    }
  }
  const grid = gridOf(columnsOf(design.parsed.offsets.map(({ expression }) => expression)));
  const { n, offset } = codeGrid({ ...design, terms: [] }, grid, { random: false });
  for (let row = 0; offset && row < n; row++) offsets[row % cells] += (offset[row] * cells) / n;
  return { rows, offsets };
}
