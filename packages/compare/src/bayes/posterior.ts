/** Samples a formula's model until it passes the convergence gate, or every effort is spent. */
import type { FittedRegression } from "@ockham/core-wasm";
import { type Convergence, canTryHarder, convergenceOf, diagnoseAll, shareOfRounds } from "./convergence.ts";
import type { BayesModel } from "./model.ts";
import { drawsByName, type Parameters, parametersOf } from "./parameters.ts";
import { type Request, type Run, sampleAll } from "./sampling.ts";

export interface Posterior {
  fitted: FittedRegression;
  parameters: Parameters;
  convergence: Convergence;
}

export async function samplePosterior(
  model: BayesModel,
  request: Pick<Request, "stream" | "priorOnly">,
  run: Run,
  onProgress: (share: number) => void,
): Promise<Posterior> {
  const { kernel } = model;
  const { settings } = run;
  for (let effort = 0; ; effort++) {
    const report = (share: number) => onProgress(shareOfRounds(share, effort));
    const [chains] = await sampleAll([{ ...request, model: kernel, effort }], run, report);
    const fitted = { ...chains.regressions[0], regression: kernel.regression, draws: settings.chains * settings.draws };
    const parameters = parametersOf(model, fitted);
    const convergence = convergenceOf(diagnoseAll(drawsByName(parameters), run.diagnose), [chains], effort, settings);
    if (convergence.passed || !canTryHarder(effort, settings)) return { fitted, parameters, convergence };
  }
}
