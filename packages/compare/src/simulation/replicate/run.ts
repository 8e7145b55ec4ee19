/** Runs some replicates of one condition, in the calling thread. */
import { OckhamError, runReplicates, unlessRefused } from "@ockham/core-wasm";
import { criterionTable, sampleOf } from "../../comparison/criteria.ts";
import type { SampleSize } from "../../fit/criteria.ts";
import { truthInput } from "../../fit/draw.ts";
import type { Design } from "../../formula/design.ts";
import { ROWS, shapeOf } from "../../inference/bootstrap/program.ts";
import { quoted } from "../../wording.ts";
import { type KernelDesigns, kernelDesigns } from "../design/products.ts";
import { changesRows } from "../design/rows.ts";
import { streams } from "../design/streams.ts";
import type { Analysis } from "../plan/analysis.ts";
import { completer, writeTruth } from "./complete.ts";
import { drawReplicate, type Replicate } from "./draw.ts";
import type { Job, Source } from "./job.ts";
import { drawTruth } from "./ranges.ts";

/** The kernel fills at most so many numbers in one call. */
const MOST_NUMBERS = 2 ** 17;

/** Completes a record from the kernel. `drawn` gives the replicate's data, for whatever needs them. */
type Finish = (record: Float64Array, replicate: number, size: SampleSize, drawn: () => Replicate) => void;

function needsRefits({ tests, criteria, models }: Analysis): boolean {
  return (
    tests.some(({ refitted }) => refitted.length > 0) ||
    criteria.some((name) => "compute" in criterionTable[name]) ||
    models.some(({ intervals }) => intervals === "profile")
  );
}

/** Gives each replicate's record in turn. That of a failed replicate has 0 rows. */
export async function runJob(
  job: Job,
  first: number,
  count: number,
  take: (record: Float64Array) => void,
): Promise<void> {
  const refits = needsRefits(job.analysis) ? await import("./refits.ts") : null;
  const own = job.module && (await import("./module.ts"));
  const module = job.module && (await own?.loadModule(job.module.url));
  const complete = completer(job);
  const finish: Finish = (record, replicate, size, draw) => {
    const work = () => {
      if (!complete(record, size)) return false;
      if (!refits && !module?.statistic) return true;
      const drawn = draw();
      if (own && module) writeStatistics(job, own.statisticOf(module, job, replicate, drawn), record);
      return refits?.writeRefits(job, replicate, drawn, record) ?? true;
    };
    if (record[ROWS] > 0 && !unlessRefused(work)) record[ROWS] = 0;
    take(record);
  };

  const { rows, recipe } = job;
  const known = rows && !module?.generate && !changesRows(rows.design) && kernelDesigns(rows, recipe);
  if (known) return runInKernel(job, known, first, count, finish);
  for (let replicate = first; replicate < first + count; replicate++) {
    const drawn = unlessRefused(() =>
      own && module?.generate ? own.generateReplicate(module, job, replicate) : drawReplicate(job, replicate),
    );
    const record = (drawn && unlessRefused(() => fitReplicate(job, drawn))) ?? new Float64Array(job.program.width);
    if (drawn?.truth) writeTruth(job.analysis, drawn.truth, record);
    else record.fill(Number.NaN, job.analysis.truth.place, job.analysis.truth.zero);
    finish(record, replicate, sizeOf(drawn?.designs.designs ?? []), () => drawn as Replicate);
  }
}

function runInKernel(job: Job, known: KernelDesigns, first: number, count: number, finish: Finish): void {
  const { seed, condition, program, analysis } = job;
  const { stated, ranges } = job.truth as NonNullable<Source["truth"]>;
  const design = known.truth as Design;
  const redrawn = known.redrawn && { ...known.redrawn, stream: streams.rows(condition) };
  const size = sizeOf(known.designs);
  const most = Math.ceil(MOST_NUMBERS / program.width);
  for (let start = first; start < first + count; start += most) {
    const run = {
      seed,
      stream: streams.outcome(condition),
      first: start,
      count: Math.min(most, first + count - start),
    };
    const truths = Array.from({ length: ranges > 0 ? run.count : 1 }, (_, i) =>
      drawTruth(stated, ranges, design, { seed, condition, replicate: start + i }),
    );
    const truth =
      ranges > 0 ? (replicate: number) => truthInput(design, truths[replicate - start]) : truthInput(design, truths[0]);
    const records = runReplicates({ designs: known.designs, program, truth, redrawn }, run);
    for (let i = 0; i < run.count; i++) {
      const record = records.subarray(i * program.width, (i + 1) * program.width);
      writeTruth(analysis, truths[i] ?? truths[0], record);
      finish(record, start + i, size, () => drawReplicate(job, start + i, redrawn ? undefined : known));
    }
  }
}

/** Undefined if the replicate's rows leave some model other parameters than the study's. */
function fitReplicate(
  { analysis, program }: Job,
  { designs: { designs }, input, outcome }: Replicate,
): Float64Array | undefined {
  const isSame = analysis.models.every((_, m) => {
    const [own, wanted] = [shapeOf(designs[m]), analysis.shapes[m]];
    return own.parameters === wanted.parameters && own.coefficients.join("\n") === wanted.coefficients.join("\n");
  });
  return isSame
    ? runReplicates({ designs, program, truth: input, outcome }, { seed: 0, stream: 0, first: 0, count: 1 })
    : undefined;
}

function sizeOf(designs: Design[]): SampleSize {
  return designs.length > 0 ? sampleOf(designs) : { observations: 0, clusters: 0 };
}

function writeStatistics({ statistics }: Job, values: [string, number | boolean | null][], record: Float64Array): void {
  for (const { place } of statistics) record[place] = Number.NaN;
  for (const [name, value] of values) {
    const statistic = statistics.find((own) => own.name === name);
    if (!statistic || (statistic.isFlag && typeof value === "number")) {
      const found = `The module's statistic gave ${quoted(name)}${statistic ? " a number" : ""}, which it did not in its first replicates`;
      throw new OckhamError(
        "module-failed",
        `${found}. Return the same names and kinds every time, with null for what is missing.`,
      );
    }
    record[statistic.place] = Number(value ?? Number.NaN);
  }
}
