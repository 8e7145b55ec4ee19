/** A simulation's report. */
import { noteBlocks } from "../../report/blocks.ts";
import type { Block, Document, Span } from "../../report/document.ts";
import { formatList, formatPercent, sentence } from "../../report/format.ts";
import { counted } from "../../wording.ts";
import type { SimulatedCondition, Simulation } from "../result.ts";
import { conditionName, shortName } from "./conditions.ts";
import { effectPlots, rejectionPlots, selectionPlots } from "./curves.ts";
import { estimatesTables, quantileTables, statisticsTable } from "./estimates.ts";
import { shownEffectTests } from "./measures.ts";
import { statisticPlots } from "./statistic.ts";
import { effectTables, modelsTable, selectionTable, testsTable } from "./tables.ts";

function section(text: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: "heading", text }, ...blocks] : [];
}

function overview(simulation: Simulation): Span[] {
  const { conditions } = simulation;
  const distinct = (value: (condition: SimulatedCondition) => string | number | null) =>
    [...new Set(conditions.map(value))].filter((found) => found !== null).map(String);
  const run = [...new Map(conditions.map((own) => [own.condition, own])).values()];
  const total = (key: "replicates" | "failed") => run.reduce((sum, condition) => sum + condition[key], 0);
  const size = `${counted(total("replicates"), "replicate")} in ${counted(run.length, "condition")}`;
  const failures = total("failed") === 0 ? "None failed" : `${counted(total("failed"), "replicate")} failed`;
  const opening = `${size}, from seed ${formatList(distinct(({ seed }) => seed))}. ${failures}.`;
  if (conditions.every(({ models }) => models.length === 0)) return [opening];
  const estimator = formatList(distinct(({ reml }) => (reml ? "REML" : "ML")));
  const rules = distinct(
    ({ quadrature }) =>
      quadrature && (quadrature > 1 ? `adaptive quadrature with ${quadrature} nodes` : "the Laplace approximation"),
  );
  const terms = distinct(({ term }) => term);
  const [{ key, name }] = shownEffectTests(simulation);
  return [
    `${opening} Models were compared by ${estimator}, and tested at alpha = ${formatList(distinct(({ alpha }) => alpha))}.`,
    ...(rules.length > 0 ? [` Random effects were integrated out by ${formatList(rules)}.`] : []),
    ...(terms.length > 0
      ? sentence` The ${terms.length > 1 ? "effects are" : "effect is"} ${{ code: terms.join(", ") }}, decided by ${key === "power" ? "the test that compare takes for each model" : name}.`
      : []),
  ];
}

const roughly = (number: number) =>
  String(Math.abs(number) < 1000 ? Number(number.toPrecision(3)) : Math.round(number));

function solutionBlocks({ solutions, varied }: Simulation): Block[] {
  return solutions.map(({ field, power, values, value, estimate, lower, upper }) => {
    const where = conditionName(
      varied.filter(({ fields }) => fields.every((own) => own in values)),
      { values },
    );
    const [middle, least, most] = [estimate, lower, upper].map((number) => roughly(number));
    const curve =
      lower < upper
        ? ` The power curve crosses it at ${middle}, with a 95% Monte Carlo interval from ${least} to ${most}.`
        : "";
    const answer = `${formatPercent(power, Number.isInteger(Math.fround(100 * power)) ? 0 : 1)} power takes ${shortName({ name: field })} = ${value}.`;
    return { kind: "paragraph", text: [`${where ? `With ${where}, ` : ""}${answer}${curve}`] };
  });
}

/** The report of a simulation study, or of what is done of it so far. */
export function simulationDocument(simulation: Simulation): Document {
  const quantiles = quantileTables(simulation);
  return {
    title: simulation.title ?? "Simulation study",
    blocks: [
      ...solutionBlocks(simulation),
      { kind: "paragraph", text: overview(simulation) },
      ...modelsTable(simulation),
      ...section("The effect", [...effectPlots(simulation), ...effectTables(simulation), ...quantiles.effect]),
      ...section("Tests", [
        ...rejectionPlots(simulation),
        ...testsTable(simulation),
        ...statisticPlots(simulation),
        ...quantiles.pairs,
      ]),
      ...section("The models", [...selectionPlots(simulation), ...selectionTable(simulation)]),
      ...section("Estimates", estimatesTables(simulation)),
      ...section("The module’s statistics", statisticsTable(simulation)),
      ...noteBlocks(simulation.notes),
    ],
  };
}
