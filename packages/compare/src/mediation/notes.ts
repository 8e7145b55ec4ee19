/** What a reader should know about one fitted candidate. */

import { convergenceNotes } from "../bayes/convergence.ts";
import type { Note } from "../notes.ts";
import { formatEstimate, formatList } from "../report/format.ts";
import { FAMILY_FACTS } from "./families.ts";
import type { CheckStatistic, MediationFit, PosteriorSummary } from "./result.ts";
import type { MediationSpecification } from "./specification.ts";

export const STATISTIC_WORDS: Record<CheckStatistic, string> = {
  mean: "mean",
  sd: "SD",
  minimum: "minimum",
  maximum: "maximum",
  lowTail: "share in the low tail",
  highTail: "share in the high tail",
  zeros: "share of zeros",
  participantSd: "SD of participants' means",
};

/** The statistics whose observed value lies beyond every replicate's, such as "the SD of rt". */
export function misfits({ checks }: MediationFit, kind: "prior" | "posterior", among?: CheckStatistic[]): string[] {
  return checks.flatMap(({ variable, statistics }) =>
    statistics
      .filter((each) => (each[kind].p === 0 || each[kind].p === 1) && (among?.includes(each.statistic) ?? true))
      .map(({ statistic }) => `the ${STATISTIC_WORDS[statistic]} of ${variable}`),
  );
}

/** `subject` is "The model", or the candidate's name. */
export function fitNotes(fit: MediationFit, subject: string): Note[] {
  const { specification, effects, natural } = fit;
  const notes = convergenceNotes(fit.convergence, subject, effects !== null);
  const add = (code: string, message: string) => notes.push({ code, message });
  const scaled = specification.priors === "scaled" && Object.keys(specification.prior).length === 0;
  const unexpected = scaled ? [] : misfits(fit, "prior", ["mean", "sd"]);
  if (unexpected.length > 0) {
    add(
      "prior-conflict",
      `${subject} has priors under which no replicate reached ${formatList(unexpected)}. They may be pulling the effects: compare with the default priors.`,
    );
  }
  const unmatched = effects ? misfits(fit, "posterior") : [];
  if (unmatched.length > 0) {
    add(
      "predictive-misfit",
      `${subject} does not reproduce ${formatList(unmatched)}: the data lie beyond every replicate. Look at the predictive checks, and consider another family.`,
    );
  }
  if (natural && heavyTailed(specification, natural.indirect)) {
    add(
      "heavy-tailed-effect",
      `${subject} feeds a long-tailed mediator to a log link, so the outcome may have no finite mean, and the natural effects rest on rare large values. ` +
        `Go by their intervals and medians: the indirect effect's median is ${formatEstimate(natural.indirect.median)}.`,
    );
  }
  return notes;
}

/** E[exp(bm)] is infinite for a lognormal m at any b > 0, and for other long tails at a large b, which the draws then show. */
function heavyTailed(
  { mediatorFamilies, outcomeFamily }: MediationSpecification,
  { sd, lower, upper }: PosteriorSummary,
): boolean {
  if (FAMILY_FACTS[outcomeFamily].link !== "log") return false;
  return mediatorFamilies.includes("lognormal") || sd > 2 * (upper - lower);
}

/** Candidates that share a column give the same note on it. */
export function distinctNotes(notes: Note[]): Note[] {
  return [...new Map(notes.map((note) => [note.message, note])).values()];
}
