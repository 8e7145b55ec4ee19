/** One model from data and a formula. */

import { buildDesigns } from "../formula/build-designs.ts";
import { type FamilyChoice, isLinear } from "../formula/family.ts";
import { hasVarianceParameters } from "../formula/residual.ts";
import { seriesColumns } from "../formula/series.ts";
import { checkOptions, is, type OptionRules } from "../options.ts";
import { type Data, toTable } from "../table/table.ts";
import { fitDesign } from "./fit-design.ts";
import type { Model } from "./model.ts";

/** How `fit` estimates a model. */
export interface FitOptions {
  /** The outcome's distribution, as in "poisson", or with a link, as in "ordinal:probit". The default is "gaussian". */
  family?: FamilyChoice;
  /** Whether to use REML in place of ML. The default is REML for a Gaussian model with a random, residual or sigma part, and ML for every other. */
  reml?: boolean;
  /** The column of precision weights, trials or repeats, according to the family. A row of weight zero is absent. */
  weights?: string;
  /**
   * The nodes of adaptive Gauss-Hermite quadrature, for each random effect of a generalised model. 1 is the Laplace
   * approximation. By default they are chosen from the data.
   */
  quadrature?: number;
}

/** For a model whose tests are to be cluster-robust. */
export interface ClusterOption {
  /** The column of independent clusters. With it, `summarize`, `terms` and `means` default to `df: "cr2"`. */
  cluster?: string;
}

/** For a model that is to be checked. */
export interface SeriesOption {
  /** The times and the series, as in "visit | id", along which `check` tests for serial correlation. Default: it looks for them. */
  series?: string;
}

export const fitOptionRules: OptionRules<FitOptions> = {
  family: is.text,
  reml: is.flag,
  weights: is.column,
  quadrature: is.number,
};

const allRules = { ...fitOptionRules, cluster: is.column, series: is.text };

/**
 * Fits a formula such as `y ~ x + (1 + x | g)` to the rows that are complete for it. The call is synchronous and
 * leaves nothing to free. The model refers to the data's arrays, so do not change them while you use it.
 */
export function fit(data: Data, formula: string, options: FitOptions & ClusterOption & SeriesOption = {}): Model {
  checkOptions(options, allRules);
  const table = toTable(data);
  const cluster = options.cluster === undefined ? [] : [table.column(options.cluster).name];
  const alsoColumns = [...cluster, ...(options.series === undefined ? [] : seriesColumns(options.series))];
  const [design] = buildDesigns(table, [formula], { family: options.family, weights: options.weights, alsoColumns });
  const reml = options.reml ?? (isLinear(design) && hasVarianceParameters(design));
  const model = fitDesign(design, { reml, quadrature: options.quadrature });
  if (cluster.length > 0) [model.cluster] = cluster;
  if (options.series !== undefined) model.series = options.series;
  return model;
}
