/** A series in time that is named apart from a formula, as in "visit | id". */
import { OckhamError } from "@ockham/core-wasm";
import { invalidOption } from "../options.ts";
import { columnsOf } from "./expression.ts";
import { expressionsOf, parseFormula } from "./formula.ts";
import type { ResidualSpecification } from "./parts.ts";

/** Which rows form a series, and in what order. */
export type Series = Pick<ResidualSpecification, "block"> & { time: NonNullable<ResidualSpecification["time"]> };

export function parseSeries(text: string): Series {
  try {
    const { time, block } = parseFormula(`y ~ 1; residual ~ ar1(${text})`).residual as ResidualSpecification;
    if (time) return { time, block };
  } catch (error) {
    if (!(error instanceof OckhamError)) throw error;
  }
  throw invalidOption("series", 'is written as "time | id", or as "time | 1" for a single series.');
}

/** The columns that a series reads. */
export function seriesColumns(text: string): string[] {
  const { time, block } = parseSeries(text);
  return columnsOf(expressionsOf([block], [time.expression]));
}
