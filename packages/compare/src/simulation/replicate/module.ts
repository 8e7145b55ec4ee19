/** Runs the user's own generator and statistic. Only a worker loads their module, and only when the caller names it. */
import { OckhamError, withRandom } from "@ockham/core-wasm";
import { compare } from "../../comparison/compare.ts";
import { fit } from "../../fit/fit.ts";
import { observedOutcome } from "../../formula/outcome.ts";
import { summarize } from "../../inference/summary.ts";
import { isMapping } from "../../options.ts";
import { type Data, toTable } from "../../table/table.ts";
import { quoted } from "../../wording.ts";
import { designsOf } from "../design/recipe.ts";
import { streams } from "../design/streams.ts";
import { parametersOf } from "../plan/parameters.ts";
import { type Columns, columnsOf, generatedTable, observedRecipe, type Replicate, startingPoint } from "./draw.ts";
import type { Source } from "./job.ts";
import { type ReplicateRandom, randomOf } from "./random.ts";
import { trueValue } from "./true-values.ts";

/** What a module's `generate` and `statistic` are given. */
export interface ReplicateContext {
  /** Columns by name. `generate` gets what the study's design and truth drew, and `statistic` what the models meet. */
  data: Columns;
  random: ReplicateRandom;
  /** The study's `parameters`, with what `vary` sets in them. */
  parameters: Record<string, unknown>;
  /** The value of each varied field. */
  values: Record<string, unknown>;
  /** This replicate's true values, by name. */
  truth: Record<string, number>;
  /** These two count from 1. */
  condition: number;
  replicate: number;
  fit: typeof fit;
  compare: typeof compare;
  summarize: typeof summarize;
}

/** The exports of a study's module. Either may be left out, and neither may be asynchronous. */
export interface StudyModule {
  generate?(context: ReplicateContext): Data;
  /** True and false are counted, and numbers averaged. Null is missing. */
  statistic?(context: ReplicateContext): Record<string, number | boolean | null>;
}

type Start = Pick<Replicate, "truth" | "input" | "data">;

const failed = (message: string) => new OckhamError("module-failed", message);

export async function loadModule(url: string): Promise<StudyModule> {
  const module: StudyModule = await import(/* @vite-ignore */ /* webpackIgnore: true */ url).catch((error) => {
    throw failed(`The module could not be loaded: ${error?.message}`);
  });
  const exported = [module.generate, module.statistic].filter((value) => value !== undefined);
  if (exported.length > 0 && exported.every((value) => typeof value === "function")) return module;
  throw failed("The module must export a function named generate, one named statistic, or both.");
}

/** What the library refuses in the module's own fits is a failed replicate. Any other error stops the study. */
function call(module: StudyModule, name: keyof StudyModule, source: Source, replicate: number, start: Start): unknown {
  const { seed, condition } = source;
  const { parameters, values } = structuredClone(source.module) as NonNullable<Source["module"]>;
  const named = start.input ? parametersOf(start.input.design as Parameters<typeof parametersOf>[0], null) : [];
  const truth = named.flatMap((own) =>
    start.truth && own.kind !== "icc" ? [[own.name, trueValue(own, start.truth)]] : [],
  );
  const context = {
    parameters,
    values,
    truth: Object.fromEntries(truth),
    condition: condition + 1,
    replicate: replicate + 1,
  };
  const data = start.data();
  let isOpen = true;
  try {
    const stream = (name === "generate" ? streams.generator : streams.statistic)(condition);
    const answer: unknown = withRandom(seed, stream, replicate, (draw) =>
      module[name]?.({ ...context, data, random: randomOf(draw, () => isOpen), fit, compare, summarize }),
    );
    if (!(answer instanceof Promise)) return answer;
    answer.catch(() => {});
    throw failed(`The module's ${name} must give its answer at once. Remove its async.`);
  } catch (error) {
    if (error instanceof OckhamError && !/^(invalid-option|unknown-|formula-)/.test(error.code)) throw error;
    const place = /[^/\\(\s]+\.[cm]?[jt]s:\d+/.exec(
      String((error as Error)?.stack)
        .split("\n")
        .find((line) => line.includes(source.module?.url ?? "")) ?? "",
    );
    const where = `in replicate ${replicate + 1} of condition ${condition + 1}${place ? `, at ${place[0]}` : ""}`;
    throw failed(`The module's ${name} failed ${where}: ${(error as Error)?.message ?? error}`);
  } finally {
    isOpen = false;
  }
}

export function generateTable(module: StudyModule, source: Source, replicate: number) {
  const start = startingPoint(source, replicate);
  const data = call(module, "generate", source, replicate, start) as Data;
  try {
    toTable(data);
  } catch (error) {
    throw failed(
      `The module's generate must return data, such as { x: [1, 2], y: [3, 5] }. ${(error as Error).message}`,
    );
  }
  const table = generatedTable(data, source);
  return { ...start, table, data: () => columnsOf(table) };
}

export function generateReplicate(module: StudyModule, source: Source, replicate: number): Replicate {
  const { table, ...rest } = generateTable(module, source, replicate);
  const designs = designsOf(table, observedRecipe(source.recipe), true);
  return {
    ...rest,
    designs,
    outcome: designs.designs.length > 0 ? observedOutcome(designs.designs[0]) : new Float64Array(table.rowCount),
  };
}

export function statisticOf(
  module: StudyModule,
  source: Source,
  replicate: number,
  drawn: Start,
): [string, number | boolean | null][] {
  if (!module.statistic) return [];
  const answer = call(module, "statistic", source, replicate, drawn);
  if (!isMapping(answer))
    throw failed("The module's statistic must return named values, such as { rejected: p < 0.05 }.");
  return Object.entries(answer).map(([name, value = null]) => {
    if (value === null || typeof value === "number" || typeof value === "boolean") return [name, value];
    throw failed(`The module's statistic gave ${quoted(name)} a value that is not a number, true, false or null.`);
  });
}
