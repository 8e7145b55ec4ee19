/** Compares candidates by joint PSIS-LOO, behind the alignment guard, and asks whether their conclusions agree. */
import { OckhamError, type ResponseFamily } from "@ockham/core-wasm";
import { checkAlignment, type ObservationSet } from "../loo/alignment.ts";
import { checkModelCount, compareAligned } from "../loo/comparison.ts";
import { modelNotes } from "../loo/notes.ts";
import type { Note } from "../notes.ts";
import { formatList } from "../report/format.ts";
import { counted } from "../wording.ts";
import { FAMILY_FACTS } from "./families.ts";
import { distinctNotes, fitNotes } from "./notes.ts";
import {
  type Conclusion,
  FORMAT,
  type MediationEstimate,
  type MediationFit,
  type MediationResult,
  VERSION,
} from "./result.ts";
import type { MediationSpecification } from "./specification.ts";
import { invalid } from "./validation.ts";

/** The notes that came from the data, and so cannot be made again from a saved fit. */
const DATA_NOTES = ["rows-dropped", "coded", "category-order", "two-valued", "path-omitted", "aliased"];

type Comparable = ObservationSet & { specification: MediationSpecification };

function responsesOf({
  mediators,
  outcome,
  mediatorFamilies,
  outcomeFamily,
}: MediationSpecification): [string, ResponseFamily][] {
  return [
    ...mediators.map((name, e): [string, ResponseFamily] => [name, mediatorFamilies[e]]),
    [outcome, outcomeFamily],
  ];
}

/** Refuses candidates whose likelihoods are not of the same values, in the same order, by the same kind of measure. */
export function checkComparable(candidates: Comparable[]): void {
  const [first, ...others] = candidates;
  const expected = responsesOf(first.specification);
  const unequal = others.find(({ specification }) => specification.mediators.length !== expected.length - 1);
  if (unequal) {
    const [one, other] = [first, unequal].map(
      ({ name, specification }) => `${name} models ${counted(specification.mediators.length, "mediator")}`,
    );
    throw new OckhamError(
      "unaligned-observations",
      `${one} and ${other}, so their likelihoods are of different values from row 1 on. Compare models of the same mediators.`,
    );
  }
  checkAlignment(candidates);
  for (const { name, specification } of others) {
    for (const [e, [variable, family]] of responsesOf(specification).entries()) {
      const [, firstFamily] = expected[e];
      if (FAMILY_FACTS[family].discrete === FAMILY_FACTS[firstFamily].discrete) continue;
      const message =
        `${variable} is ${firstFamily} in ${first.name} and ${family} in ${name}. One gives a density and the other a probability, ` +
        "which cannot be compared. Keep to continuous families, or to discrete ones, and judge across them by the predictive checks.";
      throw new OckhamError("incomparable-likelihoods", message);
    }
  }
}

/** The indirect effect that a report leads with: the one on the outcome's scale. */
export function leadingEffect({ natural, effects }: MediationFit): MediationEstimate | null {
  return natural?.indirect ?? effects?.indirectWithin ?? null;
}

function conclusionOf(fit: MediationFit): Conclusion | null {
  const effect = leadingEffect(fit);
  if (!effect) return null;
  if (effect.lower > 0) return "positive";
  return effect.upper < 0 ? "negative" : "uncertain";
}

/** The comparison of aligned fits, and all the notes that follow from the fits themselves. */
export function compareFits(fits: MediationFit[]): Pick<MediationResult, "comparison" | "notes"> {
  const subject = ({ name }: MediationFit) => (fits.length > 1 ? name : "The model");
  const shown = fits.filter(({ effects }) => effects !== null);
  const own = fits.flatMap((fit) => fitNotes(fit, subject(fit)));
  // WAIC is no part of this report.
  const relevant = (notes: Note[]) => [...own, ...notes.filter(({ code }) => code !== "waic-unreliable")];
  if (shown.length < 2)
    return { comparison: null, notes: relevant(shown.flatMap((fit) => modelNotes(fit.loo, subject(fit)))) };

  const compared = compareAligned(
    shown.map(({ name, loo }) => ({ name, ...loo })),
    [],
  );
  const models = compared.models.map(({ name, elpdDiff, seDiff, stackingWeight }, i) => ({
    name,
    elpdDiff,
    seDiff,
    stackingWeight,
    conclusion: conclusionOf(shown[i]),
  }));
  const conclusionChanges = new Set(models.map(({ conclusion }) => conclusion)).size > 1;
  const notes = relevant(compared.notes);
  if (conclusionChanges) {
    const each = formatList(models.map(({ name, conclusion }) => `${conclusion ?? "absent"} in ${name}`));
    notes.push({
      code: "conclusion-changes",
      message: `The within-participant indirect effect depends on the candidate: it is ${each}.`,
    });
  }
  return { comparison: { reference: models[compared.reference].name, models, conclusionChanges }, notes };
}

/**
 * Compares the candidates of earlier results, each given with a name such as its file's. A result with one unnamed
 * candidate gives it that name, and candidates whose names clash get it in front of theirs.
 */
export function compareMediations(results: readonly { name: string; result: MediationResult }[]): MediationResult {
  const stray = results.find(({ result }) => result?.format !== FORMAT);
  if (stray) throw invalid(`${stray.name} is not a result of mediate. Give each as { name, result }.`);
  const given = results.flatMap(({ name, result }) => result.models.map((fit) => ({ source: name, fit })));
  checkModelCount(given.length);
  const fits = given.map(({ source, fit }) => {
    if (fit.name === "model") return { ...fit, name: source };
    return given.some((other) => other.fit !== fit && other.fit.name === fit.name)
      ? { ...fit, name: `${source}: ${fit.name}` }
      : fit;
  });
  const twice = fits.find(({ name }, i) => fits.findIndex((other) => other.name === name) < i);
  if (twice) throw invalid(`Two of the fits are named ${twice.name}. Give each once, under its own name.`);
  if (fits.some(({ level }) => level !== fits[0].level)) {
    throw invalid(
      "These fits have intervals of different levels, so their conclusions cannot be compared. Fit them with one --level.",
    );
  }
  checkComparable(fits.map(({ name, loo, specification }) => ({ ...loo, name, specification })));
  const { n, participants, dropped } = results[0].result;
  const { comparison, notes } = compareFits(fits);
  const onData = results.flatMap(({ result }) => result.notes).filter(({ code }) => DATA_NOTES.includes(code));
  return {
    format: FORMAT,
    version: VERSION,
    n,
    participants,
    dropped,
    models: fits,
    comparison,
    notes: distinctNotes([...onData, ...notes]),
  };
}
