/** How a generalised mixed model's random effects are integrated out: one rule for many models, and what a fit says of its own. */
import { type Clusters, type GeneralizedHandle, mostChosenNodes, withGeneralizedModel } from "@ockham/core-wasm";
import type { Design } from "../formula/design.ts";
import { familyOf, isLinear } from "../formula/family.ts";
import type { Note } from "../notes.ts";
import { sumOf } from "../sums.ts";
import { listed } from "../wording.ts";
import { markSeparated } from "./auxiliary.ts";
import type { Model } from "./model.ts";

/** A rule is accurate if more nodes would move no estimate by more than this share of its standard error. */
const ACCURATE = 0.1;
/** With fewer trials than this in the average cluster, Laplace's estimates are biased if the variance is wide. */
const FEW_TRIALS = 10;
/** The variance from which quadrature is worth a refit, and that from which a model that cannot have it gets a warning. */
const WIDE = 1;
const VERY_WIDE = 9;
/** A variance this large rests on clusters, or parts of them, with one outcome only, however many trials they have. */
const ENDLESS = 1e3;

/** Whether the likelihood is an integral with no closed form, so that its value depends on the rule. */
export const needsQuadrature = (design: Design): boolean => design.random.length > 0 && !isLinear(design);

/**
 * The nodes for models that are to be compared, each of which was fitted with its own choice: the most that any needed,
 * as far as all can have them. It is 1 if one of them is beyond the reach of quadrature.
 */
export function sharedQuadrature(models: readonly Pick<Model, "design" | "quadrature">[]): number {
  return models
    .filter(({ design }) => needsQuadrature(design))
    .reduce(
      (nodes, { design }) => (nodes > 1 ? Math.min(nodes, mostChosenNodes(design)) : 1),
      Math.max(1, ...models.map(({ quadrature }) => quadrature)),
    );
}

/** The same for designs that have not been fitted, such as the narrowest and the widest of a search, or pilot replicates. */
export function chooseQuadrature(designs: readonly Design[]): number {
  const integrated = designs.filter(needsQuadrature);
  if (integrated.some((design) => mostChosenNodes(design) === 1)) return 1;
  return sharedQuadrature(integrated.map((design) => ({ design, quadrature: chosenRule(design).nodes })));
}

function chosenRule(design: Design): { nodes: number; shift: number } {
  return withGeneralizedModel(design, {}, (handle) => {
    handle.search({ screen: false });
    return { nodes: handle.nodes(), shift: handle.remainingShift() };
  });
}

/** Says where a finite fit's integral cannot be trusted. `asked` is the number of nodes, if one was given. */
export function accuracyNotes(model: Model, handle: GeneralizedHandle, asked: number | undefined): Note[] {
  const { design, quadrature } = model;
  if (!model.converged && quadrature === 1 && design.zero?.kind === "zero" && design.random.length > 0)
    return [twoModesNote(design)];
  if (handle.remainingShift() <= ACCURATE) return quadrature === 1 ? laplaceNotes(model, asked) : [];
  const found = `The clusters of ${groupNames(design)} say so little, and differ so widely, that quadrature has not settled`;
  const cure = "Treat the estimates with caution, or use fewer random effects.";
  return [{ code: "rough-approximation", message: `${found}. ${cure}` }];
}

/**
 * Whether a fit is separated within clusters. Effects that can predict every row may still have a finite optimum, and
 * then quadrature settles on it. Beyond its reach, perfect prediction is taken for separation, unless there are so many
 * effects that it is bound to happen.
 */
export function growsWithoutEnd(design: Design, handle: GeneralizedHandle, asked: number | undefined): boolean {
  if (!handle.perfectWithinClusters()) return false;
  if (mostChosenNodes(design) > 1) return (asked ? chosenRule(design).shift : handle.remainingShift()) > ACCURATE;
  return design.n > design.random.reduce((effects, { group, columns }) => effects + group.count * columns.length, 0);
}

/** Withholds every Wald test of such a fit, and says why. */
export function separateWithinClusters(model: Model): Note {
  const { design, coefficients, thresholds } = model;
  const axis = (j: number) => Float64Array.from(coefficients, (_, i) => Number(i === j));
  model.separation = { rows: design.n, directions: coefficients.map((_, j) => axis(j)) };
  for (const estimate of [...coefficients, ...(thresholds ?? [])]) markSeparated(estimate);
  const constant = design.random.find(({ group }) => group.count < design.n && constantWithin(design.outcome, group));
  const [found, cure] = constant
    ? [`never varies within a cluster of ${constant.group.name}`, "Keep one row a cluster, and drop the term."]
    : [
        `is predicted perfectly within the clusters of ${groupNames(design)}`,
        "Remove the predictor that orders the outcome within each cluster, or use fewer random effects.",
      ];
  const verdict = "so neither the coefficients nor the variances have finite estimates or Wald tests";
  return {
    code: "separation",
    message: `${design.outcomeName} ${found} (separation), ${verdict}, and the numbers shown depend on the approximation. ${cure}`,
  };
}

/** A cluster of zeros may have a low mean or extra zeros. Where its effect has a mode for each, Laplace's deviance has a pole. */
function twoModesNote(design: Design): Note {
  const found = `The zeros in a cluster of ${groupNames(design)} may be extra zeros or come from a low mean, and the Laplace approximation fails between the two`;
  const cure =
    mostChosenNodes(design) > 1
      ? "Fit this model by itself and without --quadrature, to have the nodes chosen from the data."
      : "Use hurdle ~ in place of zero ~, or a single grouping.";
  return { code: "rough-approximation", message: `${found}. ${cure}` };
}

/** For the first term whose variance is too large for the Laplace approximation to outcomes of a few values. */
function laplaceNotes({ design, random, whitenedCovariances }: Model, asked: number | undefined): Note[] {
  if (!["successes", "categories"].includes(familyOf(design).support)) return [];
  const trials = design.weights ? sumOf(design.weights) : design.n;
  let start = 0;
  for (const [t, { group }] of design.random.entries()) {
    const size = random[t].sd.length;
    let variance = 0;
    for (let j = 0; j < size; j++) variance += whitenedCovariances[start + j * (size + 1)];
    start += size * size;
    if (variance <= WIDE || (trials >= FEW_TRIALS * group.count && variance < ENDLESS)) continue;
    const reachable = mostChosenNodes(design) > 1;
    if (reachable ? !asked : variance <= VERY_WIDE) continue;
    const found = `The clusters of ${group.name} say little and differ widely, so the Laplace approximation is rough.`;
    const cure = reachable
      ? "Fit this model by itself and without --quadrature, to have the nodes chosen from the data."
      : "Treat the variances with caution, or use fewer of them.";
    return [{ code: "rough-approximation", message: `${found} ${cure}` }];
  }
  return [];
}

const groupNames = ({ random }: Design): string => listed([...new Set(random.map(({ group }) => group.name))]);

function constantWithin(outcome: Float64Array, { codes, count }: Clusters): boolean {
  const last = new Float64Array(count);
  for (let row = 0; row < codes.length; row++) last[codes[row]] = outcome[row];
  return outcome.every((value, row) => value === last[codes[row]]);
}
