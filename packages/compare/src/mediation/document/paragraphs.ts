/** The paragraphs that a paper can quote. They state the evidence and name no winner. */
import type { Span } from "../../report/document.ts";
import { formatEstimate, formatInterval, formatList, formatNumber, levelText, sentence } from "../../report/format.ts";
import { counted } from "../../wording.ts";
import { misfits } from "../notes.ts";
import type { MediationFit, MediationResult, PosteriorSummary } from "../result.ts";
import { contrastText, outcomeUnit } from "./wording.ts";

function stated({ mean, lower, upper, pDirection }: PosteriorSummary, level: number): Span[] {
  const pd = formatNumber(pDirection, "p");
  return sentence`${formatEstimate(mean)}, ${levelText(level)} CrI ${formatInterval(lower, upper)}, ${{ italic: "pd" }} ${pd.startsWith(".") ? `= ${pd}` : pd}`;
}

export function methodParagraph({ models, n, participants, dropped }: MediationResult): Span[] {
  const [{ x, mediators, outcome }] = models.map(({ specification }) => specification);
  const fitted =
    models.length > 1
      ? `Bayesian multilevel mediation models (${formatList(models.map(({ name }) => name))}) were`
      : "A Bayesian multilevel mediation model was";
  const runs = new Set(
    models.map(({ convergence: { chains, draws } }) => `${counted(chains, "chain")} of ${counted(draws, "draw")}`),
  );
  const exclusions =
    dropped.length > 0 ? `, after dropping ${counted(dropped.length, "incomplete or poor-quality row")}` : "";
  return [
    `${fitted} fitted to ${models.length > 1 ? "the same " : ""}${counted(n, "trial")} from ${counted(participants, "participant")}${exclusions}, ` +
      `for the effect of ${x} on ${outcome} through ${mediators.join(" and then ")}. Each path was split into its parts within and between participants. ` +
      `Posteriors were sampled by the No-U-Turn sampler, in ${formatList([...runs], "or")}.`,
  ];
}

function effectSentences({ effects, natural, specification, level, scale }: MediationFit): Span[] {
  if (!effects) return [" Its effects are withheld."];
  const spans: Span[] = [];
  if (natural) {
    const change = `${contrastText(specification.x, natural.contrast)} moved ${outcomeUnit(specification)}`;
    spans.push(
      ...sentence` Within participants, ${change} indirectly by ${stated(natural.indirect, level)}, and directly by ${stated(natural.direct, level)}.`,
    );
  }
  // Products of paths on link scales are no effect that a reader could use.
  if (scale === "link") return spans;
  const { indirectWithin, directWithin, indirectBetween } = effects;
  if (indirectWithin)
    spans.push(...sentence` The within-participant indirect effect was ${stated(indirectWithin, level)}.`);
  if (directWithin) spans.push(...sentence` The direct effect was ${stated(directWithin, level)}.`);
  if (indirectBetween)
    spans.push(...sentence` Between participants, the indirect effect was ${stated(indirectBetween, level)}.`);
  return spans;
}

export function fitParagraph(fit: MediationFit, named: boolean): Span[] {
  const { passed, maxRhat, minEssBulk, minEssTail } = fit.convergence;
  const subject: Span = named ? { code: fit.name } : "The model";
  const evidence = `R̂ ≤ ${(Math.ceil(1000 * maxRhat) / 1000).toFixed(3)}, ESS ≥ ${formatNumber(Math.floor(Math.min(minEssBulk, minEssTail)), "integer")}, no divergences`;
  const unmatched = misfits(fit, "posterior");
  const checks =
    unmatched.length > 0 ? `did not reproduce ${formatList(unmatched)}` : "covered every statistic that was checked";
  return [
    ...sentence`${subject} ${passed ? `converged (${evidence})` : "did not converge"}.`,
    ...effectSentences(fit),
    ...(fit.effects ? [` Posterior predictive replicates ${checks}.`] : []),
  ];
}

export function conclusionParagraph({ models, conclusionChanges }: NonNullable<MediationResult["comparison"]>): Span[] {
  const verdict = conclusionChanges
    ? `changed between candidates: it was ${formatList(models.map(({ name, conclusion }) => `${conclusion ?? "absent"} in ${name}`))}`
    : `did not change between candidates: it was ${models[0].conclusion ?? "absent"} in each`;
  return [
    `The conclusion about the within-participant indirect effect ${verdict}. A predictive gain is no reason to abandon a preregistered structure.`,
  ];
}
