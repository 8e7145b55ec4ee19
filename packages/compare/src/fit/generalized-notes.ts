/** What a generalised fit says about separation and its family's boundaries. */

import { familyOf, familyTable } from "../formula/family.ts";
import type { Note } from "../notes.ts";
import { counted, listed } from "../wording.ts";
import { lacksExtraZeros } from "./auxiliary.ts";
import type { Coefficient, Model, Separation } from "./model.ts";

const STILL_VALID = "The deviance is its finite limit, so criteria and likelihood-ratio tests still apply.";

export function generalizedNotes(model: Model): Note[] {
  const notes: Note[] = [];
  if (model.separation?.rows) notes.push(separationNote(model, model.separation));
  notes.push(...divergenceNotes(model), ...limitNotes(model));
  return notes;
}

/** A fit on a boundary is a result: a simpler family serves. */
function limitNotes(model: Model): Note[] {
  const { outcomeName } = model.design;
  const { limit, dispersion, label } = familyOf(model);
  const notes: Note[] = [];
  if (limit && dispersion && model.auxiliary[0] === 0) {
    const simpler = familyTable[limit].label;
    const found = `${outcomeName} varies no more than a ${simpler} count, so ${dispersion.symbol} is ${dispersion.reciprocal ? "infinite" : "0"}`;
    notes.push({
      code: `${limit}-limit`,
      message: `${found}. The ${simpler} model fits as well, with one parameter less.`,
    });
  }
  if (lacksExtraZeros(model)) {
    const found = `${outcomeName} has no more zeros than the ${label} family gives, so the probability of an extra one is 0`;
    notes.push({ code: "no-extra-zeros", message: `${found}. The model without the zero part fits as well.` });
  }
  return notes;
}

/** For what diverges beside a separation of the fixed effects alone. */
function divergenceNotes(model: Model): Note[] {
  const { design, coefficients, thresholds, zero, separation } = model;
  const note = (found: string, all: Coefficient[], cure: string): Note[] => {
    const names = divergent(all);
    return names.length > 0
      ? [
          {
            code: "separation",
            message: `${found}, so ${lackEstimates(names)}. ${STILL_VALID} For finite estimates, ${cure}.`,
          },
        ]
      : [];
  };
  const notes: Note[] = [];
  if (separation?.rows === 0 && thresholds) {
    const found = `The predictors split the categories of ${design.outcomeName} perfectly (separation)`;
    notes.push(...note(found, [...coefficients, ...thresholds], "merge categories or remove the predictor"));
  } else if (separation?.rows === 0) {
    const found = `Where ${design.outcomeName} is above 0, it is 1 so often that some rows fit best with a mean of 0 (separation)`;
    notes.push(...note(found, coefficients, "merge the levels concerned, or try a zero part in place of the hurdle"));
  }
  if (!zero || lacksExtraZeros(model)) return notes;
  const event = design.zero?.kind === "zero" ? "an extra zero" : "a zero";
  const found = `In the ${design.zero?.kind} part, the probability of ${event} is 0 or 1 for some rows (separation)`;
  return [...notes, ...note(found, zero, "merge the levels concerned or remove the predictor from that part")];
}

const divergent = (all: Coefficient[]): string[] => all.filter(({ separated }) => separated).map(({ name }) => name);

const lackEstimates = (names: string[]): string =>
  `${listed(names)} ${names.length === 1 ? "has no finite estimate" : "have no finite estimates"} and no Wald test`;

function separationNote({ coefficients, design }: Model, { rows }: Separation): Note {
  const where = rows === design.n ? "every row" : counted(rows, "row");
  return {
    code: "separation",
    message:
      `${design.outcomeName} is predicted perfectly in ${where} (separation), so ${lackEstimates(divergent(coefficients))}. ` +
      `${STILL_VALID} For finite estimates, merge the levels concerned or remove the predictor.`,
  };
}
