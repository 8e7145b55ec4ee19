/** Xβ + Zb + offset, for a model's own rows or for new ones. */

import { addColumns, type TermEffects } from "@ockham/core-wasm";
import { combineColumns } from "../formula/columns.ts";
import type { CodedRows } from "../formula/new-rows.ts";
import type { Model } from "./model.ts";

/** A coefficient for every fixed column, with 0 for an aliased one. */
export function allCoefficients({ design, columns, coefficients }: Model): Float64Array {
  const all = new Float64Array(design.fixed.names.length);
  for (const [j, column] of columns.entries()) all[column] = coefficients[j].estimate;
  return all;
}

/** Leave `effects` empty for the fixed part and the offset alone. A row of a new cluster gets no effect. */
export function linearPredictor(model: Model, effects: TermEffects[], rows = ownRows(model)): Float64Array {
  const eta = addColumns(rows.offset?.slice() ?? new Float64Array(rows.n), rows.fixed.blocks, allCoefficients(model));
  effects.forEach(({ modes }, term) => {
    const { count } = model.design.random[term].group;
    const { codes, columns } = rows.random[term];
    for (const [j, values] of columns.entries())
      addColumns(eta, [{ values, column: codes }], modes.subarray(j * count, (j + 1) * count));
  });
  return eta;
}

function ownRows({ design }: Model): CodedRows {
  const { n, rows, fixed, offset, random, zero, sigma } = design;
  return {
    n,
    rows,
    fixed,
    offset,
    zero: zero?.matrix ?? null,
    sigma: sigma?.matrix ?? null,
    random: random.map(({ group, columns }) => ({ codes: group.codes, columns })),
  };
}

/** Xβ, without the offset. */
export function fixedPart(model: Model): Float64Array {
  return combineColumns(model.design, allCoefficients(model));
}
