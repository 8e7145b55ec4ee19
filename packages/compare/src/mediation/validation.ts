/** Checks on the values of options, which may come from a file or from untyped code. */
import { OckhamError } from "@ockham/core-wasm";
import { formatList, formatNumber } from "../report/format.ts";
import { foldCase, quoted, suggestion } from "../wording.ts";

export function invalid(message: string): OckhamError {
  return new OckhamError("invalid-option", message);
}

function shown(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "this list" : "a mapping";
  return String(value);
}

/** The refusal of an option's value. */
export function mustBe(option: string, kind: string, value: unknown): OckhamError {
  return invalid(
    value === undefined
      ? `${option} is missing. It must be ${kind}.`
      : `${option} must be ${kind}, not ${shown(value)}.`,
  );
}

export function columnName(option: string, value: unknown): string {
  if (typeof value !== "string" || value === "") throw mustBe(option, "the name of a column", value);
  return value;
}

export function listOf(option: string, value: unknown): string[] {
  const items = typeof value === "string" ? value.split(",").map((item) => item.trim()) : (value ?? []);
  if (!Array.isArray(items) || items.some((item) => typeof item !== "string"))
    throw mustBe(option, "a list of names", value);
  return items.filter((item) => item !== "");
}

export function numbersOf(option: string, value: unknown): number[] {
  if (!Array.isArray(value) || !value.every(Number.isFinite)) throw mustBe(option, "a list of numbers", value);
  return [...value];
}

/** One of `choices`, in any letter case. */
export function choiceOf<Choice extends string>(option: string, value: unknown, choices: readonly Choice[]): Choice {
  const choice = typeof value === "string" ? choices.find((each) => each === foldCase(value)) : undefined;
  if (choice === undefined) throw mustBe(option, formatList(choices, "or"), value);
  return choice;
}

export function flagOf(option: string, value: unknown): boolean {
  if (value !== undefined && typeof value !== "boolean") throw mustBe(option, "true or false", value);
  return value === true;
}

export function wholeNumber(option: string, value: unknown, least: number, most: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  throw mustBe(option, `a whole number from ${least} to ${formatNumber(most, "integer")}`, value);
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Refuses a key that is not among `known`, since a misspelt option would silently give another model. */
export function checkKeys(subject: string, given: object, known: readonly string[]): void {
  const stray = Object.keys(given).find((key) => !known.includes(key));
  if (stray !== undefined) throw invalid(`${subject} has no option ${quoted(stray)}. ${suggestion(known, stray)}`);
}
