/** The tables of a simulation's report. */
import type { Cell, TableBlock, TableColumn } from "../../report/document.ts";
import { formatNumber } from "../../report/format.ts";
import type { SimulatedCondition, Simulation } from "../result.ts";
import { conditionCells, conditionColumns } from "./conditions.ts";
import {
  effectAfterSelection,
  effectInModels,
  modelName,
  type NamedRate,
  pairName,
  RULE_NAMES,
  RULES,
  shownEffectTests,
  TEST_NAMES,
  TESTS,
} from "./measures.ts";

interface RateRow {
  subject: Cell[];
  rates: NamedRate[];
}

/** A table with a column for each rate that some condition has; none if there is no such rate. */
function rateTable(
  simulation: Simulation,
  caption: string,
  subject: TableColumn[],
  rowsOf: (condition: SimulatedCondition) => RateRow[],
): TableBlock[] {
  const names = new Set<string>();
  const present = new Set<string>();
  let largestError = 0;
  const rows = simulation.conditions.flatMap((condition) =>
    rowsOf(condition).map(({ subject, rates }) => {
      for (const [name, rate] of rates) {
        names.add(name);
        if (rate) present.add(name);
        largestError = Math.max(largestError, rate?.mcse ?? 0);
      }
      return { start: [...conditionCells(simulation, condition), ...subject], rates: new Map(rates) };
    }),
  );
  const labels = [...names].filter((name) => present.has(name));
  if (labels.length === 0) return [];
  return [
    {
      kind: "table",
      caption,
      columns: [
        ...conditionColumns(simulation),
        ...subject,
        ...labels.map((label): TableColumn => ({ label, format: "proportion" })),
      ],
      rows: rows.map(({ start, rates }) => [...start, ...labels.map((label) => rates.get(label)?.rate ?? null)]),
      footnote: `Monte Carlo standard errors are at most ${formatNumber(largestError, { decimals: 4 })}.`,
    },
  ];
}

function hasChoice({ conditions }: Simulation): boolean {
  return conditions.some(({ models }) => models.length > 1);
}

export function modelsTable({ conditions }: Simulation): TableBlock[] {
  const hasFamilies = conditions.some(({ models }) => models.some(({ family }) => family !== "gaussian"));
  const rows = conditions.flatMap(({ models }) =>
    models.map(({ formula, family, parameters }, i): [string, Cell[]] => [
      `${i} ${parameters} ${family} ${formula}`,
      [modelName(i), [{ code: formula }], ...(hasFamilies ? [family] : []), parameters],
    ]),
  );
  const columns: TableColumn[] = [
    { label: "Model" },
    { label: "Formula" },
    ...(hasFamilies ? [{ label: "Family" }] : []),
    { label: "Parameters", format: "integer" },
  ];
  return rows.length > 0
    ? [{ kind: "table", caption: "Candidate models", columns, rows: [...new Map(rows).values()] }]
    : [];
}

export function testsTable(simulation: Simulation): TableBlock[] {
  const subject: TableColumn[] = [{ label: "Models" }, { label: [{ italic: "df" }], format: "integer" }];
  return rateTable(simulation, "How often each test rejected the smaller model", subject, ({ tests }) =>
    tests.flatMap((test) =>
      test.chisq
        ? [
            {
              subject: [pairName(test), test.df],
              rates: [["Verdict", test.verdict], ...TESTS.map((key): NamedRate => [TEST_NAMES[key], test[key]])],
            },
          ]
        : [],
    ),
  );
}

export function selectionTable(simulation: Simulation): TableBlock[] {
  const chosen = hasChoice(simulation) ? "each model was chosen, and how often its" : "the";
  const caption = `How often ${chosen} fit was singular`;
  return rateTable(simulation, caption, [{ label: "Model" }], ({ models }) =>
    models.map((model, i) => ({
      subject: [modelName(i)],
      rates: [
        ...(models.length > 1 ? RULES : []).map((rule): NamedRate => [RULE_NAMES[rule], model[rule] ?? null]),
        ["Singular", model.singular],
      ],
    })),
  );
}

export function effectTables(simulation: Simulation): TableBlock[] {
  const where = hasChoice(simulation) ? ", in each model and after selection" : "";
  return shownEffectTests(simulation).flatMap(({ key, name }) =>
    rateTable(simulation, `How often ${name} rejected the effect${where}`, [], (condition) => [
      { subject: [], rates: [...effectInModels(condition, key), ...effectAfterSelection(condition, key)] },
    ]),
  );
}
