/** Priors as users write them, such as `normal(0, 0.5)`, and as the kernel takes them. */
import type { ScalePrior } from "@ockham/core-wasm";
import { formatList } from "../report/format.ts";
import { quoted } from "../wording.ts";
import { invalid } from "./validation.ts";

export interface Distribution {
  name: string;
  numbers: number[];
}

/** What each kind of parameter may be given, with the meaning of each number. */
const FORMS = {
  location: { normal: ["mean", "sd"] },
  positive: { "half-normal": ["scale"], exponential: ["rate"], gamma: ["shape", "rate"] },
  correlation: { lkj: ["eta"] },
};

export type ParameterKind = keyof typeof FORMS;

export function parseDistribution(parameter: string, kind: ParameterKind, text: string): Distribution {
  const [, written = "", inside = ""] = /^([a-z_ -]+)\(([^()]*)\)$/.exec(text.trim().toLowerCase()) ?? [];
  const numbers = inside.split(",").map((item) => (item.trim() === "" ? Number.NaN : Number(item)));
  const forms = Object.entries<string[]>(FORMS[kind]);
  const [name, meanings] = forms.find(([form]) => form.replace("-", "") === written.replace(/[_ -]/g, "")) ?? [];
  if (name === undefined || meanings?.length !== numbers.length) {
    const choices = formatList(
      forms.map(([form, words]) => `${form}(${words.join(", ")})`),
      "or",
    );
    throw invalid(`The prior of ${parameter} must be ${choices}, not ${quoted(text)}.`);
  }
  const bad = meanings.find((meaning, i) => !Number.isFinite(numbers[i]) || (meaning !== "mean" && numbers[i] <= 0));
  if (bad)
    throw invalid(
      `In the prior of ${parameter}, ${quoted(text)}, the ${bad} must be a number${bad === "mean" ? "" : " above 0"}.`,
    );
  return { name, numbers };
}

export function distributionText({ name, numbers }: Distribution): string {
  return `${name}(${numbers.map((number) => Number(number.toPrecision(4))).join(", ")})`;
}

/** The prior of the kernel's v, when v to this power has the given distribution. */
export function scalePrior({ name, numbers }: Distribution, power: number): ScalePrior {
  if (name === "half-normal") return { shape: power, rate: 0.5 / numbers[0] ** 2, power: 2 * power };
  const [shape, rate] = name === "gamma" ? numbers : [1, numbers[0]];
  return { shape: shape * power, rate, power };
}
