/** The plots of a simulation's rates across its conditions. */
import type { Mark, PlotBlock, Point } from "../../report/document.ts";
import type { SimulatedCondition, Simulation } from "../result.ts";
import { placeConditions } from "./conditions.ts";
import {
  effectAfterSelection,
  effectInModels,
  modelName,
  type NamedRate,
  pairsOf,
  RULE_NAMES,
  RULES,
  shownEffectTests,
  TEST_NAMES,
  TESTS,
} from "./measures.ts";

const MOST_PANELS = 24;
const INTERVAL_ERRORS = 1.96;
const INTERVALS = "Bars are 95% Monte Carlo intervals.";

interface Curves {
  id: string;
  caption: string;
  /** Rejection rates are shown against alpha, and shares from 0 to 1. */
  measure: "Rejection rate" | "Share of replicates";
  ratesOf(condition: SimulatedCondition): NamedRate[];
}

/** A line for each series; or, where nothing varies, a dot. There is no plot without a rate. */
function plot(simulation: Simulation, { id, caption, measure, ratesOf }: Curves): PlotBlock[] {
  const { conditions } = simulation;
  const placement = conditions.length > 1 ? placeConditions(simulation) : undefined;
  const panels = [...new Set(placement?.places.map(({ panel }) => panel))];
  const hidden = new Set(panels.slice(MOST_PANELS));
  const points: Point[] = [];
  const intervals: Point[] = [];
  conditions.forEach((condition, i) => {
    for (const [series, found] of ratesOf(condition)) {
      const place: Point = placement ? { ...placement.places[i], series } : { x: series };
      if (found === null || hidden.has(place.panel)) continue;
      const margin = INTERVAL_ERRORS * found.mcse;
      points.push({ ...place, y: found.rate });
      intervals.push({ ...place, y: Math.max(0, found.rate - margin), y2: Math.min(1, found.rate + margin) });
    }
  });
  if (points.length === 0) return [];
  if (typeof points[0].x === "number") points.sort((a, b) => Number(a.x) - Number(b.x));
  const rejection = measure === "Rejection rate";
  const alphas = [...new Set(conditions.map(({ alpha }) => alpha))];
  const marks: Mark[] = [{ type: "segment", points: intervals }];
  if (rejection) marks.push({ type: "rule", dashed: true, points: alphas.map((y) => ({ y })) });
  if (placement) marks.push({ type: "line", points });
  marks.push({ type: "dot", points });
  const highest = intervals.reduce((most, { y2 = 0 }) => Math.max(most, y2), alphas[0]);
  const remarks = [caption, INTERVALS];
  if (rejection) remarks.push("The dashed line is alpha.");
  if (hidden.size > 0) remarks.push(`The first ${MOST_PANELS} of ${panels.length} panels are shown.`);
  return [
    {
      kind: "plot",
      id,
      caption: remarks.join(" "),
      x: { label: placement?.axis ?? "" },
      y: { label: measure, domain: [0, rejection ? Math.min(1, 1.05 * highest) : 1] },
      marks,
    },
  ];
}

export function rejectionPlots(simulation: Simulation): PlotBlock[] {
  return pairsOf(simulation).flatMap(({ name, id, testIn }) =>
    plot(simulation, {
      id: `rejection-${id}`,
      caption: `${name}: how often each test rejected the smaller model.`,
      measure: "Rejection rate",
      ratesOf: (condition) => TESTS.map((key) => [TEST_NAMES[key], testIn(condition)?.[key] ?? null]),
    }),
  );
}

/** Two candidates need one plot, since their shares add up to 1. More need one a rule. */
export function selectionPlots(simulation: Simulation): PlotBlock[] {
  const measure = "Share of replicates";
  if (simulation.conditions.every(({ models }) => models.length <= 2)) {
    return plot(simulation, {
      id: "selection",
      caption: `How often each rule chose ${modelName(1)}.`,
      measure,
      ratesOf: ({ models }) => RULES.map((rule) => [RULE_NAMES[rule], models[1]?.[rule] ?? null]),
    });
  }
  return (["aic", "bic", "forward", "backward"] as const).flatMap((rule) =>
    plot(simulation, {
      id: `selection-${rule}`,
      caption: `${RULE_NAMES[rule]} selection: how often each model was chosen.`,
      measure,
      ratesOf: ({ models }) => models.map((model, i) => [modelName(i), model[rule]]),
    }),
  );
}

export function effectPlots(simulation: Simulation): PlotBlock[] {
  const views = [
    { id: "by-model", where: "in each model", ratesOf: effectInModels },
    { id: "after-selection", where: "in the model that each rule chose", ratesOf: effectAfterSelection },
  ];
  return shownEffectTests(simulation).flatMap(({ key, name }) =>
    views.flatMap(({ id, where, ratesOf }) =>
      plot(simulation, {
        id: `${key}-${id}`,
        caption: `Type I error or power of ${name}, ${where}.`,
        measure: "Rejection rate",
        ratesOf: (condition) => ratesOf(condition, key),
      }),
    ),
  );
}
