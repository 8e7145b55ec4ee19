/** Checks a study's truth against its formula, and fills it in from a pilot fit. */
import type { Noise } from "@ockham/core-wasm";
import { covarianceFactor, isCount, noiseOf, type Truth, truthInput } from "../../fit/draw.ts";
import { allCoefficients } from "../../fit/linear-predictor.ts";
import type { Model, VarianceComponent } from "../../fit/model.ts";
import type { Design, RandomTerm } from "../../formula/design.ts";
import { printRandomTerm } from "../../formula/formula.ts";
import { matchName } from "../../table/names.ts";
import { counted, listed, nearestName } from "../../wording.ts";
import { FieldError, type Path } from "../study/fault.ts";
import type { Settings } from "../study/schema.ts";

type Given = Settings["truth"];
type GivenTerm = NonNullable<Given["random"][number]>;

/** Below this, the gamma behind a skewed error would lose its digits, and is a normal in all but name. */
const LEAST_SKEWNESS = 1e-4;
const LARGEST_LOG_COUNT = 30;

export function trueValues(given: Given, design: Design, pilot: Model | null): Truth {
  const { family, random } = design;
  if (given.random.length > random.length || (!pilot && given.random.length < random.length)) {
    const terms = random.length > 0 ? `: ${listed(random.map((term) => printRandomTerm(term.specification)))}` : "";
    const found = `This lists ${given.random.length}, but the truth's formula has ${counted(random.length, "random term")}`;
    throw new FieldError(["truth", "random"], `${found}${terms}. Give the SDs of each, in that order.`);
  }
  const dispersion = (key: "sigma" | "theta", owner: string) => {
    const value = given[key] ?? pilot?.[key] ?? null;
    if ((family === owner) === (value !== null)) return value;
    const message =
      value === null ? `This is missing. A ${owner} outcome needs it.` : `A ${family} outcome has none. Leave it out.`;
    throw new FieldError(["truth", key], message);
  };
  const truth = {
    coefficients: coefficientsOf(given.fixed, design.fixed.names, pilot),
    factors: random.map((term, t) => factorOf(given.random[t] ?? {}, term, pilot?.random[t], ["truth", "random", t])),
    sigma: dispersion("sigma", "gaussian"),
    noise: withErrors(noiseOf(family, dispersion("theta", "negative-binomial")), given.errors),
  };
  if (isCount(family) && truthInput(design, truth).mean.some((eta) => eta > LARGEST_LOG_COUNT)) {
    const message = "These give a mean count above 10¹³. They are on the log scale: for a mean of 50, write 3.91.";
    throw new FieldError(["truth", "fixed"], message);
  }
  return truth;
}

function coefficientsOf(given: Given["fixed"], names: string[], pilot: Model | null): Float64Array {
  const values = new Float64Array(names.length).fill(Number.NaN);
  if (pilot) {
    const estimates = allCoefficients(pilot);
    for (const [column, name] of pilot.design.fixed.names.entries()) {
      if (names.includes(name)) values[names.indexOf(name)] = estimates[column];
    }
    requirePilotCoding(pilot.design.fixed.names, names);
  }
  for (const [name, value] of Object.entries(given)) {
    const [column, other] = matchName(names, name);
    if (column === undefined || other !== undefined) {
      const guess = nearestName(names, name);
      const cure = guess ? `Did you mean ${guess}?` : `Its coefficients are ${listed(names)}.`;
      throw new FieldError(["truth", "fixed", name], `The truth's formula has no such coefficient. ${cure}`);
    }
    values[column] = value;
  }
  const absent = names.filter((_, column) => Number.isNaN(values[column]));
  if (absent.length === 0) return values;
  throw new FieldError(
    ["truth", "fixed"],
    `This has no value for ${listed(absent)}. Give every coefficient, 0 included.`,
  );
}

/** A coefficient that the design lacks means that its levels, or its reference level, are not the pilot's. */
function requirePilotCoding(pilotNames: string[], names: string[]): void {
  const lost = pilotNames.filter((name) => !names.includes(name));
  if (lost.length === 0) return;
  const found = `The pilot's fit has ${listed(lost)}, but the design's coefficients are ${listed(names)}`;
  throw new FieldError(["truth", "pilot"], `${found}. Give the design the pilot's levels, with the same one first.`);
}

function factorOf(given: GivenTerm, term: RandomTerm, pilot: VarianceComponent | undefined, path: Path): Float64Array {
  const { names, correlated } = term;
  if (pilot && pilot.names.join() !== names.join()) requirePilotCoding(pilot.names, names);
  const listedSds = [given.sd ?? []].flat();
  const sd = names.map((_, i) => listedSds[i] ?? pilot?.sd[i] ?? Number.NaN);
  if (listedSds.length > names.length || sd.some(Number.isNaN)) {
    const message = `${printRandomTerm(term.specification)} needs ${counted(names.length, "SD")}, for ${listed(names)}.`;
    throw new FieldError([...path, "sd"], message);
  }
  const refuse = (message: string) => new FieldError([...path, "correlation"], message);
  const { correlation = pilot?.correlation ?? 0 } = given;
  const matrix =
    typeof correlation === "number"
      ? names.map((_, i) => names.map((_, j) => (i === j ? 1 : correlation)))
      : correlation;
  const isSquare = matrix.length === names.length && matrix.every((row) => row.length === names.length);
  if (!isSquare || matrix.some((row, i) => row.some((entry, j) => entry !== (i === j ? 1 : matrix[j][i])))) {
    throw refuse(
      `Give one number, or a symmetric ${names.length} by ${names.length} matrix with ones on its diagonal.`,
    );
  }
  if (!correlated && matrix.some((row, i) => row.some((entry, j) => i !== j && entry !== 0))) {
    throw refuse("The truth's formula has || here, which allows no correlation. Write | there, or leave this out.");
  }
  const factor = covarianceFactor(sd, matrix);
  if (factor) return factor;
  throw refuse("No variables can have all these correlations at once (the matrix is not positive semi-definite).");
}

function withErrors(noise: Noise, errors: Given["errors"]): Noise {
  if (errors.distribution === "normal") return noise;
  if (noise.kind !== "normal")
    throw new FieldError(["truth", "errors"], "Only a Gaussian outcome has errors to shape.");
  if (errors.distribution === "t") return { kind: "t", parameter: errors.df };
  return Math.abs(errors.skewness) < LEAST_SKEWNESS ? noise : { kind: "skewed", parameter: errors.skewness };
}
