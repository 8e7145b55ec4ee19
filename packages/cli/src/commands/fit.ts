/** `ockham fit`: one model in full. */
import { type SummaryOptions, summarize, summaryDocument } from "@ockham/compare";
import type { Command } from "commander";
import { addDfOptions, type ModelCommandFlags, onModel } from "../model-command.ts";
import { levelOption } from "../number-options.ts";
import { chosenFormat, emit } from "../output.ts";

const EXAMPLES = `
Examples:
  ockham fit examples/schools.csv "score ~ ses + sex" --cluster school --betas
  ockham fit examples/schools.csv "score ~ ses + (1 + ses | school)" --output report.html
  ockham fit examples/schools.csv "passed ~ ses + (1 | school)" --family binomial`;

export function register(program: Command): void {
  const command = program
    .command("fit")
    .summary("fit one model and show its estimates")
    .description("Fit one model, and show its coefficients, variance components, ICC, R² and criteria.")
    .addOption(levelOption())
    .option("--profile", "give profile intervals for the random effects, however large the model")
    .option("--no-profile", "leave those intervals out")
    .option("--betas", "add standardised coefficients")
    .option("--explained", "give the variance explained at each level, however large the model")
    .option("--no-explained", "leave that out")
    .addHelpText("after", EXAMPLES);
  onModel<ModelCommandFlags & SummaryOptions>(addDfOptions(command), (model, flags) => {
    const plotted = ["html", "docx"].includes(chosenFormat(flags)) || flags.plots !== undefined;
    const { df, level, profile, betas, explained } = flags;
    return emit(summarize(model, { df, level, profile, betas, explained, effects: plotted }), summaryDocument, flags);
  });
}
