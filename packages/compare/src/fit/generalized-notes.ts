/** What a generalised fit says about separation, its family's boundaries, and a Laplace approximation that may be poor. */

import type { Clusters } from "@ockham/core-wasm";
import { familyOf, familyTable } from "../formula/family.ts";
import type { Note } from "../notes.ts";
import { counted, listed } from "../wording.ts";
import { lacksExtraZeros } from "./auxiliary.ts";
import type { Coefficient, Model, Separation } from "./model.ts";

const STILL_VALID = "The deviance is its finite limit, so criteria and likelihood-ratio tests still apply.";

/** With fewer trials than this in the average cluster, Laplace's estimates are biased if the variance is wide. */
const FEW_TRIALS = 10;
/** The variance from which quadrature is worth a refit, and that from which a model that cannot have it gets a warning. */
const WIDE = 1;
const VERY_WIDE = 9;

export function generalizedNotes(model: Model): Note[] {
  const notes: Note[] = [];
  if (model.separation) notes.push(separationNote(model, model.separation));
  notes.push(...divergenceNotes(model), ...limitNotes(model));
  if (familyOf(model).support === "successes") notes.push(...clusterNotes(model));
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
      ? [{ code: "separation", message: `${found}, so ${lackEstimates(names)}. ${STILL_VALID} ${cure}` }]
      : [];
  };
  if (thresholds && !separation) {
    const found = `The predictors split the categories of ${design.outcomeName} perfectly (separation)`;
    return note(
      found,
      [...coefficients, ...thresholds],
      "For finite estimates, merge categories or remove the predictor.",
    );
  }
  if (!zero || lacksExtraZeros(model)) return [];
  const event = design.zero?.kind === "zero" ? "an extra zero" : "a zero";
  const found = `In the ${design.zero?.kind} part, the probability of ${event} is 0 or 1 for some rows (separation)`;
  return note(found, zero, "For finite estimates, merge the levels concerned or remove the predictor from that part.");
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

/** The first term whose variance has no finite estimate or, failing that, is too large for the Laplace approximation. */
function clusterNotes({ design, quadrature, whitenedCovariances }: Model): Note[] {
  const trials = design.weights?.reduce((total, count) => total + count, 0) ?? design.n;
  const single = whitenedCovariances.length === 1;
  const rough: Note[] = [];
  let start = 0;
  for (const { group, columns } of design.random) {
    let variance = 0;
    for (let j = 0; j < columns.length; j++) variance += whitenedCovariances[start + j * (columns.length + 1)];
    start += columns.length ** 2;
    if (variance <= (single ? WIDE : VERY_WIDE)) continue;
    if (trials > group.count && constantWithin(design.outcome, group)) {
      const message =
        `${design.outcomeName} never varies within a cluster of ${group.name} (separation), so their variance has no ` +
        "finite estimate, and the numbers shown depend on the approximation. Keep one row a cluster, and drop the term.";
      return [{ code: "separation", message }];
    }
    if (quadrature > 1 || trials >= FEW_TRIALS * group.count) continue;
    const cure = single ? "Fit again with --quadrature 25." : "Treat the variances with caution, or use fewer of them.";
    const found = `The clusters of ${group.name} are small and differ widely, so the Laplace approximation is rough.`;
    rough.push({ code: "rough-approximation", message: `${found} ${cure}` });
  }
  return rough.slice(0, 1);
}

/** Whether each cluster has only successes or only failures. */
function constantWithin(outcome: Float64Array, { codes, count }: Clusters): boolean {
  const last = new Float64Array(count);
  for (let row = 0; row < codes.length; row++) last[codes[row]] = outcome[row];
  return outcome.every((value, row) => (value === 0 || value === 1) && value === last[codes[row]]);
}
