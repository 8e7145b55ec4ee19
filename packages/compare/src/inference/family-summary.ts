/** What a summary says of a family's own parameters: its dispersion, its thresholds and its zero part. */
import { addColumns } from "@ockham/core-wasm";
import { lacksExtraZeros } from "../fit/auxiliary.ts";
import type { Coefficient, Model } from "../fit/model.ts";
import { type Dispersion, familyOf, isLinear, linkTable } from "../formula/family.ts";
import { momentsOf } from "./variance-parts.ts";
import { type Ranged, transformed, UNTESTED, type WaldTest, waldTester } from "./wald.ts";

/** A threshold or a coefficient of a zero part. One that is `separated` has no finite estimate, and so no numbers. */
export interface ParameterTest extends WaldTest {
  name: string;
  separated?: true;
}

export interface DispersionSummary {
  name: Dispersion["name"];
  /** Null where it is infinite, at the family's limit. */
  estimate: number | null;
  /** The interval is Wald's on the log scale. All three are null at the limit. */
  se: number | null;
  lower: number | null;
  upper: number | null;
}

/** Each field is present where the model has such parameters. */
export interface FamilySummary {
  /** Outside linear models, whose dispersion is `sigma`. */
  dispersion?: DispersionSummary;
  /** An ordinal outcome's labels, from the lowest up, and the thresholds between them. */
  categories?: string[];
  thresholds?: ParameterTest[];
  /** In log odds of an extra zero, or behind a hurdle of any zero. `ratio` is the odds ratio. */
  zero?: (ParameterTest & { ratio: Ranged | null })[];
  /** That probability, on average over the rows. */
  zeroShare?: number;
}

export function familySummary(model: Model, level: number): FamilySummary {
  const { design, thresholds, zero } = model;
  const { dispersion } = familyOf(design);
  const tester = waldTester(level);
  const test = ({ name, estimate, se, separated }: Coefficient): ParameterTest =>
    separated ? { name, ...UNTESTED, separated } : { name, ...tester({ estimate, se, df: Number.POSITIVE_INFINITY }) };
  return {
    ...(dispersion && !isLinear(design) && { dispersion: { name: dispersion.name, ...spreadOf(model, test) } }),
    ...(thresholds && design.categories && { categories: design.categories, thresholds: thresholds.map(test) }),
    ...(zero && {
      zero: zero.map(test).map((each) => ({ ...each, ratio: transformed(each, Math.exp) })),
      zeroShare: zeroShare(model, zero),
    }),
  };
}

/** The standard error of the log is the same for the dispersion as for its reciprocal. */
function spreadOf(model: Model, test: (of: Coefficient) => WaldTest): Omit<DispersionSummary, "name"> {
  const { coefficients, auxiliary, jointCovariance, dispersion } = model;
  const estimate = Number.isFinite(dispersion) ? dispersion : null;
  const place = coefficients.length * (coefficients.length + auxiliary.length + 1);
  const se = Math.sqrt(jointCovariance?.[place] ?? Number.NaN) / auxiliary[0];
  const interval = estimate && se > 0 && transformed(test({ name: "", estimate: Math.log(estimate), se }), Math.exp);
  return interval ? { ...interval, estimate, se: se * estimate } : { estimate, se: null, lower: null, upper: null };
}

function zeroShare(model: Model, zero: Coefficient[]): number {
  if (lacksExtraZeros(model)) return 0;
  const { design } = model;
  const estimates = Float64Array.from(zero, ({ estimate }) => estimate);
  const logOdds = addColumns(new Float64Array(design.n), design.zero?.matrix.blocks ?? [], estimates);
  return momentsOf(logOdds.map(linkTable.logit.inverse), design.weights).mean;
}
