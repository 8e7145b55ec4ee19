/** A comparison whose likelihood ratios are also referred to a parametric bootstrap. */
import type { Model } from "../fit/model.ts";
import type { BootstrapOptions } from "../inference/bootstrap/bootstrap.ts";
import { is, type OptionRules } from "../options.ts";
import type { Data } from "../table/table.ts";
import { type CompareInput, type CompareOptions, compareOptionRules, conclude, examine } from "./compare.ts";
import type { Nesting } from "./nesting.ts";
import { withVerdict } from "./pair-test.ts";
import type { Comparison } from "./result.ts";

/** The options of `compare`, and how to run the bootstrap. Progress counts the replicates of all the pairs. */
export type BootstrapCompareOptions = CompareOptions & BootstrapOptions;

const optionRules: OptionRules<BootstrapCompareOptions> = {
  ...compareOptionRules,
  replicates: is.number,
  seed: is.seed,
  workers: is.number,
  signal: is.signal,
  createWorker: is.function,
  onProgress: is.function,
};

/**
 * As `compare`, with a bootstrap p-value for each successive nested pair, on which its verdict then rests. One seed
 * gives one result, with any number of workers.
 */
export function compareByBootstrap(
  data: Data,
  formulas: readonly string[],
  options: BootstrapCompareOptions,
): Promise<Comparison>;
/** The same for earlier fits. */
export function compareByBootstrap(models: readonly Model[], options: BootstrapCompareOptions): Promise<Comparison>;
export async function compareByBootstrap(...input: CompareInput<BootstrapCompareOptions>): Promise<Comparison> {
  const examination = examine(input, optionRules);
  const { candidates, tests, alpha, notes } = examination;
  const options = examination.options as BootstrapCompareOptions;
  const { bootstrapTest } = await import("../inference/bootstrap/bootstrap.ts");
  const testable = tests.filter(({ nested, equivalent }) => nested && !equivalent);
  for (const [turn, test] of testable.entries()) {
    const [earlier, later] = test.models;
    const [smaller, larger] = test.larger === later ? [earlier, later] : [later, earlier];
    const onProgress: BootstrapOptions["onProgress"] = ({ done, total }) =>
      options.onProgress?.({ done: turn * total + done, total: testable.length * total });
    const { map } = candidates.nesting(smaller, larger) as Nesting;
    const pair = { smaller: candidates.models[smaller], larger: candidates.models[larger], map };
    const bootstrap = await bootstrapTest(pair, { ...options, onProgress }, earlier);
    tests[earlier] = withVerdict({ ...test, bootstrap }, alpha);
  }
  if (testable.length === 0) {
    notes.push({ code: "no-bootstrap", message: "The bootstrap tests nested models, and no successive pair is one." });
  } else if ((options.replicates + 1) * alpha <= 1) {
    const message = `With ${options.replicates} replicates no bootstrap p can fall below ${alpha}. Use 1,000 or more.`;
    notes.push({ code: "few-replicates", message });
  }
  return conclude(examination);
}
