/**
 * The columns that priors are for. A default prior on a column as it was written would depend on its unit, and in an
 * interaction on its covariates' origins. So the sampler takes columns that are free of both, and its draws are turned back.
 */
import { type BlockMatrix, crossProducts, solvePositive } from "@ockham/core-wasm";
import { constantColumns } from "../fit/auxiliary.ts";
import type { CodedTerm } from "../formula/design.ts";
import { columnsOf } from "../formula/expression.ts";
import { expressionsOf } from "../formula/formula.ts";
import { added, dot, meanOf, sdOf } from "../sums.ts";

type Columns = (Float64Array | null)[];

export interface Basis {
  names: string[];
  /** Null stands for ones. */
  columns: Columns;
  /** Column j is Σ makeUp[j][k] times the written column k. */
  makeUp: Float64Array[];
  /** What each column was divided by. */
  spreads: number[];
  /** A `constant` column is the intercept's, or one of those that stand for it. An `adjusted` one is more than centred. */
  kinds: ("constant" | "plain" | "adjusted")[];
}

/** A part of a model, with those of its columns that are not aliased. */
export interface WrittenColumns {
  intercept: boolean;
  terms: CodedTerm[];
  names: string[];
  columns: Columns;
  /** Each column's place among all that the terms have. */
  places: number[];
}

const dataColumns = (term: CodedTerm): string[] => columnsOf(expressionsOf([term]));

/** The columns, each divided by its SD and otherwise as written. */
export function scaledBasis({ names, columns, places, ...part }: WrittenColumns): Basis {
  const { start = 0, count = 0 } = constantColumns(part) ?? {};
  const kinds = places.map((place) => (place >= start && place < start + count ? "constant" : "plain"));
  const makeUp = columns.map((_, j) => Float64Array.from(columns, (_, k) => Number(j === k)));
  const basis: Basis = { names, columns: [...columns], makeUp, spreads: columns.map(() => 1), kinds };
  for (const j of columns.keys()) rescale(basis, j);
  return basis;
}

/**
 * The columns about their means, if the part has a constant. A column with a covariate is also freed of the earlier
 * terms of the same variables, as x:z is of x and z, and I(x^2) of x. Nothing is freed of a column that `isKept`, so its
 * coefficient stays the written one.
 */
export function centredBasis(written: WrittenColumns, isKept: (name: string) => boolean): Basis {
  const basis = scaledBasis(written);
  const { columns, makeUp, kinds, names } = basis;
  const all = [...columns.keys()];
  const constant = all.filter((j) => kinds[j] === "constant");
  const within = ({ start, count }: CodedTerm) =>
    all.filter((j) => written.places[j] >= start && written.places[j] < start + count);
  for (const j of constant.length > 0 ? all.filter((j) => kinds[j] !== "constant") : []) {
    const mean = meanOf(columns[j] as Float64Array);
    columns[j] = (columns[j] as Float64Array).map((value) => value - mean);
    for (const k of constant) makeUp[j][k] -= mean;
  }
  for (const [t, term] of written.terms.entries()) {
    if (term.variables.every(({ levels }) => levels)) continue;
    const own = dataColumns(term);
    const lower = written.terms
      .slice(0, t)
      .filter((earlier) => dataColumns(earlier).every((name) => own.includes(name)))
      .flatMap(within)
      .filter((k) => !isKept(names[k]));
    if (lower.length > 0) adjust(basis, within(term), lower);
  }
  return basis;
}

/** Replaces each of the `targets` by its residual from a regression on the `lower` columns. */
function adjust(basis: Basis, targets: number[], lower: number[]): void {
  const { columns, makeUp } = basis;
  const regressors = lower.map((k) => columns[k] as Float64Array);
  const products = targets.flatMap((j) => regressors.map((values) => dot(values, columns[j] as Float64Array)));
  const slopes = solvePositive(crossProducts(regressors, regressors[0].length), products);
  if (!slopes) return;
  for (const [t, j] of targets.entries()) {
    for (const [place, k] of lower.entries()) {
      const slope = slopes[t * lower.length + place];
      columns[j] = added(columns[j] as Float64Array, regressors[place], -slope);
      makeUp[j] = added(makeUp[j], makeUp[k], -slope);
    }
    basis.kinds[j] = "adjusted";
    rescale(basis, j);
  }
}

function rescale({ columns, makeUp, spreads, kinds }: Basis, j: number): void {
  const values = columns[j];
  if (!values || kinds[j] === "constant") return;
  const spread = sdOf(values) || Math.abs(values[0]) || 1;
  columns[j] = values.map((value) => value / spread);
  makeUp[j] = makeUp[j].map((value) => value / spread);
  spreads[j] *= spread;
}

/** The draws of the written columns' coefficients, from those of the basis's. */
export function writtenDraws({ makeUp }: Basis, draws: Float64Array[]): Float64Array[] {
  return makeUp.map((_, k) =>
    draws.reduce(
      (total, values, j) => (makeUp[j][k] === 0 ? total : added(total, values, makeUp[j][k])),
      new Float64Array(draws[0].length),
    ),
  );
}

export function matrixOf({ names, columns }: Pick<Basis, "names" | "columns">): BlockMatrix {
  return { names, blocks: columns.map((values, column) => ({ values, column })) };
}
