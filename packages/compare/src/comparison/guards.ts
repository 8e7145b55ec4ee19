/** Refuses comparisons whose likelihoods are not on one scale. */
import { OckhamError } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { columnsOf } from "../formula/expression.ts";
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
    if ((first.family === "gaussian") !== (other.family === "gaussian")) {
      const found = `${both} are ${first.family} and ${other.family}: one gives densities and the other probabilities`;
      throw different(`${found}, so their likelihoods do not compare. Choose between them with \`ockham check\`.`);
    }
    if (!sameValues(first.outcome, other.outcome)) throw different(outcomeMessage(both, first, other));
    if (first.family !== "gaussian" && !sameCounts(first, other)) {
      throw different(`${both} have different trials or weights, so they describe different data. Give both the same.`);
    }
  }
}

/** Rows are known by their numbers in the user's data. Tables of different lengths can be matched only by outcome. */
function sameRows(a: Design, b: Design): boolean {
  if (a.n !== b.n) return false;
  if (a.data.rowCount !== b.data.rowCount || (a.data === b.data && a.rows === b.rows)) return true;
  return sameValues(a.rows, b.rows);
}

/** Weights are trials under the binomial family, and repeat a row under the others. */
function sameCounts(a: Design, b: Design): boolean {
  const [first, second] = [a, b].map(({ weights }) => (weights?.some((weight) => weight !== 1) ? weights : null));
  return sameValues(first, second) && (first === null || (a.family === "binomial") === (b.family === "binomial"));
}

function outcomeMessage(both: string, a: Design, b: Design): string {
  const consequence = "so their likelihoods are on different scales and neither a test nor a criterion compares them";
  if (a.outcomeName === b.outcomeName) {
    return `${both} were fitted to different values of ${a.outcomeName}, ${consequence}. Fit both to one table.`;
  }
  const [first, second] = [a, b].map(({ parsed }) => columnsOf([parsed.outcome.expression]).join());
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
