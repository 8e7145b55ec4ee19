/** Reduces a maximal model's random part to what the data support, as Matuschek et al. (2017) do. */
import { OckhamError } from "@ockham/core-wasm";
import { Candidates, ifFittable } from "../comparison/candidates.ts";
import { distinctGroupings } from "../comparison/clustering.ts";
import { type CompareOptions, detailsOf, verdictOptionRules } from "../comparison/compare.ts";
import { type Criterion, criterionNames, requireCriteria } from "../comparison/criteria.ts";
import { comparisonHeading } from "../comparison/support.ts";
import { type FitOptions, fitOptionRules } from "../fit/fit.ts";
import { chooseQuadrature } from "../fit/quadrature.ts";
import { designBuilder } from "../formula/build-designs.ts";
import type { Design } from "../formula/design.ts";
import { familyFields } from "../formula/family.ts";
import { type Formula, parseFormula, printFormula, printRandomTerm, termKey } from "../formula/formula.ts";
import { designFrame } from "../formula/rows.ts";
import type { Note } from "../notes.ts";
import { checkOptions, invalidOption, is, type OptionRules } from "../options.ts";
import { formatList } from "../report/format.ts";
import { type Data, toTable } from "../table/table.ts";
import { listed, quoted } from "../wording.ts";
import { Descent, type DescentRules, reducedModel } from "./descent.ts";
import {
  type Effect,
  effectText,
  formulaWith,
  type RandomPart,
  randomPartOf,
  termsOf,
  withoutCorrelations,
  withoutEffects,
} from "./random-part.ts";
import type { Reduction } from "./result.ts";

/** How `reduce` decides. The models are compared by ML, or with `reml` by REML. */
export interface ReduceOptions extends FitOptions, Pick<CompareOptions, "details" | "profile"> {
  /** "test", the default, is the likelihood-ratio test, corrected for a variance at zero. A criterion must not rise. */
  by?: "test" | Criterion;
  /** What the test rejects at this level stays. The default is 0.2. */
  alpha?: number;
  /** Effects that stay: "x | subject", or "x" for every grouping, or "1" for the intercepts. */
  keep?: string | readonly string[];
}

const optionRules: OptionRules<ReduceOptions> = {
  ...fitOptionRules,
  ...verdictOptionRules,
  by: is.oneOf(["test", ...criterionNames]),
  keep: is.oneOrMore(is.text),
};

function keeper(keep: readonly string[], { effects }: RandomPart): (effect: Effect) => boolean {
  const keys = (effect: Effect) => [`${termKey(effect)} | ${termKey(effect.group)}`, `${termKey(effect)} | any`];
  const known = new Set(effects.flatMap(keys).map((key) => key.toLowerCase()));
  const wanted = keep.flatMap((text) => {
    const { random } = parseFormula(
      `y ~ (${text.replace(/^\((.*\|.*)\)$/, "$1")}${text.includes("|") ? "" : " | any"})`,
    );
    const named = random.flatMap(({ terms, group }) =>
      (terms.length > 0 ? terms.map(termKey) : [""]).map((key) => `${key} | ${termKey(group)}`.toLowerCase()),
    );
    if (named.every((key) => known.has(key))) return named;
    const choices = listed(effects.map(({ label, group }) => `${label || 1} | ${group.label}`));
    throw invalidOption("keep", `names ${quoted(text)}, which is not a random effect here. Those are ${choices}.`);
  });
  return (effect) => keys(effect).some((key) => wanted.includes(key.toLowerCase()));
}

