/** The tables of a simulation's averages: estimates, quantiles, and a module's statistics. */
import type { Cell, TableBlock, TableColumn } from "../../report/document.ts";
import { formatPercent } from "../../report/format.ts";
import type { SimulatedCondition, SimulatedEstimate, SimulatedModel, Simulation, StatisticSummary } from "../result.ts";
import { PROBABILITIES } from "../tally/quantiles.ts";
import { conditionCells, conditionColumns } from "./conditions.ts";
import { modelName, otherEstimates, pairName } from "./measures.ts";

const numbers = (...labels: string[]) => labels.map((label): TableColumn => ({ label, format: "estimate" }));

/** A table with rows for each condition, without the columns that are empty; none if it has no rows. */
function table(
  simulation: Simulation,
  { caption, columns, footnote }: Pick<TableBlock, "caption" | "columns" | "footnote">,
  rowsOf: (condition: SimulatedCondition) => (Cell | undefined)[][],
): TableBlock[] {
  const rows = simulation.conditions.flatMap((condition) =>
    rowsOf(condition).map((row) => [...conditionCells(simulation, condition), ...row]),
  );
  const all = [...conditionColumns(simulation), ...columns];
  const kept = [...all.keys()].filter((column) => rows.some((row) => (row[column] ?? null) !== null));
  if (rows.length === 0) return [];
  return [
    {
      kind: "table",
      caption,
      columns: kept.map((column) => all[column]),
      rows: rows.map((row) => kept.map((column) => row[column] ?? null)),
      footnote,
    },
  ];
}

/** Intercepts are left out wherever a model has other coefficients. */
export function estimatesTables(simulation: Simulation): TableBlock[] {
  const { conditions } = simulation;
  const columns = (subject: string): TableColumn[] => [
    ...[{ label: "Model" }, { label: subject }],
    ...numbers("Truth", "Mean", "Bias", "MCSE", "RMSE", "Empirical SE", "Model SE"),
    { label: "Coverage", format: "proportion" },
  ];
  const rows =
    (estimatesOf: (model: SimulatedModel) => [string, SimulatedEstimate][]) => (condition: SimulatedCondition) =>
      condition.models.flatMap((model, m) =>
        estimatesOf(model).map(([name, { truth, mean, bias, rmse, empiricalSe, modelSe, coverage }]) => [
          ...[
            `${modelName(m)}${model.reml ? " (REML)" : ""}`,
            name,
            truth,
            mean?.value,
            bias?.value,
            (bias ?? mean)?.mcse,
          ],
          ...[rmse?.value, empiricalSe?.value, modelSe?.value, coverage?.rate],
        ]),
      );
  const fixed = ({ coefficients }: SimulatedModel) =>
    coefficients.flatMap((own): [string, SimulatedEstimate][] =>
      own.name !== "(Intercept)" || coefficients.length === 1 ? [[own.name, own]] : [],
    );
  const has = (kind: string) => conditions.some(({ intervals }) => intervals === kind);
  const interval = [
    has("wald") && "the Wald interval",
    (has("fit") || has("profile")) && "the interval that fit prints",
  ]
    .filter(Boolean)
    .join(", or ");
  const footnote = `Estimates are by ML unless marked. MCSE is the Monte Carlo standard error of the bias. Coverage is that of ${interval} at 1 − alpha.`;
  const profiles = has("profile")
    ? "Coverage is that of the profile interval, and the model’s SE is its width over 2z."
    : "For the coverage of SDs and correlations, set intervals: profile.";
  return [
    ...table(
      simulation,
      { caption: "Estimates of the fixed effects", columns: columns("Coefficient"), footnote },
      rows(fixed),
    ),
    ...table(
      simulation,
      { caption: "Estimates of the other parameters", columns: columns("Parameter"), footnote: profiles },
      rows(otherEstimates),
    ),
  ];
}

export function quantileTables(simulation: Simulation): { effect: TableBlock[]; pairs: TableBlock[] } {
  const tableOf = (
    subject: string,
    caption: string,
    summariesOf: (condition: SimulatedCondition) => [string, StatisticSummary][],
  ) => {
    const columns: TableColumn[] = [
      { label: subject },
      ...numbers(...PROBABILITIES.map((share) => formatPercent(share, 0))),
      { label: "Size-corrected power", format: "proportion" },
    ];
    return table(simulation, { caption, columns }, (condition) =>
      summariesOf(condition).flatMap(([name, { quantiles, sizeCorrected }]) =>
        quantiles ? [[name, ...quantiles.map(({ value }) => value), sizeCorrected?.rate]] : [],
      ),
    );
  };
  return {
    effect: tableOf("Model", "Quantiles of the effect’s likelihood-ratio statistic", ({ models }) =>
      models.map((model, m) => [modelName(m), model]),
    ),
    pairs: tableOf("Models", "Quantiles of the likelihood-ratio statistic", ({ tests }) =>
      tests.map((test) => [pairName(test), test]),
    ),
  };
}

export function statisticsTable(simulation: Simulation): TableBlock[] {
  const columns: TableColumn[] = [
    { label: "Statistic" },
    { label: "Rate", format: "proportion" },
    ...numbers("Mean", "SD", "MCSE"),
    { label: "Missing", format: "integer" },
  ];
  return table(simulation, { caption: "What the module’s statistic gave", columns }, ({ statistics }) =>
    statistics.map(({ name, rate, mean, sd, missing }) => [
      name,
      rate?.rate,
      mean?.value,
      sd?.value,
      (rate ?? mean)?.mcse,
      missing || null,
    ]),
  );
}
