/** The one check of a caller's options, since a misspelt one would otherwise give another model's result without a word. */
import { OckhamError } from "@ockham/core-wasm";
import { grouped, listed, nearestName, quoted } from "./wording.ts";

/** What an option must be. `wanted` ends the sentence "alpha must be …". */
export interface Rule {
  wanted: string;
  accepts(value: unknown): boolean;
}

/** A rule for each of a function's options. */
export type OptionRules<Options> = Record<keyof Options, Rule>;

const rule = (wanted: string, accepts: Rule["accepts"]): Rule => ({ wanted, accepts });
const isText = (value: unknown): boolean => typeof value === "string";
const isWithin = (value: unknown, least: number, most: number): boolean =>
  typeof value === "number" && value >= least && value <= most;

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): Rule {
  const range = most < Number.MAX_SAFE_INTEGER ? `from ${grouped(least)} to ${grouped(most)}` : `of ${least} or more`;
  return rule(`a whole number ${range}`, (value) => Number.isInteger(value) && isWithin(value, least, most));
}

function listOf({ wanted, accepts }: Rule): Rule {
  return rule(`a list in which each item is ${wanted}`, (value) => Array.isArray(value) && value.every(accepts));
}

function either(...rules: Rule[]): Rule {
  return rule(rules.map(({ wanted }) => wanted).join(", or "), (value) => rules.some((each) => each.accepts(value)));
}

/** The rules, as in `{ reml: is.flag, df: is.oneOf(dfMethods) }`. */
export const is = {
  flag: rule("true or false", (value) => typeof value === "boolean"),
  text: rule("text", isText),
  column: rule("a column's name", (value) => isText(value) && value !== ""),
  number: rule("a number", Number.isFinite),
  probability: rule("a number between 0 and 1", (value) => isWithin(value, Number.MIN_VALUE, 1) && value !== 1),
  seed: wholeNumber(0),
  mapping: rule("an object of names and values", isMapping),
  function: rule("a function", (value) => typeof value === "function"),
  signal: rule("an AbortSignal", (value) => value instanceof AbortSignal),
  wholeNumber,
  listOf,
  either,
  oneOf: (choices: readonly string[]): Rule =>
    rule(`one of ${listed(choices, 30)}`, (value) => choices.includes(value as string)),
  oneOrMore: (item: Rule): Rule => rule(`${item.wanted}, or a list of such`, either(item, listOf(item)).accepts),
  mappingOf: ({ wanted, accepts }: Rule): Rule =>
    rule(
      `an object in which each value is ${wanted}`,
      (value) => isMapping(value) && Object.values(value).every(accepts),
    ),
};

/**
 * The refusal of an option. Its message starts with the option's name, which the command replaces by its flag and the
 * page by its control's label.
 */
export function invalidOption(option: string, rest: string): OckhamError {
  return new OckhamError("invalid-option", `${option} ${rest}`, option);
}

/** Refuses one value that breaks its rule, or is missing. */
export function checkValue<Value>(option: string, value: Value, { wanted, accepts }: Rule): Value {
  if (accepts(value)) return value;
  if (value === undefined) throw invalidOption(option, `is missing. It must be ${wanted}.`);
  throw invalidOption(option, `must be ${wanted}, not ${shown(value)}.`);
}

/** Refuses an option that is unknown or breaks its rule. One that is undefined counts as not given. */
export function checkOptions<Options>(options: Options, rules: OptionRules<Options>): void {
  if (!isMapping(options)) {
    throw new OckhamError("invalid-option", `The options must be an object, not ${shown(options)}.`);
  }
  for (const name of Object.keys(options) as (keyof Options & string)[]) {
    if (options[name] === undefined) continue;
    if (!Object.hasOwn(rules, name)) throw unknownOption(name, Object.keys(rules));
    checkValue(name, options[name], rules[name]);
  }
}

function shown(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (Array.isArray(value)) return `[${listed(value.slice(0, 7).map(briefly), 6)}]`;
  return briefly(value);
}

function briefly(value: unknown): string {
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** The options of `prepare`, which users often give to a model instead. */
const dataOptions =
  /^(missing|repeat|long|compute|where|degroup|factor|numeric|levels|reference|contrasts|center|standardize)$/;

function unknownOption(name: string, known: string[]): OckhamError {
  const guess = nearestName(known, name);
  let cure = guess === undefined ? `The options are ${known.join(", ")}.` : `Did you mean ${guess}?`;
  if (dataOptions.test(name)) cure = `Apply it to the data first: prepare(data, { ${name}: … }).`;
  return new OckhamError("invalid-option", `There is no option ${quoted(name)} here. ${cure}`);
}
