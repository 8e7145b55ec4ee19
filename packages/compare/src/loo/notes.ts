/** What a reader must know before relying on an estimate or a difference. */
import type { Note } from "../notes.ts";
import { formatList, formatNumber } from "../report/format.ts";
import { counted, listed } from "../wording.ts";
import type { ComparedModel, NamedEstimate } from "./comparison.ts";
import { countIn, LARGEST_P_WAIC } from "./diagnostics.ts";
import type { LooEstimate } from "./estimate.ts";

/** Below these, a difference's standard error is known to understate its uncertainty (Sivula et al. 2025). */
export const SMALL_DIFFERENCE = 4;
const FEW_OBSERVATIONS = 100;
const MOST_NAMED = 5;

/** What a sentence calls one of the things that were left out. */
export const unitOf = ({ unit }: LooEstimate): string => unit ?? "observation";

function highK(model: LooEstimate, name: string): string {
  const { influential, kThreshold, observations } = model;
  const which = influential.map(({ observation, label }) => `${observation}${label === null ? "" : ` (${label})`}`);
  const moreDraws = influential.every(({ paretoK }) => paretoK !== null && paretoK <= 0.7);
  const cure = moreDraws
    ? "More draws may be enough to cure this."
    : `Look at those ${unitOf(model)}s, and refit without each or use K-fold cross-validation.`;
  return (
    `${name} has a Pareto k above ${formatNumber(kThreshold, { decimals: 2 })} for ` +
    `${formatNumber(influential.length, "integer")} of ${counted(observations, unitOf(model))}, at ` +
    `${model.unit ?? "row"}${which.length > 1 ? "s" : ""} ${listed(which, MOST_NAMED)}. Its elpd is unreliable and probably too high, and so any comparison with it is ` +
    `unreliable too. ${cure}`
  );
}

/** The notes on one model, which call it `name`. */
export function modelNotes(model: LooEstimate, name: string): Note[] {
  const notes: Note[] = [];
  const add = (code: string, message: string) => notes.push({ code, message });
  const tied = countIn(model, "tied");
  const short = countIn(model, "too-few-draws");
  if (model.influential.length > 0) add("high-pareto-k", highK(model, name));
  if (tied > 0) {
    add(
      "tied-tail",
      `${name} has ${counted(tied, unitOf(model))} whose lowest log-likelihoods are tied, so k cannot be estimated and ` +
        "the raw weights were used. That is harmless if the likelihood takes only a few values. Otherwise save more " +
        "digits, or check that the chains moved.",
    );
  }
  if (short > 0) {
    add(
      "too-few-draws",
      `${name} has ${counted(model.draws, "draw")}, too few to estimate k or to smooth the weights. ` +
        "Use several hundred at least, and check that draws and observations were not swapped.",
    );
  }
  return notes;
}

/** One note for all the models whose WAIC is unreliable. */
export function waicNotes(models: readonly NamedEstimate[]): Note[] {
  const doubtful = models.filter((model) => model.waicUnreliable > 0);
  if (doubtful.length === 0) return [];
  const which = doubtful.map(({ name, waicUnreliable }) => `${counted(waicUnreliable, "observation")} of ${name}`);
  const message = `WAIC is unreliable, as p_waic is above ${LARGEST_P_WAIC} for ${formatList(which)}. This does not bear on PSIS-LOO.`;
  return [{ code: "waic-unreliable", message }];
}

/** The notes on the differences from `reference`, the model with the highest elpd. */
export function differenceNotes(models: ComparedModel[], reference: ComparedModel): Note[] {
  const notes: Note[] = [];
  const close = models.filter((model) => model !== reference && -model.elpdDiff < SMALL_DIFFERENCE);
  if (close.length > 0) {
    const message =
      `The elpd of ${formatList(close.map((model) => model.name))} is less than ${SMALL_DIFFERENCE} below that of ` +
      `${reference.name}. So small a difference has an unreliable standard error, and is no ground for a choice.`;
    notes.push({ code: "small-difference", message });
  }
  if (models.length > 1 && reference.observations < FEW_OBSERVATIONS) {
    const message = `With fewer than ${FEW_OBSERVATIONS} ${unitOf(reference)}s, the standard error of a difference tends to be too small.`;
    notes.push({ code: "few-observations", message });
  }
  return notes;
}
