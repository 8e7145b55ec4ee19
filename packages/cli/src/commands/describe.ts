/** `ockham describe`: shows what was read from a data file. */
import { describe, describeDocument } from "@ockham/compare";
import type { Command } from "commander";
import { addDataOptions, DATA_FILE, type DataFlags, loadData } from "../data.ts";
import { addOutputOptions, emit, type OutputOptions } from "../output.ts";

const EXAMPLES = `
Examples:
  ockham describe examples/reaction.csv
  ockham describe survey.xlsx age income --sheet "Wave 2" --missing 999
  ockham describe examples/schools.csv --where "size > 300" --degroup ses:school`;

export function register(program: Command): void {
  const command = program
    .command("describe")
    .summary("show what is read from a data file")
    .description("Show each column's type, its levels or range, and how many of its values are missing.")
    .argument("<data>", DATA_FILE)
    .argument("[columns...]", "the columns to show (default: all)")
    .addHelpText("after", EXAMPLES);
  addOutputOptions(addDataOptions(command)).action(
    async (path: string, names: string[], options: DataFlags & OutputOptions) => {
      const columns = names.length > 0 ? names : undefined;
      await emit(describe(await loadData(path, options, columns), columns), describeDocument, options);
    },
  );
}
