/**
 * Parameters of a covariance that have no special relation to each other. Whatever holds at all of these few holds, in
 * practice, at every valid value: they include the positive, the negative and the weak correlations of a structure.
 */
import { matrixProduct, type RandomColumns } from "@ockham/core-wasm";
import { correlationCount, type ResidualDesign } from "../formula/residual.ts";
import { transpose } from "../inference/matrix.ts";
import { dot } from "../sums.ts";

export const PROBES = [0, 1, 2];

/** Numbers between −1 and 1 that no small polynomial relates. */
const scattered = (probe: number, index: number): number => Math.sin(1 + 2.3 * probe + (index + 1) ** 1.7);

function serialCorrelation(probe: number, least: number): number {
  return [0.71, least < 0 ? 0.83 * least : 0.47, 0.29][probe];
}

function termProbe({ columns, correlated, structure }: RandomColumns, probe: number, first: number): Float64Array {
  const size = columns.length;
  const sds = columns.map((values, i) => {
    const own = structure?.homogeneous ? columns[0] : values;
    return (
      (1 + 0.4 * scattered(probe, first + (structure?.homogeneous ? 0 : i))) /
      Math.sqrt(own ? dot(own, own) / own.length : 1)
    );
  });
  const root = new Float64Array(size * size).map((_, at) => scattered(probe, first + size + at));
  const free = matrixProduct(root, transpose(root, size), size);
  const rho = serialCorrelation(probe, structure?.kind === "cs" ? -1 / (size - 1) : -1);
  return free.map((entry, at) => {
    const [i, j] = [Math.floor(at / size), at % size];
    if (!correlated && i !== j) return 0;
    if (!structure) return sds[i] * sds[j] * (entry / size + Number(i === j));
    const lag = Math.abs(structure.order.indexOf(i) - structure.order.indexOf(j));
    return sds[i] * sds[j] * rho ** (structure.kind === "cs" ? Math.min(1, lag) : lag);
  });
}

function residualProbe(residual: ResidualDesign, probe: number): number[] {
  const { structure, size, scales } = residual;
  const rho = serialCorrelation(probe, { cs: -1 / (size - 1), ar1: -1 }[structure as string] ?? 0);
  const correlations = Array.from({ length: correlationCount(residual) }, (_, place) => {
    if (structure === "toep" || structure === "us") return scattered(probe, place) / (2 * size);
    return structure === "car1" ? -1 / Math.log(rho) : rho;
  });
  const reach = new Float64Array(scales.names.length).fill(1);
  for (const { values, column } of scales.blocks) {
    const largest = values?.reduce((most, value) => Math.max(most, Math.abs(value)), 0) ?? 1;
    for (const place of typeof column === "number" ? [column] : new Set(column)) reach[place] = largest;
  }
  return [...correlations, ...reach.subarray(1).map((largest, j) => (0.6 * scattered(probe, 500 + j)) / largest)];
}

/** Laid out as a model's `relativeCovariances`. */
export function probeOf(
  random: readonly RandomColumns[],
  residual: ResidualDesign | null,
  probe: number,
): Float64Array {
  const terms = random.flatMap((term, t) => [...termProbe(term, probe, 97 * t)]);
  return Float64Array.from([...terms, ...(residual ? residualProbe(residual, probe) : [])]);
}
