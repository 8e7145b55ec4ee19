/** Priors as users write them, such as `normal(0, 0.5)`, and as the kernel takes them. */
import { type LocationPrior, OckhamError, type ScalePrior } from "@ockham/core-wasm";
import { formatList } from "../report/format.ts";
import { quoted } from "../wording.ts";

export interface Distribution {
  name: string;
  numbers: number[];
}

/** What each kind of parameter may be given, with the meaning of each number. */
const FORMS = {
  location: { normal: ["mean", "sd"], "student-t": ["df", "mean", "scale"], cauchy: ["mean", "scale"] },
  positive: {
    "half-normal": ["scale"],
    "half-student-t": ["df", "scale"],
    "half-cauchy": ["scale"],
    exponential: ["rate"],
    gamma: ["shape", "rate"],
  },
  thresholds: { normal: ["mean", "sd"] },
  correlation: { lkj: ["eta"] },
};

export type ParameterKind = keyof typeof FORMS;

export const normal = (mean: number, sd: number): Distribution => ({ name: "normal", numbers: [mean, sd] });
export const halfNormal = (scale: number): Distribution => ({ name: "half-normal", numbers: [scale] });

export function parseDistribution(parameter: string, kind: ParameterKind, text: string): Distribution {
  const [, written = "", inside = ""] = /^([a-z_ -]+)\(([^()]*)\)$/.exec(text.trim().toLowerCase()) ?? [];
  const numbers = inside.split(",").map((item) => (item.trim() === "" ? Number.NaN : Number(item)));
  const forms = Object.entries<string[]>(FORMS[kind]);
  const [name, meanings] = forms.find(([form]) => form.replaceAll("-", "") === written.replace(/[_ -]/g, "")) ?? [];
  if (name === undefined || meanings?.length !== numbers.length) {
    const choices = forms.map(([form, words]) => `${form}(${words.join(", ")})`);
    const message = `The prior of ${parameter} must be ${formatList(choices, "or")}, not ${quoted(text)}.`;
    throw new OckhamError("invalid-option", message);
  }
  const bad = meanings.find((meaning, i) => !Number.isFinite(numbers[i]) || (meaning !== "mean" && numbers[i] <= 0));
  if (bad) {
    const wanted = bad === "mean" ? "a number" : "a number above 0";
    throw new OckhamError(
      "invalid-option",
      `In the prior of ${parameter}, ${quoted(text)}, the ${bad} must be ${wanted}.`,
    );
  }
  return { name, numbers };
}

export function distributionText({ name, numbers }: Distribution): string {
  return `${name}(${numbers.map((number) => Number(number.toPrecision(4))).join(", ")})`;
}

/** The prior of `factor` times a parameter that has the given distribution. */
export function locationPrior({ name, numbers }: Distribution, factor = 1): LocationPrior {
  const [mean, scale] = numbers.slice(-2);
  const degrees = name === "normal" ? Number.POSITIVE_INFINITY : name === "cauchy" ? 1 : numbers[0];
  return { mean: factor * mean, scale: factor * scale, degrees };
}

/** The prior of the kernel's v, where v to this power is `factor` times a parameter that has the given distribution. */
export function scalePrior({ name, numbers }: Distribution, power: number, factor = 1): ScalePrior {
  if (!name.startsWith("half-")) {
    const [shape, rate] = name === "gamma" ? numbers : [1, numbers[0]];
    return { shape: shape * power, rate: rate / factor, power, tail: Number.POSITIVE_INFINITY };
  }
  const { scale, degrees } = locationPrior({ name: name.slice(5), numbers: numbers.toSpliced(-1, 0, 0) }, factor);
  return { shape: power, rate: (0.5 + 0.5 / degrees) / (scale * scale), power: 2 * power, tail: (degrees + 1) / 2 };
}
