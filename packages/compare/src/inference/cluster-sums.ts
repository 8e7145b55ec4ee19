/** The independent clusters of a Gaussian model, and each one's share of the normal equations. */

import { matrixProduct, OckhamError } from "@ockham/core-wasm";
import { termEffects } from "../fit/effects.ts";
import { independentForm } from "../fit/independent-form.ts";
import { linearPredictor } from "../fit/linear-predictor.ts";
import type { Model } from "../fit/model.ts";
import { toVariable } from "../formula/algebra.ts";
import { liesWithin, rowsByCluster } from "../formula/clusters.ts";
import { combineColumns, withOnlyColumns } from "../formula/columns.ts";
import type { Grouping } from "../formula/design.ts";
import { groupingOf, groupingsOf } from "../formula/grouping.ts";
import { designFrame } from "../formula/rows.ts";
import { invalidOption } from "../options.ts";
import { gathered } from "../table/arrays.ts";
import { withLikelihood } from "./likelihood.ts";
import { rowsOf, stack, transpose } from "./matrix.ts";

/** All are in the kernel's well-conditioned basis, whose coefficients γ give β = Tγ. */
export interface ClusterSums {
  transform: Float64Array;
  coefficients: Float64Array;
  /** (XᵀV⁻¹X)⁻¹. */
  inverse: Float64Array;
  /** XᵀV⁻¹X and XᵀV⁻¹e of each cluster, over the columns that are not zero throughout it. */
  clusters: { columns: number[]; information: Float64Array; score: Float64Array }[];
}

function namedClusters({ design }: Model, name: string): Grouping {
  const variable = toVariable({ kind: "name", name, at: 0 });
  return groupingOf({ label: name, variables: [variable] }, designFrame(design));
}

/** The clusters that the model was fitted with, or else its outermost grouping. Every grouping must lie within them. */
export function independentClusters(model: Model): Grouping {
  const groupings = groupingsOf(model.design);
  const clusters = model.cluster
    ? namedClusters(model, model.cluster)
    : groupings.toSorted((a, b) => a.count - b.count)[0];
  if (!clusters)
    throw invalidOption("cluster", "must name the column of the clusters, since the model has no grouping.");
  const crossing = groupings.find((group) => !liesWithin(group, clusters));
  if (crossing) {
    const found = `Cluster-robust standard errors need independent clusters, but the model links those of ${clusters.name} through ${crossing.name}`;
    const cure = "Name a column that holds every grouping with --cluster, or use --df kenward-roger.";
    throw new OckhamError("invalid-option", `${found}. ${cure}`);
  }
  if (clusters.count < 2) throw invalidOption("cluster", `needs two or more clusters, and ${clusters.name} has one.`);
  return clusters;
}

/** V⁻¹u = W(u − Zb), where b holds the modes that the outcome u would have under no fixed effects. */
function precisionTimes(model: Model, u: Float64Array): Float64Array {
  const design = { ...withOnlyColumns(model.design, []), outcome: u, offset: null };
  const bare = { ...model, design, columns: [], coefficients: [] };
  return linearPredictor(bare, termEffects(bare)).map(
    (fitted, row) => (u[row] - fitted) * (design.weights?.[row] ?? 1),
  );
}

export function clusterSums(fitted: Model, grouping: Grouping): ClusterSums {
  const model = independentForm(fitted);
  const { design, columns: kept } = model;
  const p = kept.length;
  const { basis, coefficients, inverse } = withLikelihood(model, ({ handle }) => ({
    basis: handle.basisTransform(),
    coefficients: handle.coefficients(true),
    inverse: handle.unscaledCovariance(true),
  }));
  const { order, starts } = rowsByCluster(grouping);
  const residuals = linearPredictor(model, []).map((mean, row) => design.outcome[row] - mean);
  const sorted = gathered(residuals, order);
  const pairs = rowsOf(basis, p).map((weights) => {
    const all = new Float64Array(design.fixed.names.length);
    for (const [j, column] of kept.entries()) all[column] = weights[j];
    const u = combineColumns(design, all);
    return { plain: gathered(u, order), weighted: gathered(precisionTimes(model, u), order) };
  });
  const clusters = Array.from({ length: grouping.count }, (_, cluster) => {
    const own = (values: Float64Array): Float64Array => values.subarray(starts[cluster], starts[cluster + 1]);
    const size = starts[cluster + 1] - starts[cluster];
    const columns = pairs.flatMap(({ plain }, j) => (own(plain).some((value) => value !== 0) ? j : []));
    if (columns.length === 0) return { columns, information: new Float64Array(), score: new Float64Array() };
    const weighted = stack(columns.map((j) => own(pairs[j].weighted)));
    const plain = transpose(stack(columns.map((j) => own(pairs[j].plain))), size);
    return {
      columns,
      information: matrixProduct(weighted, plain, size),
      score: matrixProduct(weighted, own(sorted), size),
    };
  });
  return { transform: transpose(basis, p), coefficients, inverse, clusters };
}
