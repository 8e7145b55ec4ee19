/** `ockham predict`: fitted values and residuals, or predictions for new rows. */
import { longPredictions } from "@ockham/compare/internal";
import { type Command, Option } from "commander";
import { loadData } from "../data.ts";
import { type ModelCommandFlags, onModel } from "../model-command.ts";
import { emitLong } from "../output.ts";

interface PredictFlags extends ModelCommandFlags {
  new?: string;
  random: boolean;
  link?: boolean;
}

const EXAMPLES = `
Examples:
  ockham predict examples/schools.csv "score ~ ses + (1 | school)" --output residuals.csv
  ockham predict examples/schools.csv "score ~ ses + (1 | school)" --new applicants.csv --no-random`;

export function register(program: Command): void {
  // These options would centre or scale the new rows by their own means, and not by the fitted rows'.
  const fromData = ["standardize", "center", "degroup"];
  const command = program
    .command("predict")
    .summary("list fitted values and residuals, or predict new rows")
    .description("Fit one model, and list its fitted values and residuals, or its predictions for another file.")
    .addOption(new Option("--new <file>", "predict these rows; a new cluster's effects are 0").conflicts(fromData))
    .option("--no-random", "leave out the random effects")
    .option("--link", "give the linear predictor, in place of the outcome's mean")
    .addHelpText("after", EXAMPLES);
  onModel<PredictFlags>(command, async (model, flags) => {
    const { header, encoding, separator, decimal, skip, missing } = flags;
    const rows =
      flags.new === undefined
        ? undefined
        : await loadData(flags.new, { header, encoding, separator, decimal, skip, missing });
    const list = longPredictions(model, rows, { random: flags.random, scale: flags.link ? "link" : "response" });
    await emitLong(list, flags);
  });
}
