/** The quantiles of a new count or amount whose linear predictor is itself uncertain. */
import { distributionOf } from "../fit/distribution.ts";
import type { Model } from "../fit/model.ts";
import type { PredictedRows } from "../fit/predict.ts";
import { familyOf, linkOf } from "../formula/family.ts";
import { sumOf } from "../sums.ts";
import { addScaled } from "./matrix.ts";

/** The nodes reach this many SDs each way, with at most and at least these steps. */
const [REACH, LONGEST_STEP, SHORTEST_STEP] = [5, 1, 0.02];
/** On the link scale, the bracket reaches this far past the nodes, and is halved this often. */
const [BELOW, ABOVE, HALVINGS] = [40, 8, 28];

/** The trapezoid rule is exact to many digits once its step is below the outcome's own SD on the link scale. */
function nodesFor(model: Model, rows: PredictedRows, ses: Float64Array): number[] {
  const { dispersion } = model;
  const step = ses.reduce((least, se, row) => {
    const mean = linkOf(model).inverse(rows.eta[row] + 2 * se);
    const own = familyOf(model).latentVariance({ mean, dispersion: dispersion ?? 0, ofLink: 0 });
    return Math.max(SHORTEST_STEP, Math.min(least, (0.8 * Math.sqrt(own)) / se || least));
  }, LONGEST_STEP);
  const half = Math.ceil(REACH / step);
  return Array.from({ length: 2 * half + 1 }, (_, k) => (k - half) * step);
}

/** For each row, the least y with ∫ P(Y ≤ y | η + se·u) φ(u) du ≥ `share`. The family's parameters count as known. */
export function outcomeQuantiles(model: Model, rows: PredictedRows, ses: Float64Array, share: number): Float64Array {
  const distribution = distributionOf(model, rows);
  const nodes = nodesFor(model, rows, ses);
  const densities = nodes.map((u) => Math.exp((-u * u) / 2));
  const total = sumOf(densities);
  const moved = (u: number, more = 0): Float64Array => rows.eta.map((eta, row) => eta + u * ses[row] + more);
  const chances = (values: Float64Array): Float64Array =>
    nodes.reduce<Float64Array>(
      (sum, u, k) => addScaled(sum, densities[k] / total, distribution.cdfs(values, moved(u))),
      new Float64Array(rows.n),
    );
  const { inverse } = linkOf(model);
  const outcomeAt = familyOf(model).density ? inverse : (eta: number) => Math.floor(inverse(eta));
  const [low, high] = [moved(-REACH, -BELOW), moved(REACH, ABOVE)];
  const isOpen = (eta: number, row: number): boolean =>
    outcomeAt(high[row]) - outcomeAt(eta) > Number(!familyOf(model).density);
  for (let k = 0; k < HALVINGS && low.some(isOpen); k++) {
    const middle = low.map((eta, row) => (eta + high[row]) / 2);
    chances(middle.map(outcomeAt)).forEach((chance, row) => {
      (chance < share ? low : high)[row] = middle[row];
    });
  }
  const ofZero = chances(new Float64Array(rows.n));
  return high.map((eta, row) => (ofZero[row] >= share ? 0 : outcomeAt(eta)));
}
