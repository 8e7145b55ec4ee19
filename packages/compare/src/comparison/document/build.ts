/** A bottom-up search as a document. */
import { isLinear } from "../../formula/family.ts";
import { P_COLUMN } from "../../inference/documents/common.ts";
import { noteBlocks } from "../../report/blocks.ts";
import type { Block, Document, Span } from "../../report/document.ts";
import { formatList, formatNumber, formatPercent, sentence } from "../../report/format.ts";
import type { Build, BuildStep } from "../build.ts";
import { defaultName } from "../names.ts";
import { criteriaSentence } from "./apa.ts";
import { detailBlocks, writeUpBlocks } from "./comparison.ts";
import { criteriaSentences } from "./conclusion.ts";
import { estimateSentences } from "./estimates.ts";
import { criteriaPlots, criteriaTables, modelTable, nestedTable } from "./tables.ts";
import {
  alphaText,
  apaTest,
  capitalized,
  estimatorText,
  fittedText,
  joined,
  methodSentences,
  modelKinds,
  partsText,
  sampleText,
  stepText,
} from "./wording.ts";

function stepTable({ steps, alpha }: Build): Block {
  return {
    kind: "table",
    caption: "Steps",
    columns: [
      { label: "Model" },
      { label: "Adds" },
      { label: "To" },
      P_COLUMN,
      { label: "AIC change", format: { decimals: 1 } },
      { label: "BIC change", format: { decimals: 1 } },
      { label: "Kept" },
    ],
    rows: steps.map(({ models, added, verdict, aicChange, bicChange, kept }) => [
      String(models[1] + 1),
      partsText(added),
      String(models[0] + 1),
      verdict.p,
      aicChange,
      bicChange,
      kept ? "yes" : "no",
    ]),
    footnote: `A step is kept where its test rejects at ${alphaText(alpha)}. A negative change favours the step.`,
  };
}

/** Says which criteria would have decided a step otherwise; empty where all agree. */
function dissent(step: BuildStep): string {
  const changes = { AIC: step.aicChange, BIC: step.bicChange };
  const against = Object.entries(changes).flatMap(([name, change]) => (change < 0 === step.kept ? [] : name));
  if (against.length === 0 || step.verdict.p === null) return "";
  const [test, criteria] = step.kept ? ["kept", "not have"] : ["did not keep", "have"];
  return `The test ${test} ${partsText(step.added)} (${defaultName(step.models[1])}), but ${formatList(against)} would ${criteria}.`;
}

function stepSentence(step: BuildStep): Span[] {
  const change = capitalized(stepText(step));
  if (step.verdict.p === null) return [`${change} left the model unchanged.`];
  return sentence`${change} ${step.kept ? "improved" : "did not significantly improve"} the fit, ${apaTest(step)}.`;
}

function iccText({ icc, shares, selected }: Build): string {
  const parts = shares.map(({ group, share }) => `${formatNumber(share, "proportion")} for ${group}`);
  const whole = `${isLinear(selected) ? "" : "latent-scale "}ICC = ${formatNumber(icc, "proportion")}`;
  return shares.length > 1 ? `${whole}: ${formatList(parts)}` : whole;
}

function apaParagraph(result: Build): Span[] {
  const { models, steps, best, outcome, alpha, icc } = result;
  const name = (place: number) => {
    if (place === best.overall) return "the final model";
    return place === 0 ? "the null model" : `the model that added ${partsText(steps[place - 1].added)}`;
  };
  const { parts, singular } = models[best.overall];
  return joined([
    `We built ${modelKinds(models)} of ${outcome} from the bottom up, all ${fittedText(result, models)}.`,
    `Each addition was tested against the model retained so far, and was retained if significant at α = ${alphaText(alpha)}.`,
    ...methodSentences(steps),
    `In the null model, ${formatPercent(icc)} of the variance lay between clusters (${iccText(result)}).`,
    ...steps.map(stepSentence),
    criteriaSentence(models, best, name),
    `The final model included ${partsText(parts)}${singular ? "; its fit was singular" : ""}.`,
    ...estimateSentences(result),
    sentence`Because the model was selected on these data, its ${{ italic: "p" }} values are optimistic.`,
  ]);
}

/** The report on a bottom-up search: its steps, all the models tried, the selected one, and an APA paragraph. */
export function buildDocument(result: Build): Document {
  const { models, steps, best, outcome, level1, level2, level3, shares, icc, details, notes } = result;
  const levels = [level1, level2, level3]
    .slice(0, shares.length + 1)
    .map((names, level) => `Level-${level + 1} predictors: ${names.join(", ") || "none"}.`);
  const opening = [
    `${capitalized(modelKinds(models))} were fitted by ${estimatorText(result, models)} to the same ${sampleText(result, "row")}.`,
    ...levels,
    `In the null model (Model 1), ${formatPercent(icc)} of the variance lies between clusters (${iccText(result)}).`,
  ];
  const selection = sentence`${{ bold: `${models[best.overall].name} was selected` }}, with ${partsText(models[best.overall].parts)}.`;
  const dissents = steps.map(dissent).filter(({ length }) => length > 0);
  return {
    title: `Building a multilevel model of ${outcome}`,
    blocks: [
      { kind: "paragraph", text: joined(opening) },
      stepTable(result),
      ...nestedTable(models, steps, result.alpha),
      ...modelTable(models),
      ...criteriaTables(models, best, false),
      { kind: "heading", text: "What the data support" },
      {
        kind: "paragraph",
        text: joined([selection, ...(dissents.length > 0 ? dissents : ["The test, AIC and BIC agree at every step."])]),
      },
      { kind: "paragraph", text: joined(criteriaSentences(models, best)) },
      ...noteBlocks(notes),
      ...criteriaPlots(models, best),
      ...detailBlocks(`${models[best.overall].name} in detail`, details, false, notes),
      ...writeUpBlocks(apaParagraph(result)),
    ],
  };
}
