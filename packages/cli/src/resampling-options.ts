/** The options with which `compare` and `select` repeat their choice on resamples. */
import type { Command } from "commander";
import { levelOption, wholeNumber, workersOption } from "./number-options.ts";

export interface ResamplingFlags {
  stability?: number;
  level?: number;
  seed?: number;
  workers?: number;
}

export function addResamplingOptions(command: Command): Command {
  return command
    .option("--stability <resamples>", "repeat the whole choice on resampled clusters or rows", wholeNumber(2))
    .addOption(levelOption("the intervals that allow for the choosing"))
    .option("--seed <number>", "the seed of the random draws (default: 1)", wholeNumber(Number.MIN_SAFE_INTEGER))
    .addOption(workersOption());
}
