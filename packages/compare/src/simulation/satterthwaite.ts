/** Adds Satterthwaite's F tests to the records of some replicates, by the method that `compare` uses. */
import { drawOutcome } from "@ockham/core-wasm";
import { addedEffectsF } from "../comparison/added-effects.ts";
import { truthInput } from "../fit/draw.ts";
import { fitDesign } from "../fit/fit-design.ts";
import type { Model } from "../fit/model.ts";
import { ROWS } from "../inference/bootstrap/program.ts";
import type { Designs } from "./design/recipe.ts";
import { type Job, unlessRefused } from "./job.ts";

/** A replicate with a test that cannot be computed has failed. */
export function addSatterthwaite(job: Job, { truth, designs }: Designs, first: number, records: Float64Array): void {
  const { satterthwaite, columns, program } = job.analysis;
  const source = truthInput(truth, job.truth);
  for (let at = 0, replicate = first; at < records.length; at += program.width, replicate++) {
    if (records[at + ROWS] === 0) continue;
    const outcome = drawOutcome(source, job.seed, job.condition, replicate);
    const fits: Model[] = [];
    for (const { smaller, larger, place } of satterthwaite) {
      const p = unlessRefused(() => {
        fits[larger] ??= fitDesign({ ...designs[larger], outcome }, { reml: true });
        return addedEffectsF(designs[smaller], columns[smaller].length, fits[larger])?.p;
      });
      if (p === undefined) records[at + ROWS] = 0;
      else records[at + place] = p;
    }
  }
}
