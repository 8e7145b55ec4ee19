/** `ockham mediate-compare`: compares mediation fits that were saved earlier. */
import { compareMediations, readMediation } from "@ockham/compare";
import type { Command } from "commander";
import { readFits } from "../bayes-options.ts";
import { addReportOptions, emitMediation, type ReportFlags } from "../mediation-options.ts";

const EXAMPLES = `
Examples:
  ockham mediate-compare fixed.json slopes.json
  ockham mediate-compare candidates.json --output report.html`;

async function run(paths: string[], flags: ReportFlags): Promise<void> {
  await emitMediation(compareMediations(await readFits(paths, readMediation)), flags);
}

export function register(program: Command): void {
  const command = program
    .command("mediate-compare")
    .summary("compare or report saved mediation fits")
    .description(
      "Check that saved fits saw the same trials, compare all their candidates by PSIS-LOO, and report them.",
    )
    .argument("<fit...>", "a file from mediate --save, or its JSON output")
    .addHelpText("after", EXAMPLES);
  addReportOptions(command).action(run);
}