/** Takes correlations and then random effects, the highest order first, from a maximal model, while the data do not miss them. */
export function reduce(data: Data, formula: string, options: ReduceOptions = {}): Reduction {
  checkOptions(options, optionRules);
  const { by = "test", alpha = 0.2, keep = [], family, weights } = options;
  if (by !== "test" && options.alpha !== undefined)
    throw invalidOption("alpha", `is the level of a test, and has no use where ${by} decides. Leave it out.`);
  const table = toTable(data);
  const { another } = designBuilder(table, [formula], { family, weights });
  const parsed = parseFormula(formula, { names: table.names, reserved: weights && table.column(weights).name });
  const designOf = (part: RandomPart) => another(formulaWith(parsed, part));
  const given = randomPartOf(parsed, designFrame(another(printFormula(parsed, []))));
  requireEffects(parsed, given);
  const isKept = keeper([keep].flat(), given);
  const notes = startingNotes(given);
  const identified = identifiedPart(given, designOf, notes);
  const start = identified === given && !given.recoded ? another(formula) : designOf(identified);
  requireCriteria(by === "test" ? [] : [by], [start]);

  const { candidates, part } = fitStart(start, identified, designOf, options, notes);
  const descent = new Descent(candidates, part, { by, alpha, isKept, designOf });
  while (descent.advance());
  const last = candidates.models[descent.place];
  return {
    ...comparisonHeading(candidates),
    groups: distinctGroupings([start]).map(({ name, count }) => ({ name, clusters: count })),
    ...familyFields(start),
    by,
    alpha: by === "test" ? alpha : null,
    maximal: reducedModel(candidates.models[0]),
    steps: descent.steps,
    retained: descent.retained,
    ...reducedModel(last),
    details: detailsOf(candidates, descent.place, last.design, options),
    notes: [...notes, ...descent.notes, ...last.notes],
  };
}

/** The first candidate: the maximal model, or the same without correlations if it does not converge. */
function fitStart(
  start: Design,
  given: RandomPart,
  designOf: DescentRules["designOf"],
  options: ReduceOptions,
  notes: Note[],
) {
  const uncorrelated = withoutCorrelations(given, given.effects);
  const intercepts = withoutEffects(
    uncorrelated,
    uncorrelated.effects.filter(({ variables }) => variables.length > 0),
  );
  const { reml = false, quadrature = chooseQuadrature([start, designOf(intercepts)]) } = options;
  const candidates = new Candidates({ reml, quadrature });
  const maximal = candidates.fit(start);
  const stays = maximal.converged || given.effects.every(({ block }) => block === null);
  candidates.models.push(stays ? maximal : candidates.fit(designOf(uncorrelated)));
  candidates.requireConverged(0);
  const message = "The maximal model did not converge, so the search started without its correlations.";
  if (!stays) notes.push({ code: "step-skipped", message });
  return { candidates, part: stays ? given : uncorrelated };
}

function requireEffects({ text, random }: Formula, { effects }: RandomPart): void {
  if (effects.length > 0) return;
  const found = random.length > 0 ? "only random terms with a structure of their own" : "no random term";
  const cure = "Give the maximal model, such as y ~ a * b + (1 + a * b | subject) + (1 + a | item).";
  throw new OckhamError("invalid-option", `${text} has ${found}, so there is nothing to reduce. ${cure}`);
}

function startingNotes({ structured, recoded }: RandomPart): Note[] {
  const notes: Note[] = [];
  if (recoded) {
    const message =
      "Uncorrelated slopes of a factor depend on its reference level, so they were recoded as departures from the mean of its levels.";
    notes.push({ code: "recoded", message });
  }
  if (structured.length > 0) {
    const message = `${listed(structured.map(printRandomTerm))} stayed as written. To test a structure, use compare.`;
    notes.push({ code: "structure-kept", message });
  }
  return notes;
}

/** Without the slopes that a grouping has too few rows for, as where each subject has one row in each cell. */
function identifiedPart(part: RandomPart, designOf: DescentRules["designOf"], notes: Note[]): RandomPart {
  for (const effects of termsOf(part.effects)) {
    const order = Math.max(...effects.map(({ variables }) => variables.length));
    const design = ifFittable(() => designOf({ ...part, effects, structured: [] }));
    if (order === 0 || !(design instanceof OckhamError) || design.code !== "unidentified-random-effects") continue;
    const gone = effects.filter(({ variables }) => variables.length === order);
    const found = `${effects[0].group.label} has too few rows a level for ${formatList(gone.map(effectText))}`;
    notes.push({ code: "not-identified", message: `${found}, so the search started from a simpler model.` });
    return identifiedPart(withoutEffects(part, gone), designOf, notes);
  }
  return part;
}
