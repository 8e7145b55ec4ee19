/** A model with correlated or unequal residuals, rewritten as an ordinary weighted one. */
import { type BlockMatrix, type Clusters, withLinearModel, withResiduals } from "@ockham/core-wasm";
import { isConstantWithin } from "../formula/clusters.ts";
import { fullColumns } from "../formula/columns.ts";
import type { Design } from "../formula/design.ts";
import type { Model } from "./model.ts";
import { logSds, relativeSds, residualParametersOf } from "./residual.ts";

/**
 * The design in which each row has lost its prediction from the earlier rows of its block, and is weighted by the
 * precision of what is left. That change has the Jacobian 1, so every density stays as it is. `design` may have other
 * rows than the model's, from `withOnlyRows`.
 */
export function independentDesign(model: Model, design = model.design): Design {
  const { n, residual, weights } = design;
  if (!residual || !model.design.residual) return design;
  const parameters = residualParametersOf(model);
  // The SDs are relative to their mean over the rows, which differs between sets of rows.
  const shift = logSds(residual, parameters).intercept - logSds(model.design.residual, parameters).intercept;
  const reweighted = (sds: Float64Array): Design => ({
    ...design,
    weights: sds.map((sd, row) => ((weights?.[row] ?? 1) * Math.exp(2 * shift)) / (sd * sd)),
    residual: null,
    sigma: null,
  });
  const { block } = residual;
  if (!block) return reweighted(relativeSds(design, parameters));
  return withResiduals({ n, residual }, parameters, (known) => {
    const sds = known.innovationSds();
    const roots = weights?.map(Math.sqrt) ?? new Float64Array(n).fill(1);
    const innovations = (values: Float64Array | null) =>
      known
        .whiten(values ? values.map((value, row) => value * roots[row]) : roots)
        .map((value, row) => (value * sds[row]) / roots[row]);
    return {
      ...reweighted(sds),
      outcome: innovations(design.outcome),
      offset: design.offset && innovations(design.offset),
      fixed: transformed(design.fixed, block, innovations),
      random: design.random.map((term) => ({ ...term, columns: term.columns.map(innovations) })),
    };
  });
}

/** The same fit on `independentDesign`: its deviance, coefficients, variances and modes are the model's own. */
export function independentForm(model: Model): Model {
  if (!model.design.residual) return model;
  const parameters = residualParametersOf(model);
  const design = independentDesign(model);
  const relativeCovariances = model.relativeCovariances.slice(0, model.relativeCovariances.length - parameters.length);
  // The terms' whitened columns are new ones, and so are the covariances that go with them.
  const whitenedCovariances = withLinearModel(design, false, (handle) => {
    handle.evaluate(relativeCovariances, false);
    return handle.covariances(true);
  });
  return { ...model, design, residual: null, relativeCovariances, whitenedCovariances };
}

/** A coded block keeps its codes if they are constant within each block of rows. */
function transformed(
  matrix: BlockMatrix,
  block: Clusters,
  change: (values: Float64Array | null) => Float64Array,
): BlockMatrix {
  const blocks = matrix.blocks.flatMap(({ values, column }) => {
    if (typeof column === "number" || isConstantWithin(column, block)) return [{ values: change(values), column }];
    const full = fullColumns({ names: matrix.names, blocks: [{ values, column }] }, column.length);
    const used = [...new Set(column)].filter((code) => code >= 0);
    return used.map((code) => ({ values: change(full[code]), column: code }));
  });
  return { names: matrix.names, blocks };
}
