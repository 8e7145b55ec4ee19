/** What a fit says about aliased columns, a singular covariance matrix, or a search that failed. */
import type { Stop } from "@ockham/core-wasm";
import type { Design, RandomTerm } from "../formula/design.ts";
import type { Note } from "../notes.ts";
import { listed } from "../wording.ts";
import type { VarianceComponent } from "./model.ts";

const INTERCEPT = "(Intercept)";
/** The kernel's bound for a singular value that counts as zero. */
const SINGULAR = 1e-4;

export function aliasedNote(names: string[], kept: number[]): Note {
  const estimable = new Set(kept);
  const aliased = names.filter((_, column) => !estimable.has(column));
  const verdict =
    aliased.length === 1
      ? "is empty or a combination of earlier columns, so it was dropped and is"
      : "are empty or combinations of earlier columns, so they were dropped and are";
  return { code: "aliased", message: `${listed(aliased)} ${verdict} not counted among the parameters.` };
}

export function stopNote(design: Design, stop: Stop): Note {
  const cause = {
    optimal: "",
    stalled: "rounding error hides the way down, as when the clusters differ vastly more than the rows within them",
    "too-many-iterations": "the likelihood is nearly flat, as when the data cannot tell two variances apart",
    "not-finite": "the likelihood cannot be computed, as when the values are extremely large or small",
  }[stop];
  const cure = design.random.length ? "Remove a random slope or term" : "Remove or rescale a predictor";
  return { code: "not-converged", message: `${design.formula} did not converge: ${cause}. ${cure}, and fit again.` };
}

export function flatNote({ group }: RandomTerm): Note {
  return {
    code: "undetermined-variance",
    message:
      `The data do not determine the random effects' covariance for ${group.name}: other values fit exactly as well. ` +
      `Remove a random slope that does not vary within ${group.name}, or a fixed effect that repeats ${group.name}.`,
  };
}

/** `singularValues` are those of the term's whitened factor. */
export function singularNote(term: RandomTerm, component: VarianceComponent, singularValues: Float64Array): Note {
  const limit = term.correlated
    ? correlatedLimit(term, component, singularValues)
    : zeroVariances(term, singularValues);
  return { code: "singular", message: `The fit is singular, which does not make it wrong: ${limit}.` };
}

function zeroVariances({ names, group }: RandomTerm, singularValues: Float64Array): string {
  const zero = names.filter((_, i) => singularValues[i] < SINGULAR);
  const subject = `the ${zero.length === 1 ? "variance" : "variances"} of ${listed(zero)} for ${group.name}`;
  const removed = zero.length === names.length ? "this term" : `the random ${listed(zero.map(effectName))}`;
  return `${subject} ${zero.length === 1 ? "is" : "are"} 0. The model without ${removed} fits as well`;
}

function correlatedLimit(term: RandomTerm, { correlation }: VarianceComponent, singularValues: Float64Array): string {
  if (singularValues[0] < SINGULAR) return zeroVariances(term, singularValues);
  const { names, group } = term;
  for (let i = names.length - 1; i > 0; i--) {
    const j = correlation[i].findIndex((value, column) => column < i && Math.abs(value) > 0.9999);
    if (j < 0) continue;
    const value = correlation[i][j] > 0 ? "1" : "−1";
    return `the correlation of ${names[j]} and ${names[i]} for ${group.name} is ${value}. ${simpler(names[i])}`;
  }
  const rank = singularValues.filter((value) => value >= SINGULAR).length;
  const subject = `the ${names.length} random effects for ${group.name}`;
  return `${subject} vary in only ${rank} ${rank === 1 ? "direction" : "directions"}. ${simpler(names[names.length - 1])}`;
}

function simpler(name: string): string {
  return `Try the model without the random ${effectName(name)}, or with || in place of | to remove the correlations`;
}

function effectName(name: string): string {
  return name === INTERCEPT ? "intercept" : `slope of ${name}`;
}
