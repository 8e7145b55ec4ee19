/** Refuses comparisons whose likelihoods are not on one scale. */

import { logs, OckhamError } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { columnsOf } from "../formula/expression.ts";
import { familyOf, isLinear } from "../formula/family.ts";
import { isLogged } from "../formula/outcome.ts";
import { counted } from "../wording.ts";
import { addedColumns, columnsWithin, sameMatrix, sameValues } from "./fixed-span.ts";

const different = (message: string) => new OckhamError("different-outcomes", message);

/** Every design must give a probability, or every one a density, to the same outcome on the same rows. */
export function requireSameOutcome(designs: readonly Design[]): void {
  const [first] = designs;
  for (const [place, other] of designs.entries()) {
    const both = `Models 1 and ${place + 1}`;
    if (!sameRows(first, other)) {
      const sizes = first.n === other.n ? `${counted(first.n, "row")} each` : `${first.n} and ${other.n}`;
      const cure = "Pass the data and the formulas to compare(), which fits all to the rows that are complete for all.";
      throw different(`${both} were fitted to different rows (${sizes}), so their likelihoods do not compare. ${cure}`);
    }
    if (measureOf(first) !== measureOf(other)) {
      const found = `${both} are ${first.family} and ${other.family}: one gives ${measureOf(first)} and the other ${measureOf(other)}`;
      throw different(`${found}, so their likelihoods do not compare. Choose between them with \`ockham check\`.`);
    }
    if (!sameOutcome(first, other)) throw different(outcomeMessage(both, first, other));
    if (!sameCounts(first, other)) {
      throw different(
        `${both} have different trials or weights, or families that read them differently, so they describe different data. Give both the same.`,
      );
    }
  }
}

/** Rows are known by their numbers in the user's data. Tables of different lengths can be matched only by outcome. */
function sameRows(a: Design, b: Design): boolean {
  if (a.n !== b.n) return false;
  if (a.data.rowCount !== b.data.rowCount || (a.data === b.data && a.rows === b.rows)) return true;
  return sameValues(a.rows, b.rows);
}

function measureOf(design: Design): string {
  if (!familyOf(design).density) return "probabilities";
  return design.zero ? "densities beside a probability of zero" : "densities";
}

/** Two families can hold one outcome in different forms: as its log, or as the places of its categories. */
function sameOutcome(a: Design, b: Design): boolean {
  const [plain, other] = isLogged(a) || a.categories ? [b, a] : [a, b];
  const { outcome } = plain;
  if (isLogged(other) && !isLogged(plain)) return sameValues(logs(outcome), other.outcome);
  if (!other.categories || plain.categories) return sameValues(outcome, other.outcome);
  const values = [...new Set(outcome)].sort((first, second) => first - second);
  return sameValues(
    outcome,
    other.outcome.map((place) => values[place]),
  );
}

/** Precision weights belong to the model, but trials and repeats belong to the data. */
function sameCounts(a: Design, b: Design): boolean {
  const [first, second] = [a, b].map(({ weights }) => (weights?.some((weight) => weight !== 1) ? weights : null));
  const meaning = familyOf(a).weights;
  if (meaning !== familyOf(b).weights) return first === null && second === null;
  return meaning === "precision" || sameValues(first, second);
}

function outcomeMessage(both: string, a: Design, b: Design): string {
  const consequence = "so their likelihoods are on different scales and neither a test nor a criterion compares them";
  if (a.outcomeName === b.outcomeName) {
    return `${both} were fitted to different values of ${a.outcomeName}, ${consequence}. Fit both to one table.`;
  }
  const [first, second] = [a, b].map(({ parsed }) => columnsOf([parsed.outcome.expression]).join());
  const logged = [a, b].some(({ outcomeName }) =>
    ["log", "log2", "log10"].some((name) => outcomeName === `${name}(${first})`),
  );
  if (logged && first === second) {
    const cure = `Write ${first} on both left sides, and give the model of its log the lognormal family, as in --family gaussian,lognormal.`;
    return `${both} have different outcomes, ${a.outcomeName} and ${b.outcomeName}, ${consequence}. ${cure}`;
  }
  const cure =
    first === second
      ? "Choose the scale first, by the residuals in `ockham check`, and give every model the same left side."
      : "Give every model the same left side.";
  return `${both} have different outcomes, ${a.outcomeName} and ${b.outcomeName}, ${consequence}. ${cure}`;
}

/**
 * The designs with the first one's fixed columns. A restricted likelihood is that of the residuals from the fixed
 * effects, so the spans must be equal; and its value depends on the basis, so they must share one.
 */
export function onOneBasis(designs: readonly Design[]): Design[] {
  const [first] = designs;
  const { fixed, terms, intercept, learned } = first;
  return designs.map((design, place) => {
    if (isLinear(design) && isLinear(first) && design.family !== first.family) {
      const found = `Models 1 and ${place + 1} are ${first.family} and ${design.family}, so their fixed effects are on different scales`;
      throw remlRefusal(found);
    }
    if (addedColumns(first, design)?.length === 0 || sameMatrix(fixed, design.fixed)) return design;
    if (columnsWithin(first, design) && columnsWithin(design, first))
      return { ...design, fixed, terms, intercept, learned };
    throw remlRefusal(`Models 1 and ${place + 1} differ in their fixed effects`);
  });
}

export function remlRefusal(found: string): OckhamError {
  const reason = "REML likelihoods compare only where the fixed effects are the same";
  return new OckhamError("reml-fixed-effects", `${found}, and ${reason}. Leave out --reml to compare by ML.`);
}
