/** The tables of one candidate's effects and parameters. */
import { parametersTable, summaryCells, summaryColumns } from "../../bayes/document/tables.ts";
import type { Cell, TableBlock } from "../../report/document.ts";
import { formatNumber } from "../../report/format.ts";
import { counted } from "../../wording.ts";
import { linkFor } from "../families.ts";
import { diagramOf } from "../paths.ts";
import type { MediationFit, PosteriorSummary } from "../result.ts";
import { contrastText, effectLabels, outcomeUnit, valueText } from "./wording.ts";

const MOST_PARTICIPANTS = 200;
const PD = "pd is the probability of direction: that the effect has the sign of its median.";

function table(
  caption: string,
  labels: string[],
  level: number,
  rows: [Cell[], PosteriorSummary | null | undefined][],
  footnote?: string,
): TableBlock[] {
  const present = rows.flatMap(([names, summary]) => (summary ? [[...names, ...summaryCells(summary)]] : []));
  const columns = [...labels.map((label) => ({ label })), ...summaryColumns(level)];
  return present.length > 0 ? [{ kind: "table", caption, columns, rows: present, footnote }] : [];
}

export function naturalTable({ natural, specification, level }: MediationFit): TableBlock[] {
  if (!natural) return [];
  const { contrast, indirect, direct, total } = natural;
  const footnote = `What ${contrastText(specification.x, contrast)} does to ${outcomeUnit(specification)}, within participants and averaged over the trials, by simulation.`;
  return table(
    "Natural effects on the outcome's scale",
    ["Effect"],
    level,
    [
      [["Indirect"], indirect],
      [["Direct"], direct],
      [["Total"], total],
    ],
    footnote,
  );
}

export function effectsTable(fit: MediationFit): TableBlock[] {
  const { effects, specification, scale, level } = fit;
  const { mediatorFamilies, outcomeFamily, slopes, independentSlopes, moderator } = specification;
  const { products, paths } = effectLabels(fit);
  const rows = ["Within", "Between"].flatMap((where) =>
    [...products, ...paths].map(([name, label]): [Cell[], PosteriorSummary | null | undefined] => [
      [where, label],
      effects?.[name + where],
    ]),
  );
  const links = [...mediatorFamilies, outcomeFamily].map(linkFor).join(", ");
  const remarks = [
    ...(scale === "link"
      ? [
          `Paths are on their equations' link scales (${links}). ${diagramOf(mediatorFamilies).summable ? "So are their products." : "Their products mix those scales, so no sum of them is given."}`,
        ]
      : []),
    ...(slopes.length > 1 && !independentSlopes
      ? ["The within indirect effect includes the covariance of its paths' slopes."]
      : []),
    ...(moderator === null ? [] : [`Within effects are at the mean of ${moderator}.`]),
    PD,
  ];
  const caption =
    scale === "link" ? "Paths and their products, on the link scales" : `Effects of a unit of ${specification.x}`;
  return table(caption, ["Level", "Effect"], level, rows, remarks.join(" "));
}

export function conditionalTable(fit: MediationFit): TableBlock[] {
  const { conditional, effects, specification, scale, level } = fit;
  const { moderator } = specification;
  if (moderator === null || !conditional) return [];
  const rows = conditional.flatMap(({ at, effects: there }) =>
    effectLabels(fit).products.map(([name, label]): [Cell[], PosteriorSummary | null] => [
      [valueText(at), label],
      there[`${name}Within`],
    ]),
  );
  rows.push([["per unit", "Change in indirect"], effects?.moderationIndex ?? null]);
  const footnote = `The last row is the index of moderated mediation.${scale === "link" ? " All are on the link scales." : ""}`;
  return table(`Within-participant effects by ${moderator}`, [moderator, "Effect"], level, rows, footnote);
}

export function fitParametersTable({ parameters, priors, convergence, level }: MediationFit): TableBlock {
  // Thresholds and correlations have one prior for all.
  const groupOf = (name: string) => (name.startsWith("cor") ? "correlations" : "thresholds");
  const estimates = parameters && new Map(parameters.map((parameter) => [parameter.name, parameter]));
  return parametersTable(estimates, convergence, level, priors, groupOf);
}

/** Only where participants have paths of their own. */
export function participantsTable({ participants, level }: MediationFit): TableBlock[] {
  if (!participants) return [];
  const shown = participants.slice(0, MOST_PARTICIPANTS);
  const left = participants.length - shown.length;
  const rows = shown.map(({ participant, trials, effects }): [Cell[], PosteriorSummary] => [
    [participant, formatNumber(trials, "integer")],
    effects.indirectWithin,
  ]);
  const footnote = `The JSON result also has each participant's paths and total effect${left > 0 ? `, and ${counted(left, "more participant")}` : ""}.`;
  return table(
    "Each participant's indirect effect, as a product of paths",
    ["Participant", "Trials"],
    level,
    rows,
    footnote,
  );
}
