/** Which pairs of the candidates to test, and the model that those tests single out. */
import type { Note } from "../notes.ts";
import { type Candidates, devianceSlack } from "./candidates.ts";
import type { PairTest } from "./result.ts";

export type Pair = [number, number];

/** Past this many models, deciding the nesting of every pair would be slow. */
const MOST_ORDERED = 128;

export function successivePairs(count: number): Pair[] {
  return Array.from({ length: count - 1 }, (_, place) => [place, place + 1]);
}

/** A model that fits better than another cannot lie inside it, which spares most pairs a look at their matrices. */
function isInside(candidates: Candidates, smaller: number, larger: number): boolean {
  const [inner, outer] = [candidates.models[smaller].deviance, candidates.models[larger].deviance];
  return inner >= outer - devianceSlack(outer) && candidates.nesting(smaller, larger) !== null;
}

/** Whether each model contains the one before it, or each the one after. */
function isChain(candidates: Candidates): boolean {
  const steps = successivePairs(candidates.models.length);
  return steps.every(([a, b]) => candidates.nesting(a, b)) || steps.every(([a, b]) => candidates.nesting(b, a));
}

/**
 * Every model against the one that `against` names; else a nested chain's neighbours; else each model against those
 * just inside it, and those that no other contains against the one among them with the lowest AIC.
 */
export function pairsToTest(candidates: Candidates, against?: number): Pair[] {
  const { models } = candidates;
  const places = [...models.keys()];
  if (against !== undefined) return places.filter((place) => place !== against).map((place) => [against, place]);
  if (models.length === 2 || models.length > MOST_ORDERED || isChain(candidates)) return successivePairs(models.length);
  const inside = places.map((a) => places.map((b) => a !== b && isInside(candidates, a, b)));
  const firsts = places.map((b) => places.findIndex((a) => a === b || (inside[a][b] && inside[b][a])));
  const distinct = places.filter((place) => firsts[place] === place);
  const justInside = (b: number) =>
    distinct.filter((a) => inside[a][b] && !distinct.some((between) => inside[a][between] && inside[between][b]));
  const outermost = distinct.filter((a) => !distinct.some((b) => inside[a][b]));
  const leader = outermost.reduce((a, b) => (models[b].aic < models[a].aic ? b : a));
  return [
    ...places.flatMap((b) => (firsts[b] === b ? justInside(b) : [firsts[b]]).map((a): Pair => [a, b])),
    ...outermost
      .filter((rival) => rival !== leader)
      .map((rival): Pair => [Math.min(leader, rival), Math.max(leader, rival)]),
  ];
}

export function unorderedNotes(candidates: Candidates, against?: number): Note[] {
  if (against !== undefined || candidates.models.length <= MOST_ORDERED || isChain(candidates)) return [];
  const found = `With more than ${MOST_ORDERED} models, each is tested only against the one before it.`;
  return [{ code: "neighbours-only", message: `${found} Pass --against to name one model for all the tests.` }];
}

/**
 * Along one nested chain, rising or falling: the largest model that beats the next smaller, or else the smallest.
 * Otherwise the one model that no test goes against, if there is just one.
 */
export function choiceOfTests(pairs: readonly PairTest[]): number | null {
  // The criteria name the first of some equivalent models, so the tests must too.
  const firstOf = (place: number): number => {
    const same = pairs.find(({ equivalent, models }) => equivalent && Math.max(...models) === place);
    return same ? firstOf(Math.min(...same.models)) : place;
  };
  const steps = pairs.filter(({ equivalent }) => !equivalent);
  const decided = steps.filter(({ verdict }) => verdict.favours !== null);
  if (decided.length === 0) return null;
  const successive = pairs.every(({ models: [a, b] }, place) => a === place && b === place + 1);
  for (const side of [0, 1]) {
    if (!successive || decided.length < steps.length || !steps.every(({ models, larger }) => larger === models[side]))
      continue;
    const rising = side === 1 ? steps : steps.toReversed();
    return firstOf(
      (rising.findLast(({ verdict, larger }) => verdict.favours === larger) ?? rising[0]).verdict.favours as number,
    );
  }
  const losers = new Set(decided.map(({ models, verdict }) => firstOf(models[Number(verdict.favours === models[0])])));
  const unbeaten = new Set(pairs.flatMap(({ models }) => models.map(firstOf)).filter((place) => !losers.has(place)));
  return unbeaten.size === 1 ? [...unbeaten][0] : null;
}

/** The tests of a model against those that it contains. */
export function testsOf(pairs: readonly PairTest[], place: number): PairTest[] {
  return pairs.filter(({ larger, equivalent }) => larger === place && !equivalent);
}

/** The pair's other model. */
export const otherThan = ({ models }: PairTest, place: number): number => models[Number(models[0] === place)];
