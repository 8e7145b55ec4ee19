/** Turns a formula's variable into a factor or into columns of numbers. */

import { OckhamError } from "@ockham/core-wasm";
import { type Column, numberColumn, requireRealLabels, takeRows } from "../table/column.ts";
import { asClusters, asFactor, type Factor } from "../table/levels.ts";
import { requireOrderedFactor } from "../table/order.ts";
import { quoted } from "../wording.ts";
import type { Variable } from "./algebra.ts";
import { finiteNumbers, numbersOf, requireFinite, unknownLevel } from "./arithmetic.ts";
import { columnsOf, type Expression, isCondition, unwrapped } from "./expression.ts";
import type { Frame } from "./frame.ts";
import { makesFactor } from "./functions.ts";
import { naturalSpline } from "./spline.ts";
import { polynomial } from "./transforms.ts";

export type CodedFactor = Factor & Pick<Column, "contrasts">;

/** A covariate has one column, and poly() and ns() have one for each degree of freedom. */
export interface Covariate {
  columns: Float64Array[];
}

/** Whether a variable is coded by levels: a column of labels, a factor() or a comparison. */
export function isFactor({ expression, text }: Variable, frame: Frame): boolean {
  if (frame.fitted) return frame.learned.levels.has(text);
  const node = unwrapped(expression);
  return node.kind === "name"
    ? frame.table.column(node.name).kind === "factor"
    : makesFactor(node) || isCondition(node);
}

/** An expression's cells on the frame's rows, to be read as labels. */
export function cellsOf(expression: Expression, frame: Frame): Column {
  const node = unwrapped(expression);
  if (makesFactor(node)) {
    const cells = cellsOf(node.inputs[0], frame);
    return { ...cells, reference: node.settings.ref ?? cells.reference };
  }
  if (node.kind === "name") {
    const column = frame.table.column(node.name);
    const cells = frame.rows === null ? column : takeRows(column, frame.rows);
    requireRealLabels(cells, frame);
    return cells;
  }
  const values = finiteNumbers(node, frame, "predictor");
  const [contrasts] = columnsOf([node]).map((name) => frame.table.column(name).contrasts);
  if (!isCondition(node)) return { ...numberColumn("", values), contrasts };
  return {
    name: "",
    kind: "factor",
    values: null,
    codes: Int32Array.from(values),
    labels: ["FALSE", "TRUE"],
    contrasts,
  };
}

/** A variable as a factor of the levels that occur in the fitted rows. */
export function factorOf(variable: Variable, frame: Frame): CodedFactor {
  const cells = cellsOf(variable.expression, frame);
  const known = frame.learned.levels.get(variable.text);
  if (known) return withLevels(cells, known, variable.label);
  const factor = cells.contrasts === "poly" ? requireOrderedFactor(cells, "Polynomial coding") : asFactor(cells);
  const wanted = variable.expression.kind === "call" ? variable.expression.settings.ref : undefined;
  if (wanted !== undefined && factor.levels[0] !== wanted) throw unknownLevel(cells.name, wanted, factor.levels);
  frame.learned.levels.set(variable.text, factor.levels);
  return { ...factor, contrasts: cells.contrasts };
}

function withLevels(cells: Column, levels: string[], label: string): Factor {
  const places = new Map(levels.map((level, place) => [level, place]));
  const { codes, labels } = asClusters(cells);
  const recoded = labels().map((level) => {
    const place = places.get(level);
    if (place === undefined) throw unknownLevel(label, level, levels);
    return place;
  });
  return { codes: codes.map((code) => recoded[code]), levels };
}

/** A predictor's values on the frame's rows. */
export function predictorOf(variable: Variable, frame: Frame): CodedFactor | Covariate {
  return frame.once(`predictor ${variable.text}`, () => {
    const node = variable.expression;
    if (node.kind === "call" && (node.name === "poly" || node.name === "ns")) {
      const basis = node.name === "poly" ? polynomial : naturalSpline;
      const columns = basis(node, finiteNumbers(node.inputs[0], frame, "predictor"), frame);
      return { columns: columns.map((column) => requireFinite(column, node, frame, "predictor")) };
    }
    if (!isFactor(variable, frame)) return { columns: [numbersOf(variable, frame, "predictor")] };
    const factor = factorOf(variable, frame);
    if (factor.levels.length > 1) return factor;
    const found = `${variable.label} is ${quoted(factor.levels[0])} in every row in use`;
    throw new OckhamError("invalid-predictor", `${found}, so it cannot predict anything. Remove it from the formula.`);
  });
}
