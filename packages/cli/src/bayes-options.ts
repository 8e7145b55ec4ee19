/** What the Bayesian commands share: the options of sampling, NAME=VALUE pairs, and the reading of saved fits. */
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { reading } from "./data.ts";
import { wholeNumber, workersOption } from "./number-options.ts";

export function addSamplingOptions(command: Command): Command {
  return command
    .optionsGroup("Sampling:")
    .option("--chains <count>", "(default: 4)", wholeNumber(1))
    .option("--draws <count>", "kept draws a chain (default: 1000)", wholeNumber(10))
    .option("--seed <number>", "(default: 1)", wholeNumber(0))
    .addOption(workersOption());
}

/** Saved fits, each named by its file, or by its whole path where files share a name. */
export async function readFits<Result>(paths: string[], read: (text: string, name: string) => Promise<Result>) {
  const short = paths.map((path) => basename(path, ".json"));
  const names = new Set(short).size === paths.length ? short : paths;
  const results = [];
  for (const [i, path] of paths.entries()) results.push({ name: names[i], result: await read(readText(path), path) });
  return results;
}

export function readText(path: string): string {
  return reading(path, () => new TextDecoder().decode(readFileSync(path)));
}

/** A parser for NAME=VALUE, which may be repeated. `example` shows one. */
export function pairs<Value>(
  example: string,
  parse: (text: string) => Value,
): (text: string, earlier?: Record<string, Value>) => Record<string, Value> {
  return (text, earlier) => {
    // A comma inside brackets belongs to the value.
    const entries = text.split(/,(?![^()]*\))/).map((item) => {
      const at = item.lastIndexOf("=");
      if (at < 1) throw new InvalidArgumentError(`Give a name and its value, such as ${example}.`);
      return [item.slice(0, at).trim(), parse(item.slice(at + 1))];
    });
    return { ...earlier, ...Object.fromEntries(entries) };
  };
}
