/** Reads the names that `build` is given, and works out each predictor's level. */
import type { Clusters } from "@ockham/core-wasm";
import type { Variable } from "../formula/algebra.ts";
import type { Design } from "../formula/design.ts";
import { quoteName, spell } from "../formula/expression.ts";
import { isFunction } from "../formula/functions.ts";
import { parseExpression } from "../formula/parser.ts";
import { designFrame } from "../formula/rows.ts";
import { predictorOf } from "../formula/variables.ts";

/** An item as a formula spells it. `log(income)` is a call, and anything else, `time (s)` too, is a column's name. */
export function asVariable(item: string): string {
  const called = /^([\w.]+)\(.*\)$/s.exec(item);
  return called && isFunction(called[1]) ? spell(parseExpression(item)) : quoteName(item);
}

/** A spread within clusters below this share of a column's range is rounding error. */
const ROUNDING = 1e-10;

function varies(values: Float64Array | Int32Array, { codes, count }: Clusters): boolean {
  const first = new Float64Array(count).fill(Number.NaN);
  let [within, overall] = [0, 0];
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(first[codes[row]])) first[codes[row]] = values[row];
    within = Math.max(within, Math.abs(values[row] - first[codes[row]]));
    overall = Math.max(overall, Math.abs(values[row] - values[0]));
  }
  return within > ROUNDING * overall;
}

/** Whether a variable differs between the rows of any cluster of a design's first random term. */
export function variesWithin(variable: Variable, design: Design): boolean {
  const values = predictorOf(variable, designFrame(design));
  return varies("codes" in values ? values.codes : values.columns[0], design.random[0].group);
}
