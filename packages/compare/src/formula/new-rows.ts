/** Codes new rows, or a reference grid, as a fitted design coded its own. */

import type { BlockMatrix } from "@ockham/core-wasm";
import { asFactor } from "../table/levels.ts";
import { type Data, toTable } from "../table/table.ts";
import { offsetOf } from "./build-designs.ts";
import { codeTerms } from "./coding.ts";
import { fullColumns } from "./columns.ts";
import type { Design, PartDesign, RandomTerm } from "./design.ts";
import { columnsOf, walk } from "./expression.ts";
import { expressionsOf, predictorExpressions } from "./formula.ts";
import { completeRows, Frame } from "./frame.ts";
import { makesFactor } from "./functions.ts";
import { groupingOf, labelParts } from "./grouping.ts";
import { designFrame } from "./rows.ts";

export interface CodedRows {
  n: number;
  /** The rows of the data that were coded, being complete; null when all are. */
  rows: Int32Array | null;
  /** The same columns as the design's. */
  fixed: BlockMatrix;
  offset: Float64Array | null;
  zero: BlockMatrix | null;
  sigma: BlockMatrix | null;
  /** For each random term, every row's cluster in the design (−1 for a new one), and the term's columns. */
  random: { codes: Int32Array; columns: (Float64Array | null)[] }[];
}

/** Which parts to code besides the fixed one. A part that is left out needs no columns. */
export interface RowParts {
  /** Default: true. */
  random?: boolean;
  /** Default: true. */
  offset?: boolean;
  /** Default: false. */
  zero?: boolean;
  /** Default: false. */
  sigma?: boolean;
}

/**
 * Applies a design's levels, and the constants of its scale() and poly(), to other data. The values are in the units
 * of the table that was fitted. A level of a fixed factor that the design never saw is refused with `unknown-level`.
 */
export function codeRows(design: Design, data: Data, parts: RowParts = {}): CodedRows {
  const { random = true, offset = true, zero, sigma } = parts;
  const { parsed } = design;
  const wanted = {
    ...parsed,
    random: random ? parsed.random : [],
    offsets: offset ? parsed.offsets : [],
    residual: null,
    zero: zero ? parsed.zero : null,
    sigma: sigma ? parsed.sigma : null,
  };
  const table = toTable(data);
  // Under us(), each time has an SD of its own.
  const time = sigma && parsed.residual?.structure === "us" ? parsed.residual.time : null;
  const columns = columnsOf(predictorExpressions(wanted, time ? [time.expression] : [])).map((name) =>
    table.column(name),
  );
  const { rows, finite } = completeRows(table, columns).frame;
  const frame = new Frame(table, rows, finite, design.learned, true);
  const codePart = (part: PartDesign | null) => part && codeTerms(part.intercept, part.terms, frame);
  return {
    n: frame.n,
    rows,
    fixed: codeTerms(design.intercept, design.terms, frame),
    offset: offsetOf(wanted.offsets, frame),
    zero: codePart(zero ? design.zero : null),
    sigma: codePart(sigma ? design.sigma : null),
    random: (random ? design.random : []).map((term) => ({
      codes: fittedClusters(term, frame),
      columns: fullColumns(codeTerms(term.specification.intercept, term.terms, frame), frame.n),
    })),
  };
}

function fittedClusters({ group, specification }: RandomTerm, frame: Frame): Int32Array {
  const fitted = new Map(labelParts(group).map((parts, code) => [JSON.stringify(parts), code]));
  const own = groupingOf(specification.group, frame);
  const recoded = labelParts(own).map((parts) => fitted.get(JSON.stringify(parts)) ?? -1);
  return own.codes.map((code) => recoded[code]);
}

/** A column of the data that the fixed terms read, on the fitted rows: the axis of a reference grid. */
export type Predictor =
  { name: string; levels: string[]; codes: Int32Array } | { name: string; levels: null; values: Float64Array };

/** The columns behind a design's fixed terms. One that holds labels, or stands in factor(), has levels. */
export function predictorsOf(design: Design): Predictor[] {
  const expressions = expressionsOf(design.terms);
  const references = new Map<string, string | undefined>();
  for (const root of expressions) {
    walk(root, (node) => {
      if (!makesFactor(node)) return;
      let [input] = node.inputs;
      while (makesFactor(input)) [input] = input.inputs;
      if (input.kind === "name") references.set(input.name, references.get(input.name) ?? node.settings.ref);
    });
  }
  const frame = designFrame(design);
  const { table, rows } = frame;
  return columnsOf(expressions).map((name) => {
    const column = table.column(name);
    if (column.kind === "number" && !references.has(name)) return { name, levels: null, values: frame.numbers(name) };
    return { name, ...asFactor({ ...column, reference: references.get(name) ?? column.reference }, rows) };
  });
}
