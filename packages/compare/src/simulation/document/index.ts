/** A simulation's report. */
import { noteBlocks } from "../../report/blocks.ts";
import type { Block, Document, Span } from "../../report/document.ts";
import { formatList, sentence } from "../../report/format.ts";
import { counted } from "../../wording.ts";
import type { SimulatedCondition, Simulation } from "../result.ts";
import { effectPlots, rejectionPlots, selectionPlots } from "./curves.ts";
import { statisticPlots } from "./statistic.ts";
import { effectTables, estimatesTable, modelsTable, selectionTable, testsTable } from "./tables.ts";

function section(text: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: "heading", text }, ...blocks] : [];
}

function overview({ conditions }: Simulation): Span[] {
  const distinct = (value: (condition: SimulatedCondition) => string | number | null) =>
    formatList([...new Set(conditions.map(value))].filter((found) => found !== null).map(String));
  const total = (key: "replicates" | "failed") => conditions.reduce((sum, condition) => sum + condition[key], 0);
  const size = `${counted(total("replicates"), "replicate")} in ${counted(conditions.length, "condition")}`;
  const failures = total("failed") === 0 ? "None failed" : `${counted(total("failed"), "replicate")} failed`;
  const estimator = distinct(({ reml }) => (reml ? "REML" : "ML"));
  const term = distinct((condition) => condition.term);
  return [
    `${size}, from seed ${distinct(({ seed }) => seed)}. ${failures}. `,
    `Models were fitted by ${estimator}, and tested at alpha = ${distinct(({ alpha }) => alpha)}.`,
    ...(term ? sentence` The effect is ${{ code: term }}.` : []),
  ];
}

/** The report of a simulation study, or of what is done of it so far. */
export function simulationDocument(simulation: Simulation): Document {
  return {
    title: simulation.title ?? "Simulation study",
    blocks: [
      { kind: "paragraph", text: overview(simulation) },
      modelsTable(simulation),
      ...section("The effect", [...effectPlots(simulation), ...effectTables(simulation)]),
      ...section("Tests", [...rejectionPlots(simulation), ...testsTable(simulation), ...statisticPlots(simulation)]),
      ...section("The models", [...selectionPlots(simulation), ...selectionTable(simulation)]),
      ...section("Estimates", [estimatesTable(simulation)]),
      ...noteBlocks(simulation.notes),
    ],
  };
}
