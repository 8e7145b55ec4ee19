/** Each group of choices twice, side by side: as the library's options, and as the flags that mean the same. */
import type { DataOptions, FamilyChoice, FitOptions, ReadOptions } from "@ockham/compare";
import { parseMissingCodes } from "@ockham/compare/internal";
import type { Analysis } from "./analysis.ts";
import type { Flags } from "./command.ts";

/** Names a table to the worker, which reads the file once for each `reading`. */
export interface TableRequest {
  file: File;
  fileNumber: number;
  reading: Omit<ReadOptions, keyof DataOptions>;
  preparing: DataOptions;
}

/** An empty box is an option that was not given. */
export function given(text: string): string | undefined {
  return text.trim() || undefined;
}

/** What is not a number stays text, for the library to refuse in the user's own spelling. */
export function givenNumber(text: string): number | undefined {
  return given(text) === undefined ? undefined : ((Number.isNaN(Number(text)) ? text.trim() : Number(text)) as number);
}

/** The boxes that are filled in. */
export function allGiven(texts: string[]): string[] {
  return texts.flatMap((text) => given(text) ?? []);
}

/** The items of a box that takes several, between commas. */
export function givenList(text: string): string[] {
  return allGiven(text.split(","));
}

/** A list as one value of a flag. */
export function joined(names: string[]): string | undefined {
  return names.join(",") || undefined;
}

/** `smoker=no` as its name and its value. */
export function namedValue(pair: string): [string, string] {
  const [name, ...value] = pair.split("=");
  return [name.trim(), value.join("=")];
}

/** Texts such as `phase=pre,post` as an option, which is not given if there are none. */
export function byName<Value>(pairs: string[], read: (value: string) => Value): Record<string, Value> | undefined {
  const entries = pairs.map(namedValue).map(([name, value]) => [name, read(value)]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const someOf = (items: string[]) => (items.length > 0 ? items : undefined);

/** Only what is set is given, so the options can be written into a study's file. */
export function tableOptions(analysis: Analysis): Pick<TableRequest, "reading" | "preparing"> {
  const { long, index, caseId } = analysis;
  const stacking = {
    long: byName(long, givenList),
    index: index.includes("=") ? byName([index], givenList) : given(index),
    caseId: given(caseId),
  };
  return {
    reading: {
      header: analysis.noHeader ? false : undefined,
      sheet: given(analysis.sheet),
      encoding: given(analysis.encoding),
      separator: analysis.separator || undefined,
      decimal: analysis.decimal === "" ? undefined : analysis.decimal === "comma" ? "," : ".",
      skip: givenNumber(analysis.skip),
      notMissing: someOf(givenList(analysis.notMissing)),
    },
    // In the order in which they are applied.
    preparing: {
      missing: someOf(parseMissingCodes(analysis.missing)),
      repeat: analysis.repeat || undefined,
      unweighted: analysis.unweighted || undefined,
      ...(long.length > 0 && stacking),
      compute: someOf(allGiven(analysis.compute)),
      where: given(analysis.where),
      degroup: someOf(analysis.degroup),
      factor: someOf(analysis.factor),
      numeric: someOf(analysis.numeric),
      levels: byName(analysis.levels, givenList),
      reference: byName(analysis.reference, String),
      contrasts: byName(analysis.contrasts, String) as DataOptions["contrasts"],
      center: someOf(analysis.center),
      standardize: analysis.standardize || undefined,
    },
  };
}

export function tableFlags(analysis: Analysis): Flags {
  const { long } = analysis;
  return {
    "no-header": analysis.noHeader,
    sheet: given(analysis.sheet),
    encoding: given(analysis.encoding),
    separator: analysis.separator === "\t" ? "tab" : analysis.separator || undefined,
    decimal: given(analysis.decimal),
    skip: given(analysis.skip),
    "not-missing": given(analysis.notMissing),
    missing: given(analysis.missing),
    repeat: analysis.repeat || undefined,
    unweighted: analysis.unweighted,
    ...(long.length > 0 && { long, index: given(analysis.index), "case-id": given(analysis.caseId) }),
    compute: allGiven(analysis.compute),
    where: given(analysis.where),
    degroup: joined(analysis.degroup),
    factor: joined(analysis.factor),
    numeric: joined(analysis.numeric),
    levels: analysis.levels,
    reference: analysis.reference,
    contrasts: analysis.contrasts.map((pair) => pair.replace(/^\*=/, "")),
    center: joined(analysis.center),
    standardize: analysis.standardize,
  };
}

export function modelOptions({ family, method, weights }: Analysis): FitOptions {
  const reml = method === "" ? undefined : method === "reml";
  return { family: (family as FamilyChoice) || undefined, reml, weights: weights || undefined };
}

/** With the data's flags. */
export function modelFlags(analysis: Analysis): Flags {
  const { family, method, weights } = analysis;
  return {
    family: family || undefined,
    ml: method === "ml",
    reml: method === "reml",
    weights: weights || undefined,
    ...tableFlags(analysis),
  };
}

/** The formulas that are filled in, and their families where each has its own. */
export function listedModels({ models, families, family }: Analysis): { formulas: string[]; family?: FamilyChoice[] } {
  const own = models.flatMap((text, i) => (given(text) ? ((families[i] || family || "gaussian") as FamilyChoice) : []));
  return { formulas: allGiven(models), family: families.length > 0 ? own : undefined };
}
