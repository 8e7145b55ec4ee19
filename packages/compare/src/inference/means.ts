/** Estimated marginal means and simple slopes, with all their pairs. */

import { OckhamError } from "@ockham/core-wasm";
import { drift, type NullVector, nullSpace, overCoefficients } from "../fit/estimability.ts";
import { inverseLink } from "../fit/linear-predictor.ts";
import type { Model } from "../fit/model.ts";
import { checkOptions, is } from "../options.ts";
import { type Adjustment, adjustments, testPairs } from "./adjustment.ts";
import {
  type Combinations,
  combinationsOf,
  type DfMethod,
  type DfOption,
  readable,
  requireConverged,
} from "./fixed-effects.ts";
import { checkedChoice, checkedLevel, headingOf, type LevelOption, type ModelHeading } from "./heading.ts";
import { addScaled, stack } from "./matrix.ts";
import { type GridOptions, type MeansGrid, meansGrid } from "./means-grid.ts";
import { cellCount, type GridAxis, placesOf } from "./reference-grid.ts";
import { single } from "./sampling.ts";
import { type Ranged, transformed, UNTESTED, type WaldTest, waldTester } from "./wald.ts";

/** The options of `means`. */
export interface MeansOptions extends GridOptions, DfOption, LevelOption {
  /** Default: "tukey". */
  adjust?: Adjustment;
}

/** A marginal mean or a simple slope, on the link scale. One that is not estimable is null throughout. */
export interface MarginalMean extends WaldTest {
  level: string;
  /** The level of `by`, if there is one. */
  by: string | null;
  /** A generalised model's mean as a probability or an expected count. */
  response?: (Ranged & { se: number }) | null;
}

/** The first mean less the second, with its p-value and interval adjusted within its level of `by`. */
export interface Contrast extends WaldTest {
  first: string;
  second: string;
  by: string | null;
  /** A generalised model's odds ratio or rate ratio. */
  ratio?: Ranged | null;
}

/** What `means` returns. */
export interface Means extends ModelHeading {
  of: string[];
  by: string[];
  trend: string | null;
  /** The columns that were averaged over, and those that were held at one value. */
  averaged: string[];
  held: { name: string; value: string }[];
  adjust: Adjustment;
  level: number;
  dfMethod: DfMethod | null;
  means: MarginalMean[];
  contrasts: Contrast[];
}

/** A combination's label, such as `high` or `A, high`. */
function labelOf(axes: GridAxis[], cell: number): string {
  return placesOf(axes, cell)
    .map((place, k) => axes[k].labels[place])
    .join(", ");
}

/** The mean through the inverse link, with its SE by the delta method. */
function onResponseScale(family: Model["family"], mean: WaldTest): MarginalMean["response"] {
  const logistic = family === "binomial";
  const range = transformed(mean, inverseLink[family]);
  return range && { ...range, se: (mean.se as number) * range.estimate * (logistic ? 1 - range.estimate : 1) };
}

/** The directions in which the data leave the coefficients free. Under separation they run to infinity along some. */
function freeDirections(model: Model): NullVector[] {
  const separated = (model.separation?.directions ?? []).map((direction) =>
    model.columns.map((column, j) => ({ column, weight: direction[j] })),
  );
  return [...nullSpace(model), ...separated];
}

/** What all the levels of `by` share. */
interface Setting {
  model: Model;
  grid: MeansGrid;
  combinations: Combinations;
  free: NullVector[];
  adjust: Adjustment;
  level: number;
}

/** The means within one level of `by`, and their pairs. */
function compareWithin(setting: Setting, group: number): { means: MarginalMean[]; contrasts: Contrast[] } {
  const { model, grid, combinations, free, adjust, level } = setting;
  const size = cellCount(grid.of);
  const rows = grid.rows.slice(group * size, (group + 1) * size);
  const sampling = combinations(stack(rows.map((row) => overCoefficients(model, row))));
  addScaled(sampling.estimate, 1, grid.offsets.subarray(group * size));
  const labels = rows.map((_, i) => (grid.of.length > 0 ? labelOf(grid.of, i) : "overall"));
  const by = grid.by.length > 0 ? labelOf(grid.by, group) : null;
  const backTransformed = model.family !== "gaussian" && grid.trend === null;
  const estimate = (i: number, j?: number) => {
    if (free.some((vector) => drift(rows[i], vector, j === undefined ? undefined : rows[j]) !== 0)) return null;
    const value = single(sampling, i, j);
    return value.se > 0 ? value : null;
  };
  const tester = waldTester(level);
  const means = labels.map((label, i): MarginalMean => {
    const value = estimate(i);
    const test = value ? tester(value) : UNTESTED;
    return { level: label, by, ...test, ...(backTransformed && { response: onResponseScale(model.family, test) }) };
  });
  const pairs = labels.flatMap((first, i) =>
    labels.slice(i + 1).map((second, k) => ({ first, second, value: estimate(i, i + 1 + k) })),
  );
  const tests = testPairs(
    pairs.flatMap(({ value }) => value ?? []),
    adjust,
    level,
  );
  let tested = 0;
  const contrasts = pairs.map(({ first, second, value }): Contrast => {
    const test = value ? tests[tested++] : UNTESTED;
    return { first, second, by, ...test, ...(backTransformed && { ratio: transformed(test, Math.exp) }) };
  });
  return { means, contrasts };
}

/** Marginal means, which weight factor levels equally and hold covariates at their means; or with `trend`, slopes. */
export function means(fitted: Model, options: MeansOptions = {}): Means {
  const columns = is.oneOrMore(is.column);
  checkOptions(options, {
    of: columns,
    by: columns,
    trend: is.column,
    at: is.mapping,
    adjust: is.text,
    df: is.text,
    level: is.probability,
  });
  const level = checkedLevel(options);
  const adjust = checkedChoice("adjust", options.adjust ?? "tukey", adjustments);
  const grid = meansGrid(fitted.design, options);
  const { model, dfMethod } = readable(fitted, options);
  requireConverged(model);
  if (model.coefficients.length === 0)
    throw new OckhamError("not-estimable", "The model has no fixed effects, and so no means.");
  const setting = {
    model,
    grid,
    combinations: combinationsOf(model, dfMethod),
    free: freeDirections(model),
    adjust,
    level,
  };
  const groups = Array.from({ length: cellCount(grid.by) }, (_, group) => compareWithin(setting, group));
  const [all, contrasts] = [groups.flatMap((own) => own.means), groups.flatMap((own) => own.contrasts)];

  const { notes, ...heading } = headingOf(model);
  notes.push(...grid.notes);
  if ([all, contrasts].some((tests) => tests.some(({ estimate }) => estimate === null))) {
    const cause = model.separation ? "a separated coefficient, an empty cell" : "an empty cell";
    const cure = "Use --by or --at to keep to the levels that have data.";
    notes.push({
      code: "not-estimable",
      message: `What is left blank rests on ${cause} or an aliased column, or is fixed by the model. ${cure}`,
    });
  }
  const names = (axes: GridAxis[]): string[] => axes.map(({ name }) => name);
  return {
    ...heading,
    of: names(grid.of),
    by: names(grid.by),
    trend: grid.trend,
    averaged: names(grid.others.filter(({ labels }) => labels.length > 1)),
    held: grid.others.flatMap(({ name, labels }) => (labels.length === 1 ? { name, value: labels[0] } : [])),
    ...{ adjust, level, dfMethod, means: all, contrasts, notes },
  };
}
