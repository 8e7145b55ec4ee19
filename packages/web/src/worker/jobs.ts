/** Every job that the page can ask for. Those that the first screen does not need load when they are first run. */
import { choices } from "./choices.ts";
import { comparison } from "./comparison.ts";
import { description, outline, preparedCsv } from "./describe.ts";

/** A module's function, under the same type. */
function later<Request, News, Answer>(load: () => Promise<(request: Request, onProgress: News) => Promise<Answer>>) {
  return async (request: Request, onProgress: News) => (await load())(request, onProgress);
}

export const jobs = {
  choices,
  outline,
  preparedCsv,
  description,
  comparison,
  bootstrap: later(async () => (await import("./bootstrap.ts")).runBootstrap),
  bottomUp: later(async () => (await import("./bottom-up.ts")).runBottomUp),
  selection: later(async () => (await import("./selection.ts")).runSelection),
  reduction: later(async () => (await import("./selection.ts")).runReduction),
  model: later(async () => (await import("./model.ts")).readModel),
  simulation: later(async () => (await import("./simulation.ts")).runSimulation),
  studySize: later(async () => (await import("./simulation.ts")).studySize),
  loo: later(async () => (await import("./loo.ts")).runLoo),
  bayes: later(async () => (await import("./bayes.ts")).runBayes),
  mediation: later(async () => (await import("./mediation.ts")).runMediation),
};
