/** A condition's rows: those that stay, and what is drawn anew in each replicate. */
import { type Draw, withRandom } from "@ockham/core-wasm";
import { type Column, numberColumn, rowCountOf, takeRows } from "../../table/column.ts";
import { asClusters } from "../../table/levels.ts";
import { type Table, tableOf } from "../../table/table.ts";
import { FieldError, inField } from "../study/fault.ts";
import type { DesignSettings } from "../study/schema.ts";
import { layOut } from "./layout.ts";

type Covariate = DesignSettings["covariates"][string];

/** Condition c draws its outcomes from stream c and its rows from stream −2 − c. What is drawn once has stream −1. */
const ONCE = -1;
const [SIZES, LOSSES, FIRST_COVARIATE] = [0, 1, 2];

/** Plain data, for a worker. */
export interface Rows {
  /** Covariates that are drawn anew have stand-in values here. */
  columns: Column[];
  redrawn: [name: string, Covariate][];
  /** The probability that a replicate loses a row. */
  loss: number;
  /** The column that was added to hold the binomial trials. */
  trials?: string;
}

/** The rows of a design, from the columns of its data or else from its units. `sizes` are binomial trials. */
export function planRows(
  design: DesignSettings,
  given: Column[] | null,
  seed: number,
  sizes: number | Float64Array | null,
): Rows {
  const { units = {}, covariates, missing } = design;
  let columns = given ?? withRandom(seed, ONCE, SIZES, (draw) => layOut(units, design, draw));
  for (const [i, [name, covariate]] of Object.entries(covariates).entries()) {
    const path = ["design", "covariates", name];
    const table = tableOf(columns);
    if (table.has(name)) throw new FieldError(path, "The design has a column of this name already. Choose another.");
    const values = inField([...path, "per"], () =>
      withRandom(seed, ONCE, FIRST_COVARIATE + i, (draw) => drawCovariate(covariate, table, draw, covariate.redraw)),
    );
    columns = [...columns, numberColumn(name, values)];
  }
  let trials: string | undefined;
  if (sizes !== null) {
    trials = tableOf(columns).has("trials") ? "(trials)" : "trials";
    const values = typeof sizes === "number" ? new Float64Array(rowCountOf(columns[0])).fill(sizes) : sizes;
    columns = [...columns, numberColumn(trials, values)];
  }
  const { share, redraw } = typeof missing === "number" ? { share: missing, redraw: true } : missing;
  if (!redraw) columns = withRandom(seed, ONCE, LOSSES, (draw) => loseRows(columns, share, draw));
  const redrawn = Object.entries(covariates).filter(([, covariate]) => covariate.redraw);
  return { columns, redrawn, loss: redraw ? share : 0, trials };
}

export function isRedrawn({ redrawn, loss }: Rows): boolean {
  return redrawn.length > 0 || loss > 0;
}

/** The rows of one replicate. */
export function drawRows({ columns, redrawn, loss }: Rows, seed: number, condition: number, replicate: number): Table {
  return withRandom(seed, -2 - condition, replicate, (draw) => {
    const table = tableOf(columns);
    const drawn = new Map(redrawn.map(([name, covariate]) => [name, drawCovariate(covariate, table, draw)]));
    const renewed = columns.map((column) => ({ ...column, values: drawn.get(column.name) ?? column.values }));
    return tableOf(loseRows(renewed, loss, draw));
  });
}

/** A stand-in must let every model be identified, so a binary one has even odds and both of its values. */
function drawCovariate(covariate: Covariate, table: Table, draw: Draw, standIn = false): Float64Array {
  const units = covariate.per === undefined ? null : asClusters(table.column(covariate.per));
  const count = units?.count ?? table.rowCount;
  let values: Float64Array;
  if (covariate.distribution === "normal") {
    values = draw("normal", count);
    for (let i = 0; i < count; i++) values[i] = covariate.mean + covariate.sd * values[i];
  } else {
    values = draw("binomial", count, 1, standIn ? 0.5 : covariate.probability);
    if (standIn) values[0] = 1 - values[count - 1];
  }
  if (units === null) return values;
  const byRow = new Float64Array(table.rowCount);
  for (let row = 0; row < byRow.length; row++) byRow[row] = values[units.codes[row]] ?? Number.NaN;
  return byRow;
}

function loseRows(columns: Column[], share: number, draw: Draw): Column[] {
  if (share === 0) return columns;
  const chances = draw("uniform", rowCountOf(columns[0]));
  const kept = new Int32Array(chances.length);
  let count = 0;
  for (let row = 0; row < chances.length; row++) if (chances[row] >= share) kept[count++] = row;
  return columns.map((column) => takeRows(column, kept.subarray(0, count)));
}
