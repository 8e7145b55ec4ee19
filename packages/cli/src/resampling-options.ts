/** The options with which `compare` and `select` repeat their choice on resamples. */
import type { Command } from "commander";
import { levelOption } from "./model-command.ts";
import { wholeNumber } from "./whole-number.ts";

export interface ResamplingFlags {
  stability?: number;
  level?: number;
  seed?: number;
  workers?: number;
}

export function addResamplingOptions(command: Command): Command {
  const level = levelOption();
  level.description = "the coverage of the intervals that allow for the choosing (default: 0.95)";
  return command
    .option("--stability <resamples>", "repeat the whole choice on resampled clusters or rows", wholeNumber(2))
    .addOption(level)
    .option("--seed <number>", "the seed of the random draws (default: 1)", wholeNumber(Number.MIN_SAFE_INTEGER))
    .option("--workers <count>", "the number of threads (default: one for each core)", wholeNumber(1));
}
