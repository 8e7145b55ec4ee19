/** Saved fits: reading one, and putting those of several files side by side. */
import { OckhamError } from "@ockham/core-wasm";
import type { ZodType } from "zod";
import { checkModelCount } from "../loo/comparison.ts";
import { isMapping } from "../options.ts";
import { type BayesResult, FORMAT, VERSION } from "./result.ts";

export function checkVersion(name: string, version: unknown, known: number): void {
  if (typeof version === "number" && version > known) {
    const message = `${name} has version ${version}, and this Ockham reads up to ${known}. Update Ockham.`;
    throw new OckhamError("newer-format", message);
  }
  if (version !== known) throw new OckhamError("invalid-file", `${name} has no valid version. It must be ${known}.`);
}

/** A kind of saved fit. */
export interface SavedFormat {
  format: string;
  version: number;
  /** What a message calls it, and the command that saves it. */
  noun: string;
  command: string;
  schema(): Promise<ZodType>;
}

/** The content of a saved fit, which `name` stands for in messages. */
export async function readSaved(text: string, name: string, kind: SavedFormat): Promise<unknown> {
  const notSaved = (cause: string) =>
    new OckhamError(
      "invalid-file",
      `${name} is not a saved ${kind.noun}: ${cause}. Save one with ockham ${kind.command} --save.`,
    );
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch {
    throw notSaved("it is not whole, valid JSON");
  }
  if (!isMapping(content) || content.format !== kind.format) throw notSaved(`its format is not ${kind.format}`);
  checkVersion(name, content.version, kind.version);
  const [issue] = (await kind.schema()).safeParse(content).error?.issues ?? [];
  if (issue) throw notSaved(`${issue.path.join(".")} is missing or damaged`);
  return content;
}

/** A result of `bayes` from its JSON, which `name` stands for in messages. */
export function readBayes(text: string, name = "The saved fit"): Promise<BayesResult> {
  const schema = async () => (await import("./saved-schema.ts")).savedBayes;
  const kind = { format: FORMAT, version: VERSION, noun: "Bayesian fit", command: "bayes", schema };
  return readSaved(text, name, kind) as Promise<BayesResult>;
}

/**
 * The fits of several named results. A fit called "model" takes its result's name, and fits whose names clash get that
 * in front of theirs. `source` is the function that makes such results.
 */
export function namedFits<Fit extends { name: string; level: number }>(
  results: readonly { name: string; result: { format: string; models: Fit[] } }[],
  format: string,
  source: string,
): Fit[] {
  const invalid = (message: string) => new OckhamError("invalid-option", message);
  const stray = results.find(({ result }) => result?.format !== format);
  if (stray) throw invalid(`${stray.name} is not a result of ${source}. Give each as { name, result }.`);
  const given = results.flatMap(({ name, result }) => result.models.map((fit) => ({ from: name, fit })));
  checkModelCount(given.length);
  const fits = given.map(({ from, fit }) => {
    if (fit.name === "model") return { ...fit, name: from };
    const clashes = given.some((other) => other.fit !== fit && other.fit.name === fit.name);
    return clashes ? { ...fit, name: `${from}: ${fit.name}` } : fit;
  });
  const twice = fits.find(({ name }, i) => fits.findIndex((other) => other.name === name) < i);
  if (twice) throw invalid(`Two of the fits are named ${twice.name}. Give each once, under its own name.`);
  if (fits.some(({ level }) => level !== fits[0].level)) {
    throw invalid(
      "These fits have intervals of different levels, so they cannot share a report. Fit them with one --level.",
    );
  }
  return fits;
}
