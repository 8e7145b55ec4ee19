/** From tallies to rates with their Monte Carlo errors. */
import type { Note } from "../notes.ts";
import { counted, listed } from "../wording.ts";
import type { PlannedCondition, StudyPlan } from "./plan/plan.ts";
import {
  type Rate,
  RULES,
  type Rule,
  type SimulatedCoefficient,
  type SimulatedCondition,
  type Simulation,
} from "./result.ts";
import { totalOf } from "./tally/exact-sum.ts";
import { applies, type Lrt, type Reference } from "./tally/lrt.ts";
import { binWidth, type CoefficientTally, emptyTally, merged, type Tally } from "./tally/tally.ts";

/** The result of a study from the tallies of its shards, whether they have finished or not. */
export function summarizeStudy(plan: StudyPlan, shards: Iterable<Tally[]>): Simulation {
  let totals = plan.conditions.map(({ job }) => emptyTally(job.analysis));
  for (const tallies of shards) totals = totals.map((total, c) => (tallies[c] ? merged(total, tallies[c]) : total));
  const conditions = plan.conditions.map((condition, c) => summarizeCondition(condition, totals[c]));
  return {
    title: plan.title,
    varied: plan.varied,
    conditions,
    notes: [...plan.notes, ...failureNotes(conditions), ...separationNotes(conditions)],
  };
}

/** The share `count / total`, with the standard error √(p(1 − p)/total). */
function rateOf(count: number, total: number): Rate | null {
  const rate = count / total;
  return total > 0 ? { rate, mcse: Math.sqrt((rate * (1 - rate)) / total) } : null;
}

function summarizeCondition({ values, settings, n, job }: PlannedCondition, tally: Tally): SimulatedCondition {
  const { models, tests, steps } = job.analysis;
  const { seed, alpha, reml, effect: term = null } = settings;
  const total = tally.replicates - tally.failed;
  const tested = (test: Lrt | null, reference: Reference, count: number) =>
    test && applies(test, reference) ? rateOf(count, total) : null;
  const isInUse = (rule: Rule) => {
    if (rule === "aicc") return models.some(({ parameters }) => n > parameters + 1);
    return rule === "forward" || rule === "backward" ? steps.length > 0 : true;
  };
  const byRule = (counts: number[]) =>
    Object.fromEntries(RULES.map((rule, r) => [rule, isInUse(rule) ? rateOf(counts[r], total) : null])) as Record<
      Rule,
      Rate | null
    >;
  const byF = settings.satterthwaite && models.some(({ effect }) => effect && applies(effect, "f"));
  return {
    values,
    n,
    seed,
    alpha,
    reml,
    replicates: tally.replicates,
    failed: tally.failed,
    models: models.map(({ formula, parameters, coefficients, effect }, m) => {
      const counts = tally.models[m];
      return {
        formula,
        parameters,
        ...byRule(counts.chosen),
        singular: rateOf(counts.singular, total),
        effect: tested(effect, "chisq", counts.effect),
        satterthwaite: byF ? tested(effect, "f", counts.satterthwaite) : null,
        coefficients: coefficients.map((name, j) =>
          accuracy(name, job.trueCoefficients[m][j], counts.coefficients[j], total),
        ),
      };
    }),
    tests: tests.map((test, t) => {
      const { chisq, boundary, f, zero, bins } = tally.tests[t];
      const shown = test && test.df > 0 && total > 0;
      return {
        nested: test !== null,
        df: test?.df ?? null,
        chisq: tested(test, "chisq", chisq),
        boundary: tested(test, "boundary", boundary),
        f: tested(test, "f", f),
        distribution: shown
          ? { zero: zero / total, width: binWidth(test.df), shares: bins.map((count) => count / total) }
          : null,
      };
    }),
    term,
    effect: term === null ? null : byRule(tally.effect),
    satterthwaite: byF ? byRule(tally.satterthwaite) : null,
  };
}

/** The RMSE's error is the mean square's, by the delta method. */
function accuracy(
  name: string,
  truth: number | null,
  { covered, separated, powers }: CoefficientTally,
  fitted: number,
): SimulatedCoefficient {
  const total = fitted - separated;
  const unknown = { name, truth, separated, mean: null, bias: null, rmse: null, coverage: null };
  if (total < 2) return unknown;
  const [first, second, fourth] = powers.map((sum) => totalOf(sum) / total);
  const errorOfMean = (mean: number, meanSquare: number) =>
    Math.sqrt(Math.max(0, meanSquare - mean * mean) / (total - 1));
  const bias = { value: first, mcse: errorOfMean(first, second) };
  if (truth === null) return { ...unknown, mean: bias };
  const rmse = Math.sqrt(second);
  return {
    name,
    truth,
    separated,
    mean: { value: truth + first, mcse: bias.mcse },
    bias,
    rmse: { value: rmse, mcse: errorOfMean(second, fourth) / (2 * rmse) },
    coverage: rateOf(covered, total),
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
