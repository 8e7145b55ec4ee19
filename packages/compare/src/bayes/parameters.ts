/** A formula's draws by name, for the columns as they were written. */
import type { FittedRegression } from "@ockham/core-wasm";
import { convertDispersion, familyOf } from "../formula/family.ts";
import { added, multiplied } from "../sums.ts";
import { type Basis, writtenDraws } from "./basis.ts";
import { type BayesModel, parameterName } from "./model.ts";

/** One parameter. `name` is as a table of its kind shows it, and `parameter` is unique in the model. */
export interface Quantity {
  name: string;
  parameter: string;
  values: Float64Array;
}

export interface Parameters {
  coefficients: Quantity[];
  thresholds: Quantity[];
  zero: Quantity[];
  /** σ, or the family's other dispersion, if it has one. */
  dispersion: Quantity[];
  random: { sd: Quantity[]; correlations: Quantity[] }[];
}

export function parametersOf(model: BayesModel, { parameters, draws }: FittedRegression): Parameters {
  const { design, fixed } = model;
  const { categories, zero } = design;
  let at = 0;
  const take = (count: number) => Array.from({ length: count }, () => parameters.subarray(at * draws, ++at * draws));
  const named = (basis: Basis, parameter: (name: string) => string) =>
    writtenDraws(basis, take(basis.names.length)).map((values, j) => ({
      name: basis.names[j],
      parameter: parameter(basis.names[j]),
      values,
    }));
  const coefficients = named(fixed, parameterName.coefficient);
  const intercept = categories && coefficients.shift();
  const thresholds = (categories?.slice(1) ?? []).map((upper, k) => {
    const name = `${categories?.[k]}|${upper}`;
    return { name, parameter: parameterName.threshold(name), values: added(take(1)[0], intercept?.values ?? [], -1) };
  });
  const dispersion = [familyOf(design).dispersion?.name ?? []].flat().map((name) => ({
    name,
    parameter: name,
    values: take(1)[0].map((value) => convertDispersion(design, value)),
  }));
  return {
    coefficients,
    thresholds,
    dispersion,
    zero: zero && model.zero ? named(model.zero, (name) => parameterName.zero(zero.kind, name)) : [],
    random: design.random.map(({ group, correlated, names }, t) => {
      const factor = names.map(() => writtenDraws(model.random[t], take(names.length)));
      return varianceParameters(group.name, names, correlated, factor);
    }),
  };
}

/** `factor` has the columns of an F whose FFᵀ is the term's covariance. */
function varianceParameters(group: string, names: string[], correlated: boolean, factor: Float64Array[][]) {
  const covariance = (i: number, j: number) =>
    factor.map((column) => multiplied(column[i], column[j])).reduce((total, part) => added(total, part));
  const sd = names.map((name, i) => ({
    name,
    parameter: parameterName.sd(group, name),
    values: covariance(i, i).map(Math.sqrt),
  }));
  const correlations = (correlated ? names : []).flatMap((later, j) =>
    names.slice(0, j).map((earlier, i) => ({
      name: `${earlier}, ${later}`,
      parameter: parameterName.correlation(group, [earlier, later]),
      values: covariance(i, j).map((value, s) => value / (sd[i].values[s] * sd[j].values[s])),
    })),
  );
  return { sd, correlations };
}

/** Every parameter's draws, in the order of a report. */
export function drawsByName({ coefficients, thresholds, zero, dispersion, random }: Parameters) {
  const variances = random.flatMap(({ sd, correlations }) => [...sd, ...correlations]);
  const all = [...coefficients, ...thresholds, ...zero, ...variances, ...dispersion];
  return new Map(all.map(({ parameter, values }) => [parameter, values]));
}
