/** `ockham replicate`: writes out the data of one replicate of a simulation study. */
import { generatedData } from "@ockham/compare";
import { replicateDocument } from "@ockham/compare/internal";
import type { Command } from "commander";
import { wholeNumber } from "../number-options.ts";
import { addOutputOptions, chosenFormat, emit, type OutputOptions } from "../output.ts";
import { addStudyOptions, openStudy, type StudyFlags } from "../simulation/study-file.ts";
import { checkTargets } from "../targets.ts";

interface Flags extends StudyFlags, OutputOptions {
  condition: number;
  replicate: number;
}

const EXAMPLES = `
Examples:
  ockham replicate examples/random-slope.yaml
  ockham replicate study.yaml --condition 3 --replicate 417 --output odd-one.csv`;

export function register(program: Command): void {
  const command = addStudyOptions(program.command("replicate"))
    .summary("write out one simulated data set")
    .description("Write out the data of one replicate of a simulation study, as CSV.")
    .option("--condition <number>", "the condition, counted from 1", wholeNumber(1), 1)
    .option("--replicate <number>", "the replicate, counted from 1", wholeNumber(1), 1)
    .addHelpText("after", EXAMPLES);
  addOutputOptions(command).action(async (path: string, flags: Flags) => {
    const { plan, inputs } = await openStudy(path, flags);
    checkTargets(command, inputs);
    const data = await generatedData(plan, flags.condition, flags.replicate);
    await emit(data, replicateDocument, { ...flags, format: chosenFormat(flags, "csv") });
  });
}
