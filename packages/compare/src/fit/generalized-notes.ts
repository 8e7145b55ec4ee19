/** What a binomial or count fit says about separation, the Poisson limit, and a Laplace approximation that may be poor. */
import type { Clusters } from "@ockham/core-wasm";
import type { Note } from "../notes.ts";
import { counted, listed } from "../wording.ts";
import type { Model, Separation } from "./model.ts";

/** With fewer trials than this in the average cluster, Laplace's estimates are biased if the variance is wide. */
const FEW_TRIALS = 10;
/** The variance from which quadrature is worth a refit, and that from which a model that cannot have it gets a warning. */
const WIDE = 1;
const VERY_WIDE = 9;

export function generalizedNotes(model: Model): Note[] {
  const notes: Note[] = [];
  if (model.separation) notes.push(separationNote(model, model.separation));
  if (model.theta === Number.POSITIVE_INFINITY) {
    const found = `${model.design.outcomeName} varies no more than a Poisson count, so θ is infinite`;
    notes.push({
      code: "poisson-limit",
      message: `${found}. The Poisson model fits as well, with one parameter less.`,
    });
  }
  if (model.family === "binomial") notes.push(...clusterNotes(model));
  return notes;
}

function separationNote({ coefficients, design }: Model, { rows }: Separation): Note {
  const names = coefficients.filter(({ separated }) => separated).map(({ name }) => name);
  const where = rows === design.n ? "every row" : counted(rows, "row");
  const verdict = names.length === 1 ? "has no finite estimate" : "have no finite estimates";
  return {
    code: "separation",
    message:
      `${design.outcomeName} is predicted perfectly in ${where} (separation), so ${listed(names)} ${verdict} and no ` +
      "Wald test. The deviance is its finite limit, so criteria and likelihood-ratio tests still apply. " +
      "For finite estimates, merge the levels concerned or remove the predictor.",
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
