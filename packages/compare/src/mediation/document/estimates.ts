/** The tables of one candidate's effects and parameters. */
import type { Cell, TableBlock, TableColumn } from "../../report/document.ts";
import { formatNumber, levelText } from "../../report/format.ts";
import { counted } from "../../wording.ts";
import { FAMILY_FACTS } from "../families.ts";
import { diagramOf } from "../paths.ts";
import type { MediationFit, PosteriorSummary } from "../result.ts";
import { contrastText, effectLabels, outcomeUnit, valueText } from "./wording.ts";

const MOST_PARTICIPANTS = 200;
const PD = "pd is the probability of direction: that the effect has the sign of its median.";

function summaryColumns(level: number): TableColumn[] {
  const labels = ["Mean", "SD", `${levelText(level)} lower`, "upper"];
  return [...labels.map((label) => ({ label, format: "estimate" as const })), { label: "pd", format: "p" }];
}

function summaryCells({ mean, sd, lower, upper, pDirection }: PosteriorSummary): Cell[] {
  return [mean, sd, lower, upper, pDirection];
}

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
  const links = [...mediatorFamilies, outcomeFamily].map((family) => FAMILY_FACTS[family].link).join(", ");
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

export function parametersTable({ parameters, priors, convergence, level }: MediationFit): TableBlock {
  const estimates = new Map(parameters?.map((parameter) => [parameter.name, parameter]));
  const stated = new Map(priors.map(({ parameter, prior }) => [parameter, prior]));
  // Thresholds and correlations have one prior for all.
  const priorOf = (name: string) =>
    stated.get(name) ?? stated.get(name.startsWith("cor") ? "correlations" : "thresholds") ?? null;
  const rows = convergence.quantities.flatMap(({ name, rhat, essBulk, essTail }) => {
    const estimate = estimates.get(name);
    const diagnostics = [Math.min(rhat, 100), essBulk, essTail];
    if (!parameters) return [[name, ...diagnostics]];
    return estimate ? [[name, ...summaryCells(estimate).slice(0, -1), ...diagnostics, priorOf(name)]] : [];
  });
  const diagnostics: TableColumn[] = [
    { label: "R̂", format: { decimals: 3 } },
    { label: "Bulk ESS", format: "integer" },
    { label: "Tail ESS", format: "integer" },
  ];
  const columns = parameters
    ? [...summaryColumns(level).slice(0, -1), ...diagnostics, { label: "Prior" }]
    : diagnostics;
  return {
    kind: "table",
    caption: parameters ? "Parameters" : "Convergence of each quantity",
    columns: [{ label: "Parameter" }, ...columns],
    rows,
  };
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
