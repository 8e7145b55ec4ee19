/** A mixed model's clusters: whether their effects look normal, and how far leaving one out moves the fixed effects. */

import { solvePositive } from "@ockham/core-wasm";
import { independentDesign } from "../../fit/independent-form.ts";
import type { Model } from "../../fit/model.ts";
import { rowsByCluster } from "../../formula/clusters.ts";
import { placesAmong } from "../../formula/columns.ts";
import type { Grouping } from "../../formula/design.ts";
import { clusterLabels, groupingsOf } from "../../formula/grouping.ts";
import { withOnlyRows } from "../../formula/rows.ts";
import { dot } from "../../sums.ts";
import { AFFORDABLE_WORK } from "../likelihood.ts";
import { fitIfPossible, refit } from "../refit.ts";
import { refitWork } from "../refit-work.ts";
import type { Normality } from "./normality.ts";
import type { RowValues } from "./residuals.ts";
import { largestIndices } from "./scatter.ts";

/** The normality of one random effect's standardised conditional modes. */
export interface EffectNormality extends Normality {
  group: string;
  name: string;
}

/** What leaving one cluster out does. The values are null where the model cannot be estimated without it. */
export interface InfluentialCluster {
  label: string;
  rows: number;
  cook: number | null;
  /** The coefficient that the cluster moves most, and by how many standard errors. */
  coefficient: string | null;
  shift: number | null;
}

/** The clusters of one grouping that were left out in turn, the most influential first. */
export interface ClusterInfluence {
  group: string;
  clusters: number;
  refitted: InfluentialCluster[];
}

/** A mode whose SD is below this share of its effect's says nothing about the effect's distribution. */
const UNINFORMED = 1e-3;

/** A mode has the variance Σ − Var(b | y), which is smaller for a smaller cluster, and is divided by its root. */
export function standardisedModes(
  { random, design, sigma }: Model,
  { effects }: RowValues,
): { group: string; name: string; modes: Float64Array }[] {
  return random.flatMap(({ group, names, sd }, t) =>
    names.map((name, j) => {
      const { count } = design.random[t].group;
      const standardised = effects[t].modes.subarray(j * count, (j + 1) * count).map((mode, cluster) => {
        const spread = Math.sqrt(sd[j] ** 2 - (sigma ?? 1) ** 2 * effects[t].variances[j * count + cluster]);
        return spread > UNINFORMED * sd[j] ? mode / spread : Number.NaN;
      });
      return { group, name, modes: standardised.filter((value) => !Number.isNaN(value)) };
    }),
  );
}

const MOST_REFITS = 100;

/** How many clusters of each grouping can be left out in turn without a wait. */
function refitsAllowed(model: Model, groupings: number): number {
  return Math.max(1, Math.min(MOST_REFITS, Math.floor(AFFORDABLE_WORK / groupings / refitWork(model))));
}

/** Each cluster's influence to first order, sᵀCs for its score s = Σ xᵢwᵢeᵢ. It serves only to rank them. */
function firstOrderInfluence(
  { design, columns, covariance }: Model,
  group: Grouping,
  { pearson, weights: weightsOf }: RowValues,
): Float64Array {
  const weights = weightsOf();
  const places = placesAmong(design.fixed, columns);
  const { order, starts } = rowsByCluster(group);
  const score = new Float64Array(columns.length);
  const lastSeen = new Int32Array(columns.length).fill(-1);
  return new Float64Array(group.count).map((_, cluster) => {
    const touched: number[] = [];
    for (let at = starts[cluster]; at < starts[cluster + 1]; at++) {
      const row = order[at];
      const residual = pearson[row] * (weights ? Math.sqrt(weights[row]) : 1);
      for (const { values, column } of design.fixed.blocks) {
        const given = typeof column === "number" ? column : column[row];
        const place = given < 0 ? -1 : places[given];
        if (place < 0) continue;
        if (lastSeen[place] !== cluster) {
          lastSeen[place] = cluster;
          score[place] = 0;
          touched.push(place);
        }
        score[place] += residual * (values ? values[row] : 1);
      }
    }
    let sum = 0;
    for (const a of touched) for (const b of touched) sum += score[a] * score[b] * covariance[a * columns.length + b];
    return sum;
  });
}

/** Cook's distance ΔβᵀC⁻¹Δβ/p, from a refit without the cluster in which the variances are estimated afresh too. */
function leaveOut(model: Model, { codes }: Grouping, cluster: number): Omit<InfluentialCluster, "label"> {
  const others = new Int32Array(model.n);
  let count = 0;
  for (let row = 0; row < model.n; row++) if (codes[row] !== cluster) others[count++] = row;
  const without = fitIfPossible(() => refit(model, withOnlyRows(model.design, others.subarray(0, count)), false));
  const rows = model.n - count;
  if (String(without?.columns) !== String(model.columns)) return { rows, cook: null, coefficient: null, shift: null };
  const change = Float64Array.from(
    model.coefficients,
    ({ estimate }, j) => estimate - (without as Model).coefficients[j].estimate,
  );
  const shifts = change.map((difference, j) => difference / model.coefficients[j].se);
  const [most] = largestIndices(shifts, 1);
  const solved = solvePositive(model.covariance, change);
  return {
    rows,
    cook: solved && dot(change, solved) / change.length,
    coefficient: model.coefficients[most].name,
    shift: shifts[most],
  };
}

/** A grouping with a row a cluster is covered by the check of the rows, and one of two clusters has none to spare. */
export function checkClusters(model: Model, values: RowValues): ClusterInfluence[] {
  if (model.columns.length === 0 || model.separation) return [];
  const byName = new Map(groupingsOf(model.design).map((group) => [group.name, group]));
  const groupings = [...byName.values()].filter(({ count }) => count > 2 && count < model.n);
  return groupings.map((group) => {
    const labels = clusterLabels(group);
    const candidates = largestIndices(
      firstOrderInfluence({ ...model, design: independentDesign(model) }, group, values),
      refitsAllowed(model, groupings.length),
    );
    const refitted = candidates.map((cluster) => ({ label: labels[cluster], ...leaveOut(model, group, cluster) }));
    return {
      group: group.name,
      clusters: group.count,
      refitted: refitted.sort((a, b) => (b.cook ?? -1) - (a.cook ?? -1)),
    };
  });
}
