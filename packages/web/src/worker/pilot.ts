/** A power study that takes its truth from a fitted model. */
import type { Model } from "@ockham/compare";
import { familyChoice, topGroupings } from "@ockham/compare/internal";

/** The study's file. It tests the model's last term, and has a size to change. JSON's strings are YAML's too. */
export function pilotStudy(model: Model, fileName: string, weights?: string): string {
  const [formula, family, effect] = [
    JSON.stringify(model.formula),
    familyChoice(model),
    model.design.terms.at(-1)?.label,
  ];
  const [top] = topGroupings([model.design]);
  const [unit, count] = top ? [top.name, top.count] : ["rows", model.n];
  const lines = [
    "version: 2",
    `title: ${JSON.stringify(`Power, with ${fileName} as the pilot`)}`,
    "seed: 1",
    "replicates: 1000",
    family !== "gaussian" && `family: ${family}`,
    weights && `weights: ${JSON.stringify(weights)}`,
    // Clusters that several columns make up have no name in the data.
    !unit.includes(":") && `design:\n  extend: { ${JSON.stringify(unit)}: ${count} }`,
    "truth:",
    `  formula: ${formula}`,
    `  pilot: ${JSON.stringify(fileName)}`,
    "models:",
    `  - ${formula}`,
    effect && `effect: ${JSON.stringify(effect)}`,
    "alpha: 0.05",
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}
