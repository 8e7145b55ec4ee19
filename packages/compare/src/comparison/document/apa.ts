/** A comparison as a paragraph for a paper, in APA style. */
import { modelKind } from "../../formula/family.ts";
import type { Summary } from "../../inference/summary.ts";
import type { Span } from "../../report/document.ts";
import { apaP, apaZ, formatNumber, sentence } from "../../report/format.ts";
import type { Best, Comparison, ModelSupport, PairTest, Setting } from "../result.ts";
import { modelNames } from "../support.ts";
import { backersOf, MOST_NARRATED } from "./conclusion.ts";
import {
  apaTest,
  capitalized,
  estimatorText,
  inWords,
  joined,
  methodSentences,
  modelKinds,
  modelName,
  partsText,
  sampleText,
  stepText,
  twoDecimals,
} from "./wording.ts";

/** "the intercept-only model", "the age-only model", and otherwise "Model 3". */
function nickname(models: readonly ModelSupport[], place: number): string {
  const { parts, mixed, intercept } = models[place];
  const simple = intercept && !mixed && parts.length <= 1 && !parts[0]?.includes(" ");
  return simple && models.every((model) => modelKind(model) === modelKind(models[place]))
    ? `the ${parts[0] ?? "intercept"}-only model`
    : modelName(place);
}

function nestedSentence(test: PairTest, models: readonly ModelSupport[]): Span[] {
  const { larger, verdict, added, removed } = test;
  const [earlier, later] = test.models;
  if (verdict.p === null) {
    const relation = test.equivalent ? "was equivalent to" : "had as many parameters as";
    return [`${modelName(later)} ${relation} ${modelName(earlier)}, so the two were not tested against each other.`];
  }
  const rejects = verdict.favours === larger;
  const before = nickname(models, earlier);
  if (larger === later) {
    const effect = rejects ? "improved" : "did not significantly improve";
    return sentence`${capitalized(stepText(test))} (${modelName(later)}) ${effect} the fit over ${before}, ${apaTest(test)}.`;
  }
  const change =
    added.length > 0 ? `Replacing ${partsText(removed)} with ${partsText(added)}` : `Removing ${partsText(removed)}`;
  const subject = removed.length > 0 ? change : "Simplifying the model";
  const effect = rejects ? "worsened" : "did not significantly worsen";
  return sentence`${subject} (${modelName(later)}) ${effect} the fit relative to ${before}, ${apaTest(test)}.`;
}

function rivalSentence({ models: [earlier, later], added, removed, vuong, verdict }: PairTest, alpha: number): Span[] {
  const swap =
    added.length > 0 && removed.length > 0 ? `, which had ${partsText(added)} in place of ${partsText(removed)},` : "";
  const opening = `${modelName(later)}${swap} was not nested with ${modelName(earlier)}`;
  if (!vuong || vuong.varianceP === null) return [`${opening}, so information criteria alone compared the two.`];
  const { varianceP, statistic, p, adjustedStatistic, adjustedP } = vuong;
  if (verdict.favours !== null) {
    return sentence`${opening}, and Vuong's test favoured ${modelName(verdict.favours)}, ${apaZ(statistic, p)}.`;
  }
  if (varianceP >= alpha)
    return sentence`${opening}, and Vuong's variance test could not tell the two apart, ${apaP(varianceP)}.`;
  if (p >= alpha) return sentence`${opening}, and Vuong's test favoured neither, ${apaZ(statistic, p)}.`;
  return sentence`${opening}, and Vuong's test, adjusted for their numbers of parameters, did not confirm a preference, ${apaZ(adjustedStatistic, adjustedP)}.`;
}

/** "fitted by … to the same 240 observations (3 others were excluded)". */
export function fittedText(setting: Setting, models: readonly ModelSupport[]): string {
  const { dropped } = setting;
  const excluded =
    dropped > 0
      ? ` (${inWords(dropped)} ${dropped > 1 ? "others were" : "other was"} excluded as incomplete or of zero weight)`
      : "";
  return `fitted by ${estimatorText(setting, models)} to the same ${sampleText(setting, "observation")}${excluded}`;
}

export function criteriaSentence(models: readonly ModelSupport[], { aic, bic }: Best, name = modelName): string {
  const weight = formatNumber(models[aic].aicWeight, "p").replace(/^\./, "= .");
  const byAic = `the lowest AIC (${twoDecimals(models[aic].aic)}, Akaike weight ${weight})`;
  const byBic = `the lowest BIC (${twoDecimals(models[bic].bic)})`;
  return `${capitalized(name(aic))} had ${byAic}${aic === bic ? " and" : `, and ${name(bic)}`} ${byBic}.`;
}

/** ", R² = .42", or the mixed model's two. */
export function explainedText(details: Summary | null): Span[] {
  const { r2, adjustedR2, r2Marginal, r2Conditional } = details ?? {};
  const share = (value: number) => sentence`${{ italic: "R" }}² = ${formatNumber(value, "proportion")}`;
  if (r2 !== undefined && adjustedR2 !== undefined) return sentence` (${share(r2)}, adjusted ${share(adjustedR2)})`;
  if (r2Marginal === undefined || r2Conditional === undefined) return [];
  return sentence` (marginal ${share(r2Marginal)}, conditional ${share(r2Conditional)})`;
}

/** The paragraph that reports a comparison. */
export function apaParagraph(comparison: Comparison): Span[] {
  const { models, tests, best, outcome, alpha, details } = comparison;
  const narrated = tests.length <= MOST_NARRATED ? tests : [];
  const { parts, intercept } = models[0];
  const first = parts.length > 0 ? partsText(parts) : intercept ? "only an intercept" : "no terms";
  const singular = [...models.keys()].filter((place) => models[place].singular);
  const account = joined([
    `We compared ${inWords(models.length)} ${modelKinds(models)} of ${outcome}, ${fittedText(comparison, models)}.`,
    ...methodSentences(narrated),
    narrated.length > 0 ? `Model 1 included ${first}.` : "",
    ...narrated.map((test) => (test.nested ? nestedSentence(test, models) : rivalSentence(test, alpha))),
    singular.length > 0
      ? `${modelNames(singular)} had a singular fit, with a variance or correlation at its limit.`
      : "",
  ]);
  if (tests.every(({ equivalent }) => equivalent)) return account;
  return joined([
    account,
    criteriaSentence(models, best),
    sentence`By ${backersOf(best, best.overall)}, ${modelName(best.overall)}${narrated.length > 0 ? "" : `, with ${partsText(models[best.overall].parts) || "no predictors"},`} was the best supported${explainedText(details)}.`,
  ]);
}
