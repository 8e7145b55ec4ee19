/** A simulation as one long table, with a row for every number and its Monte Carlo error. */
import { noteBlocks } from "../../report/blocks.ts";
import type { Cell, Document, TableColumn } from "../../report/document.ts";
import type { Average, Rate, SimulatedCondition, Simulation, StatisticSummary } from "../result.ts";
import { shownValue } from "./conditions.ts";
import { EFFECT_TESTS, modelName, otherEstimates, RULES, TESTS } from "./measures.ts";

type Entry = [
  measure: string,
  method: string | null,
  model: number | null,
  term: string | null,
  Rate | Average | null | undefined,
];

const ESTIMATE_MEASURES = ["mean", "bias", "rmse", "coverage", "empiricalSe", "modelSe"] as const;

function* spread(
  { quantiles, sizeCorrected }: StatisticSummary,
  of: string,
  model: number,
  term: string | null,
): Generator<Entry> {
  for (const quantile of quantiles ?? []) yield [`${of}Quantile`, String(quantile.probability), model, term, quantile];
  yield [`${of}SizeCorrected`, null, model, term, sizeCorrected];
}

function* entries(condition: SimulatedCondition): Generator<Entry> {
  for (const test of condition.tests) {
    const [earlier, later] = test.models.toSorted((a, b) => a - b);
    const against = earlier === later - 1 ? null : modelName(earlier);
    for (const key of [...TESTS, "verdict"] as const) yield ["rejection", key, later + 1, against, test[key]];
    yield* spread(test, "pair", later + 1, against);
  }
  for (const [i, model] of condition.models.entries()) {
    for (const rule of RULES) yield ["selection", rule, i + 1, null, model[rule]];
    yield ["singular", null, i + 1, null, model.singular];
    for (const key of EFFECT_TESTS) yield [key, null, i + 1, condition.term, model[key]];
    yield* spread(model, "effect", i + 1, condition.term);
    for (const [name, estimate] of [
      ...model.coefficients.map((own) => [own.name, own] as const),
      ...otherEstimates(model),
    ]) {
      for (const key of ESTIMATE_MEASURES) yield [key, null, i + 1, name, estimate[key]];
    }
  }
  for (const key of EFFECT_TESTS)
    for (const rule of RULES) yield [key, rule, null, condition.term, condition[key]?.[rule]];
  for (const statistic of condition.statistics) {
    for (const key of ["rate", "mean", "sd"] as const) yield ["statistic", key, null, statistic.name, statistic[key]];
  }
}

/** The tidy form of a simulation's results, for CSV. */
export function tidySimulationDocument({ title, varied, conditions, solutions, notes }: Simulation): Document {
  const fields = varied.flatMap((axis) => axis.fields);
  const rows: Cell[][] = conditions.flatMap((condition) => {
    const values = fields.map((field) => condition.values[field]);
    const settings = values.map((value) => (typeof value === "number" ? value : shownValue(value)));
    const start = [condition.condition, ...settings, condition.replicates, condition.failed];
    const found = [...entries(condition)].flatMap(([measure, method, model, term, number]): Cell[][] =>
      number
        ? [[...start, measure, method, model, term, "rate" in number ? number.rate : number.value, number.mcse]]
        : [],
    );
    return found.length > 0 ? found : [start];
  });
  for (const { field, values, value, estimate, mcse } of solutions) {
    const settings = fields.map((own) =>
      own === field
        ? value
        : typeof values[own] === "number"
          ? values[own]
          : own in values
            ? shownValue(values[own])
            : null,
    );
    rows.push([null, ...settings, null, null, "solution", null, null, field, estimate, mcse]);
  }
  const labels = ["condition", ...fields, "replicates", "failed", "measure", "method", "model", "term"];
  const columns: TableColumn[] = [
    ...labels.map((label) => ({ label })),
    { label: "value", format: "estimate" },
    { label: "mcse", format: "estimate" },
  ];
  return {
    title: title ?? "Simulation study",
    blocks: [{ kind: "table", caption: "Results", columns, rows }, ...noteBlocks(notes)],
  };
}
