/** From tallies to rates with their Monte Carlo errors. */
import type { Note } from "../notes.ts";
import { counted, listed } from "../wording.ts";
import type { StudyPlan } from "./plan/plan.ts";
import type { SimulatedCondition, Simulation } from "./result.ts";
import { solutionsOf } from "./solve/solution.ts";
import { currentTally } from "./tally/earlier.ts";
import { readingLedger } from "./tally/ledger.ts";
import { Measures, viewsOf } from "./tally/measures.ts";
import { emptyTally, merged, type Tally } from "./tally/tally.ts";

/** The result of a study from the tallies of its shards, whether they have finished or not. */
export function summarizeStudy(plan: StudyPlan, shards: Iterable<Tally[]>): Simulation {
  let totals = plan.conditions.map(emptyTally);
  for (const tallies of shards) {
    totals = totals.map((total, c) => merged(total, currentTally(tallies[c], plan.earlierDefaults)));
  }
  const ledgers = totals.map(readingLedger);
  const lists = (["effect", "alpha"] as const).filter((field) =>
    plan.conditions.some(({ job }) => job.analysis[`${field}s`].length > 1),
  );
  const views = plan.conditions.map(({ values, settings, n, job, baselines }, c) =>
    viewsOf(job.analysis).map((view): SimulatedCondition => {
      const { alphas, effects, reml } = job.analysis;
      const quadrature = job.analysis.integrates ? job.program.quadrature : null;
      const chosen = { effect: effects[view.effect], alpha: alphas[view.alpha] };
      const nulls = { effect: ledgers[baselines.effects[view.effect]], pairs: ledgers[baselines.pairs] };
      const measures = new Measures(job, view, ledgers[c], nulls).all();
      // Ockham 0.1 counted each test after selection, but not a mixture of them.
      const deciding = new Set(measures.models.flatMap(({ decidedBy }) => decidedBy ?? []));
      if (plan.earlierDefaults && deciding.size > 1) measures.power = null;
      return {
        condition: c + 1,
        values: { ...values, ...Object.fromEntries(lists.map((field) => [field, chosen[field]])) },
        ...{ n, seed: settings.seed, alpha: chosen.alpha, reml, quadrature, intervals: settings.intervals },
        ...{ replicates: totals[c].replicates, failed: totals[c].failed },
        ...measures,
      };
    }),
  );
  const firsts = views.map(([first]) => first);
  const unvaried = lists.filter((field) => !plan.varied.some(({ fields }) => fields.includes(field)));
  const { solutions, notes } = solutionsOf(plan, firsts);
  return {
    title: plan.title,
    varied: [...plan.varied, ...unvaried.map((name) => ({ name, fields: [name] }))],
    conditions: views.flat(),
    solution: solutions[0] ?? null,
    solutions,
    notes: [...plan.notes, ...notes, ...failureNotes(firsts), ...separationNotes(firsts)],
  };
}

function failureNotes(conditions: SimulatedCondition[]): Note[] {
  const shares = conditions.map(({ failed, replicates }) => failed / (replicates || 1));
  const worst = shares.indexOf(Math.max(...shares));
  if (shares[worst] === 0) return [];
  const total = conditions.reduce((sum, { failed }) => sum + failed, 0);
  const { failed, replicates } = conditions[worst];
  const message =
    `In ${counted(total, "replicate")} a model did not converge, or the drawn rows could not identify it. ` +
    `Condition ${worst + 1} lost the largest share, ${failed} of ${replicates}. Every rate is among the other ` +
    "replicates, which may be the easier ones. The per-replicate file says which failed.";
  return [{ code: "failed-replicates", message }];
}

function separationNotes(conditions: SimulatedCondition[]): Note[] {
  const coefficients = conditions.flatMap(({ models }) => models.flatMap((model) => model.coefficients));
  const most = coefficients.reduce((largest, { separated }) => Math.max(largest, separated), 0);
  if (most === 0) return [];
  const names = new Set(coefficients.filter(({ separated }) => separated > 0).map(({ name }) => name));
  const message =
    `Separation left ${listed([...names])} with no finite estimate in up to ${counted(most, "replicate")} of a ` +
    "condition. These count in the tests and the choices, but not in that coefficient's bias, RMSE and coverage.";
  return [{ code: "separation", message }];
}
