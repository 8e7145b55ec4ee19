/** Weighs the fitted candidates against one another, and gathers what they have to say. */

import type { Model } from "../fit/model.ts";
import { familyFields, isLinear } from "../formula/family.ts";
import { sumsOfSquares } from "../inference/explained.ts";
import type { Note } from "../notes.ts";
import { formatList } from "../report/format.ts";
import { type Candidates, devianceSlack } from "./candidates.ts";
import { partsBeyond } from "./changes.ts";
import type { Best, ModelSupport, PairTest, Setting } from "./result.ts";

/** A lead in AIC below this is too small to outweigh a simpler model. */
export const SMALL_DIFFERENCE = 2;

/** Δ from the smallest value, and exp(−Δ/2) normalised. */
function weigh(values: number[]): { deltas: number[]; weights: number[] } {
  const least = Math.min(...values);
  const deltas = values.map((value) => value - least);
  const total = deltas.reduce((sum, delta) => sum + Math.exp(-delta / 2), 0);
  return { deltas, weights: deltas.map((delta) => Math.exp(-delta / 2) / total) };
}

export function comparedModels(models: readonly Model[]): ModelSupport[] {
  const [aic, bic, caic] = (["aic", "bic", "caic"] as const).map((name) => weigh(models.map((model) => model[name])));
  const corrected = models.flatMap((model) => model.aicc ?? []);
  const aicc = corrected.length === models.length ? weigh(corrected) : null;
  return models.map((model, place) => ({
    formula: model.formula,
    ...familyFields(model.design),
    mixed: model.random.length > 0,
    intercept: model.design.intercept,
    parts: partsBeyond(model.design, null),
    n: model.n,
    parameters: model.parameters,
    deviance: model.deviance,
    aic: model.aic,
    aicc: model.aicc,
    bic: model.bic,
    caic: model.caic,
    converged: model.converged,
    singular: model.singular,
    aicDelta: aic.deltas[place],
    aiccDelta: aicc?.deltas[place] ?? null,
    bicDelta: bic.deltas[place],
    caicDelta: caic.deltas[place],
    aicWeight: aic.weights[place],
    aiccWeight: aicc?.weights[place] ?? null,
    bicWeight: bic.weights[place],
    caicWeight: caic.weights[place],
    ...(isLinear(model) && model.random.length === 0 && sumsOfSquares(model)),
  }));
}

/** The first model whose criterion is the smallest, up to rounding. */
export function lowest(models: readonly ModelSupport[], criterion: "aic" | "aicc" | "bic"): number {
  return models.findIndex((model) => (model[`${criterion}Delta`] ?? Number.NaN) <= devianceSlack(model.deviance));
}

/**
 * Along one nested sequence, rising or falling: the largest model that beats the next smaller, or else the smallest.
 * Otherwise the one model that no test goes against, if there is just one.
 */
function choiceOfTests(tests: readonly PairTest[]): number | null {
  // The criteria name the first of some equivalent models, so the tests must too.
  const firstOf = (place: number): number => (tests[place - 1]?.equivalent ? firstOf(place - 1) : place);
  const steps = tests.filter(({ equivalent }) => !equivalent);
  const winners = steps.flatMap(({ verdict }) => verdict.favours ?? []);
  if (steps.length === 0 || winners.length < steps.length) return null;
  for (const side of [0, 1]) {
    if (!steps.every(({ models, larger }) => larger === models[side])) continue;
    const improvements = winners.filter((winner, step) => winner === steps[step].larger);
    return firstOf((side === 0 ? (improvements[0] ?? winners.at(-1)) : (improvements.at(-1) ?? winners[0])) as number);
  }
  const losers = new Set(steps.map(({ models }, step) => firstOf(models[Number(winners[step] === models[0])])));
  const unbeaten = new Set(winners.map(firstOf).filter((winner) => !losers.has(winner)));
  return unbeaten.size === 1 ? [...unbeaten][0] : null;
}

export function bestOf(models: readonly ModelSupport[], pairs: readonly PairTest[]): Best {
  const [tests, aic, bic] = [choiceOfTests(pairs), lowest(models, "aic"), lowest(models, "bic")];
  const byCriteria = models[bic].aicDelta < SMALL_DIFFERENCE ? bic : aic;
  return { tests, aic, bic, overall: aic === bic ? aic : (tests ?? byCriteria) };
}

export function settingOf({ models, estimator }: Candidates, alpha: number): Setting {
  const { design, reml } = models[0];
  const groups = new Map(models.flatMap(({ design }) => design.random.map(({ group }) => [group.name, group.count])));
  return {
    outcome: design.outcomeName,
    n: design.n,
    dropped: design.data.rowCount - design.n,
    groups: Array.from(groups, ([name, clusters]) => ({ name, clusters })),
    reml,
    quadrature: estimator.quadrature ?? 1,
    alpha,
  };
}

/** "Model 2", or "Models 1, 2 and 4", for places from 0. */
export function modelNames(places: readonly number[]): string {
  return `${places.length > 1 ? "Models" : "Model"} ${formatList(places.map((place) => String(place + 1)))}`;
}

/** Each distinct note once. One that is not about every model names those that it is about. */
export function gatheredNotes(models: readonly Model[]): Note[] {
  const distinct = new Map<string, { code: string; places: Set<number> }>();
  for (const [place, { notes }] of models.entries()) {
    for (const { code, message } of notes) {
      distinct.set(message, { code, places: (distinct.get(message)?.places ?? new Set<number>()).add(place) });
    }
  }
  return Array.from(distinct, ([message, { code, places }]) => {
    const shared = places.size === models.length && code !== "singular";
    return { code, message: shared ? message : `${modelNames([...places])}: ${message}` };
  });
}

/** What a reader should know about the tests. */
export function testNotes(tests: readonly PairTest[]): Note[] {
  const notes: Note[] = [];
  const note = (code: string, applies: (test: PairTest) => boolean, message: string) => {
    const pairs = tests.filter(applies).map(({ models: [a, b] }) => `${a + 1} and ${b + 1}`);
    if (pairs.length > 0) notes.push({ code, message: `Models ${pairs.join("; ")}: ${message}` });
  };
  note(
    "conservative",
    ({ rankLost, verdict }) => (rankLost ?? 0) > 1 && verdict.test === "lrt",
    "Several variances are tested at zero at once, so p is conservative (too large). --bootstrap 1000 corrects it.",
  );
  note(
    "no-test",
    ({ nested, vuong }) => !nested && !vuong,
    "They are not nested, and Vuong's test needs fits that differ over one set of independent clusters. Use the criteria.",
  );
  return notes;
}
