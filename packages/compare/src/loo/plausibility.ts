/** Refuses numbers that have the shape of log-likelihoods but are something else, and would give a plausible elpd. */
import { OckhamError, type PsisBlock, pointwiseColumns } from "@ockham/core-wasm";
import { formatList } from "../report/format.ts";
import { counted } from "../wording.ts";
import type { NamedEstimate } from "./comparison.ts";
import type { LooEstimate } from "./estimate.ts";
import { standardErrorOfSum } from "./totals.ts";

/** Nines stand for a missing value in many programs, and NetCDF's own mark is 9.97e36. */
const isMark = (value: number): boolean =>
  Math.abs(value) >= 999 && (value > 1e30 || /^-?9+(\.9+)?$/.test(String(value)));

/** A mark for a missing value throws an observation's elpd or variance far out, so only such observations are read again. */
export function checkNoMarks({ values, draws, start }: PsisBlock, records: Float64Array): void {
  const { elpd, pWaic } = pointwiseColumns(records);
  for (let i = 0; i < elpd.length; i++) {
    if (Math.abs(elpd[i]) < 900 && pWaic[i] < 10) continue;
    const column = values.subarray(i * draws, (i + 1) * draws);
    const mark = [Math.min, Math.max]
      .map((extreme) => (column as Float64Array).reduce((a, b) => extreme(a, b)))
      .find(isMark);
    if (mark !== undefined) throw missingValue(`The log-likelihood of observation ${start + i + 1}`, mark);
  }
}

export function missingValue(subject: string, mark: number): OckhamError {
  const cure = "Compute every draw's log-likelihood, or leave out the observations that have none.";
  return new OckhamError("not-finite", `${subject} has ${mark}, which marks a missing value. ${cure}`);
}

const SAMPLED_OBSERVATIONS = 32;
const SAMPLED_DRAWS = 1000;

/** About the mean correlation of the first observations over the draws. */
export function concordance({ values, draws }: PsisBlock): number {
  const count = Math.min(SAMPLED_OBSERVATIONS, values.length / draws);
  const totals = new Float64Array(Math.min(SAMPLED_DRAWS, draws));
  for (let i = 0; i < count; i++) {
    const column = values.subarray(i * draws, i * draws + totals.length);
    const spread = standardErrorOfSum(column) || Infinity;
    for (let s = 0; s < totals.length; s++) totals[s] += column[s] / spread;
  }
  return ((standardErrorOfSum(totals) ?? 0) / count) ** 2;
}

/**
 * Observations differ in their average likelihood, and move little and apart from draw to draw. In a matrix that was
 * saved the other way round they are all alike on average, and move widely and together.
 */
export function checkOrientation(subject: string, estimate: LooEstimate, together: number): void {
  const { observations, draws, pWaic, pointwiseElpd, pointwisePLoo } = estimate;
  const fitted = pointwiseElpd.map((elpd, i) => elpd + pointwisePLoo[i]);
  const between = (standardErrorOfSum(fitted) ?? 0) ** 2;
  const typical = pointwisePLoo.toSorted((a, b) => a - b)[observations >> 1] * observations;
  const within = Math.min(pWaic, typical);
  if (observations < SAMPLED_OBSERVATIONS || within < 5 || between > 0.25 * within || !(together > 0.2)) return;
  throw new OckhamError(
    "transposed",
    `${subject} was read as ${counted(draws, "draw")} of ${counted(observations, "observation")}, but those observations ` +
      "are as alike as draws are, and rise and fall together. Transpose it, so that its rows are the draws. If they " +
      "are already, check that they come from the posterior.",
  );
}

/** Whether two estimates differ, but only by what their Monte Carlo errors explain. */
function differByChance(a: LooEstimate, b: LooEstimate): boolean {
  const ratios = a.pointwiseElpd
    .map((elpd, i) => (elpd - b.pointwiseElpd[i]) ** 2 / (a.pointwiseMcse[i] ** 2 + b.pointwiseMcse[i] ** 2))
    .filter((ratio) => !Number.isNaN(ratio))
    .sort((first, second) => first - second);
  return a.elpd !== b.elpd && ratios[Math.floor(0.9 * ratios.length)] < 12;
}

/** Refuses files that are chains of one fit: single chains, or numbered files, that agree but for chance. */
export function checkDistinctFits(files: readonly NamedEstimate[]): void {
  const stem = ({ name }: NamedEstimate) => name.replace(/\d+|(?<=[-_ ])[a-z]$/gi, "");
  for (const first of files) {
    const chains = files.filter(
      (other) =>
        other === first ||
        (other.draws === first.draws &&
          (first.chains === 1 ? other.chains === 1 : first.chains === null && stem(other) === stem(first)) &&
          differByChance(first, other)),
    );
    if (chains.length < 2) continue;
    throw new OckhamError(
      "same-model",
      `${formatList(chains.map(({ name }) => name))} differ only by Monte Carlo error, as the chains of one fit do. ` +
        "Join a fit's files by commas, with no spaces. If they are different models, name them with --names.",
    );
  }
}
