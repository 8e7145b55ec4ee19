/** What a reader should know about one sampled model. */
import type { Note } from "../notes.ts";
import { formatList } from "../report/format.ts";
import { counted, listed } from "../wording.ts";
import { convergenceNotes } from "./convergence.ts";
import type { CheckStatistic, PredictiveCheck } from "./predictive.ts";
import type { BayesFit, BayesLoo } from "./result.ts";

const MOST_NAMED = 5;

export const STATISTIC_WORDS: Record<CheckStatistic, string> = {
  mean: "mean",
  sd: "SD",
  minimum: "minimum",
  maximum: "maximum",
  lowTail: "share in the low tail",
  highTail: "share in the high tail",
  zeros: "share of zeros",
  participantSd: "SD of participants' means",
  clusterSd: "SD of clusters' means",
};

/** The statistics whose observed value lies beyond every replicate's, such as "the SD of rt". */
export function misfits(checks: PredictiveCheck[], kind: "prior" | "posterior", among?: CheckStatistic[]): string[] {
  return checks.flatMap(({ variable, statistics }) =>
    statistics
      .filter((each) => (each[kind]?.p === 0 || each[kind]?.p === 1) && (among?.includes(each.statistic) ?? true))
      .map(({ statistic }) => `the ${STATISTIC_WORDS[statistic]} of ${variable}`),
  );
}

/** The notes on those of the predictive checks that are `judged`. */
export function checkNotes(
  checks: PredictiveCheck[],
  subject: string,
  judged: { prior: boolean; posterior: boolean },
): Note[] {
  const notes: Note[] = [];
  const unexpected = judged.prior ? misfits(checks, "prior", ["mean", "sd"]) : [];
  if (unexpected.length > 0) {
    const message = `${subject} has priors under which no replicate reached ${formatList(unexpected)}. They may be pulling the effects: compare with the default priors.`;
    notes.push({ code: "prior-conflict", message });
  }
  const unmatched = judged.posterior ? misfits(checks, "posterior") : [];
  if (unmatched.length > 0) {
    const message = `${subject} does not reproduce ${formatList(unmatched)}: the data lie beyond every replicate. Look at the predictive checks, and consider another family.`;
    notes.push({ code: "predictive-misfit", message });
  }
  return notes;
}

/** "rows 3, 17", or "clusters A, F". */
function which(labels: unknown[], noun: string): string {
  return `${noun}${labels.length > 1 ? "s" : ""} ${listed(labels.map(String), MOST_NAMED)}`;
}

/** How terms with a high Pareto k were repaired, as clauses that follow "Pareto k was high". */
export function repairClauses({ integrated, refitted, keys }: BayesLoo, noun: string, named: boolean): string[] {
  const [labels] = Object.values(keys ?? {});
  const some = (units: number[]) =>
    named
      ? which(
          units.map((unit) => labels[unit - 1]),
          noun,
        )
      : counted(units.length, noun);
  return [
    ...(integrated.length > 0 ? [`for ${some(integrated)} until the cluster's own effects were integrated out`] : []),
    ...(refitted.length > 0
      ? [`for ${some(refitted)}, so the model was sampled anew without ${refitted.length > 1 ? "each" : "it"}`]
      : []),
  ];
}

/** `subject` is "The model", or the model's name. */
export function fitNotes(fit: BayesFit, subject: string, leaveOut: string | null, priorOnly: boolean): Note[] {
  const { loo, unrepaired, convergence } = fit;
  const noun = leaveOut === null ? "row" : "cluster";
  const shown = fit.coefficients !== null;
  const notes = [
    ...convergenceNotes(convergence, subject, shown),
    ...checkNotes(fit.checks, subject, { prior: fit.ownPriors, posterior: shown && !priorOnly }),
  ];
  const repairs = loo ? repairClauses(loo, noun, true) : [];
  if (repairs.length > 0) {
    const message = `${subject} had a high Pareto k ${repairs.join(", and ")}. Its elpd has the repaired terms.`;
    notes.push({ code: "loo-repaired", message });
  }
  if (!loo && unrepaired.length > 0) {
    const labels = unrepaired.map(({ label }) => label);
    const [cause, cure] =
      unrepaired.length > fit.refits
        ? [`the budget is ${counted(fit.refits, "refit")}`, `Pass --refits ${unrepaired.length}`]
        : ["a refit did not converge", "Try more draws or narrower priors"];
    const found = `${subject} has a high Pareto k for ${which(labels, noun)}, and ${cause}`;
    const message = `${found}. Its elpd is probably too high, and is withheld. ${cure}, or pass --insist to see it.`;
    notes.push({ code: "loo-withheld", message });
  }
  return notes;
}
