/** The data of one replicate, drawn again. */

import { drawOutcome, OckhamError } from "@ockham/core-wasm";
import { truthInput } from "../fit/draw.ts";
import { toVariable } from "../formula/algebra.ts";
import type { Call } from "../formula/expression.ts";
import type { Note } from "../notes.ts";
import type { Document } from "../report/document.ts";
import { cellText, takeRows } from "../table/column.ts";
import { isPair } from "./design/recipe.ts";
import { drawRows } from "./design/rows.ts";
import { replicateDesigns } from "./job.ts";
import type { StudyPlan } from "./plan/plan.ts";

/** One replicate's rows. */
export interface ReplicateData {
  condition: number;
  replicate: number;
  /** The design's columns and the outcome, in a form that `fit` and `compare` take. */
  data: Record<string, (number | string)[]>;
  notes: Note[];
}

/** Draws the data that a study's replicate is fitted to. Conditions and replicates count from 1. */
export function replicateData({ conditions }: StudyPlan, condition = 1, replicate = 1): ReplicateData {
  requireAmong("condition", condition, conditions.length);
  const { job, settings } = conditions[condition - 1];
  requireAmong("replicate", replicate, settings.replicates);
  const { truth } = replicateDesigns(job, replicate - 1);
  const { rows, parsed, weights } = truth;
  const table = drawRows(job.rows, job.seed, job.condition, replicate - 1);
  const outcome = Array.from(drawOutcome(truthInput(truth, job.truth), job.seed, job.condition, replicate - 1));

  const columns = table.names.map((name, index): [string, (number | string)[]] => {
    const column = rows ? takeRows(table.columnAt(index), rows) : table.columnAt(index);
    const isText = column.codes !== null || column.trailingZeros;
    return [name, isText ? outcome.map((_, row) => cellText(column, row)) : Array.from(column.values ?? [])];
  });
  if (isPair(parsed) && weights) {
    const [first, second] = (parsed.outcome.expression as Call).inputs.map((input) => toVariable(input).label);
    const successes = outcome.map((share, row) => Math.round(share * weights[row]));
    columns.push([first, successes], [second, successes.map((count, row) => weights[row] - count)]);
  } else {
    columns.push([truth.outcomeName, outcome]);
  }
  return { condition, replicate, data: Object.fromEntries(columns), notes: [] };
}

/** A replicate's data as one table. */
export function replicateDocument({ condition, replicate, data }: ReplicateData): Document {
  const caption = `Replicate ${replicate} of condition ${condition}`;
  const columns = Object.entries(data).map(([label, cells]) => {
    if (typeof cells[0] === "string") return { label };
    return { label, format: cells.every(Number.isInteger) ? ("integer" as const) : ("estimate" as const) };
  });
  const cells = Object.values(data);
  return {
    title: caption,
    blocks: [{ kind: "table", caption, columns, rows: cells[0].map((_, row) => cells.map((own) => own[row])) }],
  };
}

function requireAmong(noun: string, number: number, count: number): void {
  if (Number.isInteger(number) && number >= 1 && number <= count) return;
  throw new OckhamError("invalid-option", `There is no ${noun} ${number}. Choose one from 1 to ${count}.`);
}
