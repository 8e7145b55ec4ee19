/** What a reader should know about one fitted candidate. */

import { convergenceNotes } from "../bayes/convergence.ts";
import { checkNotes } from "../bayes/notes.ts";
import type { Note } from "../notes.ts";
import { formatEstimate } from "../report/format.ts";
import { descriptorOf, isDirect, linkFor } from "./families.ts";
import type { MediationFit, PosteriorSummary } from "./result.ts";
import type { MediationSpecification } from "./specification.ts";

/** `subject` is "The model", or the candidate's name. */
export function fitNotes(fit: MediationFit, subject: string): Note[] {
  const { specification, effects, natural } = fit;
  const notes = convergenceNotes(fit.convergence, subject, effects !== null);
  const add = (code: string, message: string) => notes.push({ code, message });
  const scaled = specification.priors === "scaled" && Object.keys(specification.prior).length === 0;
  notes.push(...checkNotes(fit.checks, subject, { prior: !scaled, posterior: effects !== null }));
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
  if (linkFor(outcomeFamily) !== "log") return false;
  const lognormal = mediatorFamilies.some((family) => descriptorOf(family).normal && !isDirect(family));
  return lognormal || sd > 2 * (upper - lower);
}
