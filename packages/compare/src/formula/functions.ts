/** The functions that a formula may call, and the matching of their arguments. */
import { exponentials, logs } from "@ockham/core-wasm";
import { nearestName, quoted } from "../wording.ts";
import type { Call, Expression, Settings } from "./expression.ts";
import { formulaLimits } from "./limits.ts";
import { syntaxError } from "./tokens.ts";

/** A function of one number, as a function of a column. */
export function each(apply: (x: number) => number): (input: Float64Array) => Float64Array {
  return (input) => {
    const result = new Float64Array(input.length);
    for (let row = 0; row < input.length; row++) result[row] = apply(input[row]);
    return result;
  };
}

/** The functions that act on each number of a column. */
export const elementwise = new Map<string, (input: Float64Array) => Float64Array>([
  ["log", logs],
  ["log2", each(Math.log2)],
  ["log10", each(Math.log10)],
  ["log1p", each(Math.log1p)],
  ["sqrt", each(Math.sqrt)],
  ["exp", exponentials],
  ["abs", each(Math.abs)],
  ["sin", each(Math.sin)],
  ["cos", each(Math.cos)],
  ["floor", each(Math.floor)],
  ["ceiling", each(Math.ceil)],
]);

interface Signature {
  /** How many arguments are data. They come first. */
  inputs: number | "any";
  settings: (keyof Settings)[];
  /** The setting that has no default. */
  required?: keyof Settings;
  example: string;
}

/** The covariance structures, which are written as calls around a bar. */
export const structures = ["us", "diag", "cs", "ar1", "toep", "car1"];

const signatures = new Map<string, Signature>([
  ...structures.map((name): [string, Signature] => [
    name,
    { inputs: 1, settings: ["hom"], example: `${name}(time | id)` },
  ]),
  ...[...elementwise.keys(), "I", "factor", "as.factor", "offset", "missing", "is.na"].map(
    (name): [string, Signature] => [
      name,
      { inputs: 1, settings: name === "log" ? ["base"] : [], example: `${name}(x)` },
    ],
  ),
  ["scale", { inputs: 1, settings: ["center", "scale"], example: "scale(x) or scale(x, scale = FALSE)" }],
  ["poly", { inputs: 1, settings: ["degree", "raw"], required: "degree", example: "poly(x, 2)" }],
  ["ns", { inputs: 1, settings: ["df"], required: "df", example: "ns(x, 3)" }],
  ["round", { inputs: 1, settings: ["digits"], example: "round(x, 1)" }],
  ["ifelse", { inputs: 3, settings: [], example: "ifelse(x > 0, x, 0)" }],
  ["pmin", { inputs: "any", settings: [], example: "pmin(x, 10)" }],
  ["pmax", { inputs: "any", settings: [], example: "pmax(x, 0)" }],
  ["mean", { inputs: "any", settings: ["least"], example: "mean(a, b, c) or mean(a, b, c, least = 2)" }],
  ["sum", { inputs: "any", settings: ["least"], example: "sum(a, b, c) or sum(a, b, c, least = 2)" }],
  ["relevel", { inputs: 1, settings: ["ref"], required: "ref", example: 'relevel(arm, ref = "control")' }],
  ["cbind", { inputs: 2, settings: [], example: "cbind(successes, failures)" }],
]);

export const isFunction = (name: string): boolean => signatures.has(name);

/** Whether the call turns its input into a factor. */
export function makesFactor(node: Expression): node is Call {
  return node.kind === "call" && (node.name === "factor" || node.name === "as.factor" || node.name === "relevel");
}

export interface Argument {
  name: string | null;
  value: Expression;
}

/** Matches arguments to a function's inputs and settings, by name first and then by place, as R does. */
export function bindCall(source: string, name: string, at: number, written: Argument[]): Call {
  const signature = signatures.get(name);
  if (!signature) {
    const known = [...signatures.keys()];
    const guess = nearestName(known, name);
    const cure = guess ? `Did you mean ${guess}()?` : `The functions are ${known.join(", ")}.`;
    throw syntaxError(source, at, `There is no function ${quoted(name)}. ${cure}`);
  }
  const misuse = (place: number) => syntaxError(source, place, `${name}() is written as ${signature.example}.`);
  const unnamed = written.filter((argument) => argument.name === null).map((argument) => argument.value);
  const inputs = unnamed.splice(0, signature.inputs === "any" ? unnamed.length : signature.inputs);
  const settings: Record<string, number | boolean | string> = {};
  for (const setting of signature.settings) {
    const value = written.find((argument) => argument.name === setting)?.value ?? unnamed.shift();
    if (value) settings[setting] = readSetting(source, setting, value);
  }
  const stray = written.find((argument) => argument.name !== null && !Object.hasOwn(settings, argument.name));
  if (stray) throw misuse(stray.value.at);
  const enough = signature.inputs === "any" ? inputs.length > 1 : inputs.length === signature.inputs;
  const complete =
    enough && !(Number(settings.least) > inputs.length) && (!signature.required || signature.required in settings);
  if (!complete || inputs.length + Object.keys(settings).length !== written.length) throw misuse(at);
  return { kind: "call", name, inputs, settings, at };
}

function readSetting(source: string, setting: keyof Settings, node: Expression): number | boolean | string {
  const number = node.kind === "number" ? node.value : Number.NaN;
  const word = node.kind === "name" ? node.name : null;
  const expected = (what: string) => syntaxError(source, node.at, `The ${setting} argument must be ${what}.`);
  switch (setting) {
    case "digits":
    case "least":
      if (Number.isInteger(number) && number >= Number(setting === "least")) return number;
      throw expected("a whole number");
    case "df":
    case "degree":
      if (Number.isInteger(number) && number >= 1 && number <= formulaLimits.polynomialDegree) return number;
      throw expected(`a whole number from 1 to ${formulaLimits.polynomialDegree}`);
    case "base":
      if (number > 0 && number !== 1) return number;
      throw expected("a positive number other than 1");
    case "ref":
      if (word !== null || node.kind === "number") return word ?? String(number);
      throw expected("a level, in quotes");
    default:
      if (word !== null && /^(T|F|TRUE|FALSE)$/i.test(word)) return word[0].toUpperCase() === "T";
      throw expected("TRUE or FALSE");
  }
}
