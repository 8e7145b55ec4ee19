/** Runs some replicates of one condition, in the calling thread. */
import { OckhamError, runReplicates } from "@ockham/core-wasm";
import { type Truth, truthInput } from "../fit/draw.ts";
import { shapeOf } from "../inference/bootstrap/program.ts";
import { tableOf } from "../table/table.ts";
import { type Designs, designsOf, type Recipe } from "./design/recipe.ts";
import { drawRows, isRedrawn, type Rows } from "./design/rows.ts";
import type { Analysis } from "./plan/analysis.ts";

/** All that a worker needs to know of a condition. */
export interface Job {
  /** Its place in the study, from 0, which names its random streams. */
  condition: number;
  seed: number;
  rows: Rows;
  recipe: Recipe;
  /** The names of the truth's fixed columns, and then of each of its random terms' columns. */
  truthColumns: string[][];
  truth: Truth;
  analysis: Analysis;
  /** For each model's estimable fixed effects, the true value where there is one. */
  trueCoefficients: (number | null)[][];
}

export function columnNames({ truth }: Designs): string[][] {
  return [truth.fixed.names, ...truth.random.map(({ names }) => names)];
}

/** The designs of one replicate. They are refused if its rows have lost a level that the truth has a value for. */
export function replicateDesigns({ rows, recipe, seed, condition, truthColumns }: Job, replicate: number): Designs {
  const designs = designsOf(drawRows(rows, seed, condition, replicate), recipe);
  if (sameNames(columnNames(designs), truthColumns)) return designs;
  throw new OckhamError("not-estimable", "This replicate lost every row of a factor's level, and so has no outcome.");
}

/** The replicates' records, end to end. */
export async function runJob(job: Job, first: number, count: number): Promise<Float64Array> {
  const { program, columns, satterthwaite } = job.analysis;
  const test = satterthwaite.length > 0 ? (await import("./satterthwaite.ts")).addSatterthwaite : undefined;
  const run = (designs: Designs, from: number, length: number) => {
    const replicates = { seed: job.seed, stream: job.condition, first: from, count: length };
    const records = runReplicates(truthInput(designs.truth, job.truth), designs.designs, program, replicates);
    test?.(job, designs, from, records);
    return records;
  };
  if (!isRedrawn(job.rows)) return run(designsOf(tableOf(job.rows.columns), job.recipe), first, count);

  const records = new Float64Array(count * program.width);
  for (let i = 0; i < count; i++) {
    unlessRefused(() => {
      const designs = replicateDesigns(job, first + i);
      const estimable = designs.designs.map((design) => shapeOf(design).coefficients);
      if (sameNames(estimable, columns)) records.set(run(designs, first + i, 1), i * program.width);
    });
  }
  return records;
}

/** What would be refused in a user's data is a failed replicate, whose record stays at 0 rows. */
export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof OckhamError) || error.code === "internal" || error.code === "too-large") throw error;
  }
}

function sameNames(a: string[][], b: string[][]): boolean {
  return a.every((names, i) => names.length === b[i].length && names.every((name, j) => name === b[i][j]));
}
