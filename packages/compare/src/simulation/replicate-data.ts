/** The data of one replicate, drawn again. */
import { OckhamError } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { checkOptions } from "../options.ts";
import { type PoolOptions, poolRules, withPool } from "../parallel/pool.ts";
import type { Document } from "../report/document.ts";
import { tableOf } from "../table/table.ts";
import type { StudyPlan } from "./plan/plan.ts";
import { columnsOf, drawReplicate } from "./replicate/draw.ts";
import type { Job } from "./replicate/job.ts";

/** One replicate's rows. */
export interface ReplicateData {
  condition: number;
  replicate: number;
  /** The design's columns and the outcome, in a form that `fit` and `compare` take. */
  data: Record<string, (number | string)[]>;
  notes: Note[];
}

/** Draws the data that a study's replicate is fitted to. Conditions and replicates count from 1. */
export function replicateData(plan: StudyPlan, condition = 1, replicate = 1): ReplicateData {
  const job = jobOf(plan, condition, replicate);
  if (job.module?.generates) {
    throw new OckhamError(
      "invalid-option",
      "This study's module generates its data in a worker. Await generatedData for them.",
    );
  }
  return { condition, replicate, data: drawReplicate(job, replicate - 1).data(), notes: [] };
}

/** As `replicateData`, and also for a study whose module generates the data. */
export async function generatedData(
  plan: StudyPlan,
  condition = 1,
  replicate = 1,
  options: PoolOptions = {},
): Promise<ReplicateData> {
  checkOptions(options, poolRules);
  const job = jobOf(plan, condition, replicate);
  if (!job.module?.generates) return replicateData(plan, condition, replicate);
  const [columns] = await withPool("simulation", options, (pool) =>
    pool.map([job], (own, worker) => worker.run("generatedColumns", own, replicate - 1)),
  );
  return { condition, replicate, data: columnsOf(tableOf(columns)), notes: [] };
}

function jobOf({ conditions }: StudyPlan, condition: number, replicate: number): Job {
  requireAmong("condition", condition, conditions.length);
  const { job, settings } = conditions[condition - 1];
  requireAmong("replicate", replicate, settings.replicates);
  return job;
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
