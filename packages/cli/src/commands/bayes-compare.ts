/** `ockham bayes-compare`: compares Bayesian fits that were saved earlier. */
import { bayesDocument, compareBayes, readBayes } from "@ockham/compare";
import type { Command } from "commander";
import { readFits } from "../bayes-options.ts";
import { addOutputOptions, emit, type OutputOptions } from "../output.ts";

const EXAMPLES = `
Examples:
  ockham bayes-compare intercepts.json slopes.json
  ockham bayes-compare slopes.json --output report.docx`;

export function register(program: Command): void {
  const command = program
    .command("bayes-compare")
    .summary("compare or report saved Bayesian fits")
    .description("Check that saved fits saw the same rows, compare all their models by PSIS-LOO, and report them.")
    .argument("<fit...>", "a file from bayes --save, or its JSON output")
    .addHelpText("after", EXAMPLES);
  addOutputOptions(command).action(async (paths: string[], flags: OutputOptions) =>
    emit(compareBayes(await readFits(paths, readBayes)), bayesDocument, flags),
  );
}
