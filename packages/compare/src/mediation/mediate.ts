/** Bayesian multilevel mediation: from data and options to a result. */

import { PriorBook } from "../bayes/priors.ts";
import { checkDrawsFit, runOn } from "../bayes/sampling.ts";
import { distinctNotes } from "../notes.ts";
import { withPool } from "../parallel/pool.ts";
import { type Data, toTable } from "../table/table.ts";
import { observedOf } from "./assessment.ts";
import { BlockSampler, blocksOf } from "./blocks.ts";
import { checkComparable, compareFits } from "./comparison.ts";
import { isDirect } from "./families.ts";
import { fitCandidate, type PreparedCandidate } from "./fit.ts";
import { buildModel } from "./model.ts";
import type { MediationOptions } from "./options.ts";
import { priorsOf } from "./priors.ts";
import { FORMAT, type MediationFit, type MediationResult, VERSION } from "./result.ts";
import {
  type Candidate,
  candidatesOf,
  columnsOf,
  inCandidate,
  type MediationSettings,
  settingsOf,
} from "./specification.ts";
import { selectTrials, type Trials } from "./trials.ts";

/**
 * Fits one multilevel mediation model, or several candidates on their common rows, and compares them by PSIS-LOO.
 * The chains run on workers, and a seed gives the same result on any number of them.
 */
export async function mediate(data: Data, options: MediationOptions): Promise<MediationResult> {
  const settings = settingsOf(options);
  const candidates = candidatesOf(options);
  const table = toTable(data).unscaled(rawColumns(settings, candidates));
  const columns = [
    ...new Set(candidates.flatMap(({ specification }) => columnsOf(specification)).map((name) => table.column(name))),
  ];
  const trials = selectTrials(table, columns, settings);
  const prepared = candidates.map((candidate) =>
    options.candidates
      ? inCandidate(candidate.name, () => prepare(candidate, trials, settings))
      : prepare(candidate, trials, settings),
  );
  PriorBook.requireUsed(prepared.map(({ priors }) => priors));
  checkComparable(
    prepared.map(({ name, model }) => ({
      name,
      specification: model.specification,
      observations: trials.kept.length,
      keys: trials.keys,
      observed: observedOf(model),
    })),
  );

  const models = await withPool("mediation", options, async (pool) => {
    const sampler = new BlockSampler();
    const run = { ...runOn(pool, settings), pool, trials, sampler, checks: new Map() };
    const fits: MediationFit[] = [];
    for (const [i, candidate] of prepared.entries()) {
      sampler.keepOnly(prepared.slice(i).flatMap(({ blocks }) => blocks));
      fits.push(
        await fitCandidate(candidate, run, (share, stage) =>
          options.onProgress?.({ done: i + share, total: prepared.length, candidate: candidate.name, stage }),
        ),
      );
    }
    return fits;
  });
  const { comparison, notes } = compareFits(models);
  return {
    format: FORMAT,
    version: VERSION,
    n: trials.kept.length,
    participants: trials.participants.length,
    dropped: trials.dropped,
    models,
    comparison,
    notes: distinctNotes([
      ...table.notes(columns.map(({ name }) => name)),
      ...trials.notes,
      ...prepared.flatMap(({ model }) => model.notes),
      ...notes,
    ]),
  };
}

/** The columns that `standardize` must leave alone: keys, and whatever some candidate gives a family other than the Gaussian. */
function rawColumns({ participant, trial, quality }: MediationSettings, candidates: Candidate[]): string[] {
  const responses = candidates.flatMap(({ specification: { mediators, mediatorFamilies, outcome, outcomeFamily } }) => [
    ...mediators.filter((_, e) => !isDirect(mediatorFamilies[e])),
    ...(isDirect(outcomeFamily) ? [] : [outcome]),
  ]);
  return [participant, trial, ...(quality === null ? [] : [quality]), ...responses];
}

function prepare({ name, specification }: Candidate, trials: Trials, settings: MediationSettings): PreparedCandidate {
  const model = buildModel(specification, trials);
  const effects = model.equations.flatMap(({ names }) => names.sds).length;
  checkDrawsFit(trials.participants.length * effects, "participant effect", settings);
  const priors = priorsOf(model);
  return { name, model, blocks: blocksOf(model, priors), priors: priors.book };
}
