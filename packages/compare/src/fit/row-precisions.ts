/** Each row's residual precision relative to σ²: its weight, over the square of its SD from any sigma part. */
import { addColumns } from "@ockham/core-wasm";
import { unknownLevel } from "../formula/arithmetic.ts";
import { Frame } from "../formula/frame.ts";
import type { CodedRows } from "../formula/new-rows.ts";
import { cellsOf } from "../formula/variables.ts";
import { asClusters } from "../table/levels.ts";
import type { Table } from "../table/table.ts";
import type { Model } from "./model.ts";
import { relativeSds, residualParametersOf } from "./residual.ts";

export const hasUnequalSds = ({ residual }: Model): boolean => (residual?.logSd.length ?? 0) > 1;

const precisionsOf = (sds: Float64Array, weights: Float64Array | null) =>
  sds.map((sd, row) => (weights?.[row] ?? 1) / (sd * sd));

/** For the model's own rows. Null where all are 1. */
export function ownPrecisions(model: Model): Float64Array | null {
  const { design } = model;
  return hasUnequalSds(model)
    ? precisionsOf(relativeSds(design, residualParametersOf(model)), design.weights)
    : design.weights;
}

/** For other rows, which were coded with their sigma part. */
export function otherPrecisions(
  model: Model,
  table: Table,
  rows: CodedRows,
  weights: Float64Array | null,
): Float64Array {
  const { residual, parsed } = model.design;
  const coefficients = new Map(model.residual?.logSd.map(({ name, estimate }) => [name, estimate]));
  const take = (name: string) => {
    const estimate = coefficients.get(name) ?? 0;
    coefficients.delete(name);
    return estimate;
  };
  const logs = new Float64Array(rows.n).fill(take("(Intercept)") - Math.log(model.sigma ?? 1));
  if (residual?.structure === "us" && residual.times && parsed.residual?.time) {
    const { name, labels } = residual.times;
    const known = new Map([...labels].map((label) => [String(label), take(`${name}[${label}]`)]));
    const own = asClusters(cellsOf(parsed.residual.time.expression, new Frame(table, rows.rows)));
    const byCode = own.labels().map((label) => {
      const log = known.get(Array.isArray(labels) ? label : String(Number(label)));
      if (log === undefined) throw unknownLevel(name, label, [...known.keys()]);
      return log;
    });
    addColumns(logs, [{ values: null, column: own.codes }], byCode);
  }
  if (rows.sigma) addColumns(logs, rows.sigma.blocks, rows.sigma.names.map(take));
  return precisionsOf(logs.map(Math.exp), weights);
}
