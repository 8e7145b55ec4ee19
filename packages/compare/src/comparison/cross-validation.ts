/** Cross-validation: how well the ML fit to all the other clusters predicts each top-level cluster, or each row. */

import { leverages } from "@ockham/core-wasm";
import { devianceOn, likeliestSigma } from "../fit/contributions.ts";
import { hasRepeatedRows } from "../fit/criteria.ts";
import { linearPredictor } from "../fit/linear-predictor.ts";
import type { Model } from "../fit/model.ts";
import { rowsAsUnits } from "../formula/clusters.ts";
import type { Design, Grouping } from "../formula/design.ts";
import { isLinear } from "../formula/family.ts";
import { hasVarianceParameters } from "../formula/residual.ts";
import { withOnlyRows } from "../formula/rows.ts";
import { fitIfPossible, refit } from "../inference/refit.ts";
import { tooLarge } from "../table/limits.ts";

/** Over all the fits of one model. */
const MOST_ROWS_READ = 2e9;

const isPlainRegression = (design: Design) => isLinear(design) && !hasVarianceParameters(design);

export function requireCrossValidation(design: Design, units: Grouping | null): void {
  if ((units || !isPlainRegression(design)) && design.n * (units?.count ?? design.n) > MOST_ROWS_READ) {
    const cure = `It fits the model once for each ${units ? `cluster of ${units.name}` : "row"}; with so many, AIC comes to much the same.`;
    throw tooLarge("Cross-validation's fits together", MOST_ROWS_READ, "row", cure);
  }
}

/**
 * −2 Σ log p(unit | the others), each at the estimates from the others: the deviance of all the rows at those estimates,
 * less the others' own. Null where the model cannot be fitted without some unit.
 */
export function crossValidation(model: Model, group: Grouping | null): number | null {
  const { design } = model;
  if (!group && isPlainRegression(design)) return regressionByRows(model);
  const { codes, count } = group ?? rowsAsUnits(design.n);
  const repeats = !group && hasRepeatedRows(design) ? design.weights : null;
  const all = rowsAsUnits(design.n).codes;
  let total = 0;
  for (let unit = 0; unit < count; unit++) {
    // Of a repeated row, one repeat is left out, and stands for them all.
    const times = Math.max(1, repeats?.[unit] ?? 1);
    const others =
      repeats && times > 1
        ? { ...design, weights: repeats.with(unit, times - 1) }
        : withOnlyRows(
            design,
            all.filter((row) => codes[row] !== unit),
          );
    const fit = fitIfPossible(() => refit(model, others, false));
    if (!fit || fit.columns.length < model.columns.length) return null;
    if ((fit.separation?.directions.length ?? 0) > (model.separation?.directions.length ?? 0)) return null;
    total += times * (devianceOn(fit, design) - fit.deviance);
  }
  return Number.isFinite(total) ? total : null;
}

/** Without row i, its residual is eᵢ/(1 − hᵢ), and the residual sum of squares falls by wᵢeᵢ²/(1 − hᵢ). */
function regressionByRows(model: Model): number | null {
  const { n, outcome, weights, fixed } = model.design;
  const [fitted, hats] = [linearPredictor(model, []), leverages(fixed, n, weights)];
  const variance = likeliestSigma(model) ** 2;
  // The deviance has the constants, and n(1 + log σ²) for the part that is replaced.
  let total = model.deviance - n * (1 + Math.log(variance));
  for (let row = 0; row < n; row++) {
    const free = 1 - hats[row];
    const fall = ((weights ? weights[row] : 1) * (outcome[row] - fitted[row]) ** 2) / free;
    const without = (n * variance - fall) / (n - 1);
    if (!(free > 1e-10 && without > 1e-12 * variance)) return null;
    total += Math.log(without) + fall / free / without;
  }
  return total;
}
