/** The decisions that a replicate leads to: which tests reject, and which model each rule chooses. */
import { tQuantile } from "../../distributions/beta.ts";
import { criteria } from "../../fit/criteria.ts";
import { DEVIANCE } from "../../inference/bootstrap/program.ts";
import type { Analysis, Step } from "../plan/analysis.ts";
import { CRITERIA } from "../result.ts";
import { applies, type Lrt, pValue, type Reference, statistic, threshold } from "./lrt.ts";

/** Criteria this close are tied, as those of equivalent models are, and the earlier model is chosen. */
const TIE = 1e-7;

type Thresholds = Record<Reference, number>;

interface Move {
  step: Step;
  target: number;
  reference: Reference;
  threshold: number;
}

/** A walk through the nested models: where it starts, and where it can go from each. */
interface Walk {
  start: number;
  moves: Move[][];
}

/** Holds all that depends on the number of rows, so that a replicate needs only comparisons. */
export class Judge {
  /** For each criterion and each model; infinite where AICc is not defined. */
  readonly penalties: number[][];
  readonly tests: (Thresholds | null)[];
  readonly effects: (Thresholds | null)[];
  /** The half-width of each model's Wald intervals, in standard errors. */
  readonly reaches: number[];
  private readonly forward: Walk;
  private readonly backward: Walk;

  constructor(
    private readonly analysis: Analysis,
    private readonly n: number,
  ) {
    const { models, tests, steps, alpha, selection } = analysis;
    const thresholds = (test: Lrt | null) =>
      test && {
        chisq: threshold(test, "chisq", alpha, n),
        boundary: threshold(test, "boundary", alpha, n),
        f: threshold(test, "f", alpha, n),
      };
    this.penalties = CRITERIA.map((name) =>
      models.map(({ parameters }) => criteria(0, parameters, n)[name] ?? Number.POSITIVE_INFINITY),
    );
    this.tests = tests.map(thresholds);
    this.effects = models.map(({ effect }) => thresholds(effect));
    this.reaches = models.map(({ plain, coefficients }) =>
      tQuantile(1 - alpha / 2, plain ? n - coefficients.length : Number.POSITIVE_INFINITY),
    );

    const rules = steps.map((step) => {
      const reference = applies(step, selection.test) ? selection.test : "chisq";
      return { step, reference, threshold: threshold(step, reference, selection.alpha, n) };
    });
    const moves = (source: "from" | "to", target: "from" | "to") =>
      models.map((_, m) =>
        rules.filter(({ step }) => step[source] === m).map((rule) => ({ ...rule, target: rule.step[target] })),
      );
    const sizes = models.map(({ parameters }) => parameters);
    this.forward = { start: sizes.indexOf(Math.min(...sizes)), moves: moves("from", "to") };
    this.backward = { start: sizes.lastIndexOf(Math.max(...sizes)), moves: moves("to", "from") };
  }

  /** The model that the rule at a place in RULES chooses, for the record that starts at `at`; −1 if there is none. */
  choose(rule: number, records: Float64Array, at: number): number {
    if (rule >= CRITERIA.length) return this.walk(rule === CRITERIA.length, records, at);
    const { models } = this.analysis;
    const penalties = this.penalties[rule];
    let chosen = -1;
    let least = Number.POSITIVE_INFINITY;
    for (let m = 0; m < models.length; m++) {
      const value = records[at + models[m].place + DEVIANCE] + penalties[m];
      if (!(value < least - TIE)) continue;
      chosen = m;
      least = value;
    }
    return chosen;
  }

  /** Forward takes the most significant step up while one is significant; backward the least, while one is not. */
  private walk(up: boolean, records: Float64Array, at: number): number {
    const { start, moves } = up ? this.forward : this.backward;
    for (let current = start; ; ) {
      let best: Move | undefined;
      for (const move of moves[current]) {
        if (statistic(move.step, records, at) > move.threshold !== up) continue;
        if (!best || (up ? this.isStronger(move, best, records, at) : this.isStronger(best, move, records, at)))
          best = move;
      }
      if (!best) return current;
      current = best.target;
    }
  }

  private isStronger(a: Move, b: Move, records: Float64Array, at: number): boolean {
    const first = statistic(a.step, records, at);
    const second = statistic(b.step, records, at);
    if (a.threshold === b.threshold) return first > second;
    return Number(pValue(a.step, a.reference, first, this.n)) < Number(pValue(b.step, b.reference, second, this.n));
  }
}
