/** Fits of a model's near neighbours, and the likelihood-ratio test against one. */
import { OckhamError } from "@ockham/core-wasm";
import { eliminate } from "../fit/estimability.ts";
import { fitDesign } from "../fit/fit-design.ts";
import type { Model } from "../fit/model.ts";
import { combineColumns, withColumns, withOnlyColumns } from "../formula/columns.ts";
import type { Design } from "../formula/design.ts";
import { likelihoodRatio } from "./likelihood-ratio.ts";

/** The cells of the full columns that a constraint may need: 800 MB. */
const MOST_CELLS = 1e8;

/** Fits a design with the model's random terms, by its estimator and from its covariances, for all but standard errors. */
export function refit({ reml, quadrature, relativeCovariances }: Model, design: Design, screen = true): Model {
  return fitDesign(design, { reml, quadrature, start: relativeCovariances, screen, exactErrors: false });
}

/** Null where the neighbour is one that cannot be fitted, such as a design that has lost its only variation. */
export function fitIfPossible(fit: () => Model): Model | null {
  try {
    const model = fit();
    return model.converged ? model : null;
  } catch (error) {
    if (error instanceof OckhamError && error.code !== "too-large") return null;
    throw error;
  }
}

/**
 * The model's design under the hypothesis that some independent, estimable combinations are zero. Each row is solved
 * for one column, which goes; another column that the rows mention takes its share of those. An ordinal
 * model keeps the intercept for which its thresholds stand.
 */
export function constrainedDesign(
  { design, columns }: Pick<Model, "design" | "columns">,
  hypothesis: Float64Array[],
): Design {
  const rows = hypothesis.map((row) => row.slice());
  const pivots = rows.map((row) => {
    const pivot = columns.reduce((best, column) => (Math.abs(row[column]) > Math.abs(row[best]) ? column : best));
    for (const other of rows) if (other !== row) eliminate(other, other[pivot] / row[pivot], row);
    return pivot;
  });
  const mentioned = new Set(columns.filter((column) => rows.some((row) => row[column] !== 0)));
  const mixed = [...mentioned].filter((column) => !pivots.includes(column));
  if (mixed.length * design.n > MOST_CELLS) {
    throw new OckhamError(
      "too-large",
      `A likelihood-ratio test of a term in this interaction needs ${mixed.length} full columns of ${design.n} rows. Test it in the model without the interaction.`,
    );
  }
  const added = mixed.map((column) => {
    const weights = new Float64Array(design.fixed.names.length).with(column, 1);
    for (const [i, pivot] of pivots.entries()) weights[pivot] = -rows[i][column] / rows[i][pivot];
    return combineColumns(design, weights);
  });
  const kept = columns.filter((column) => !mentioned.has(column));
  return withColumns(withOnlyColumns(design, design.categories ? [0, ...kept] : kept), added);
}

/** The likelihood-ratio test of some fixed effects. */
export function testNested(smaller: Model, larger: Model): { statistic: number; df1: number; p: number } {
  const { chisq, df, p } = likelihoodRatio(
    smaller.deviance - larger.deviance,
    larger.parameters - smaller.parameters,
    0,
  );
  return { statistic: chisq, df1: df, p: p ?? 1 };
}
