/** The default priors, which scale with the data, and the record of those that are in force. */
import {
  exponentials,
  type LocationPrior,
  logs,
  OckhamError,
  type Regression,
  type ScalePrior,
} from "@ockham/core-wasm";
import { normalQuantile } from "../distributions/normal.ts";
import { familyOf, type Link, linkOf, linkTable } from "../formula/family.ts";
import { added, dot, meanOf, sdOf, sumOf } from "../sums.ts";
import { gathered } from "../table/arrays.ts";
import { quoted, suggestion } from "../wording.ts";
import {
  type Distribution,
  distributionText,
  halfNormal,
  type ParameterKind,
  parseDistribution,
  scalePrior,
} from "./distributions.ts";

/** The default priors' SD for η: in SDs of a normal outcome, on the log-odds scale, and on the log scale. */
export const WIDTHS = { normal: 2.5, logit: 2.5, log: 1.5 };

/** A prior as the report gives it. */
export interface StatedPrior {
  parameter: string;
  prior: string;
}

/** Gives each parameter the user's prior or else its default, and records which. */
export class PriorBook {
  readonly stated: StatedPrior[] = [];
  /** Every name under which a prior could have been given. */
  readonly names = new Set<string>();

  constructor(private readonly given: Readonly<Record<string, string>>) {}

  /** Whether the user has given a prior under any of these names. */
  has(...names: string[]): boolean {
    return names.some((name) => Object.hasOwn(this.given, name));
  }

  /** `names` are the parameter's own, and then that of any group that it belongs to. */
  choose(names: string[], kind: ParameterKind, fallback: Distribution, remark = ""): Distribution {
    for (const name of names) this.names.add(name);
    const own = names.find((name) => this.has(name));
    const distribution = own === undefined ? fallback : parseDistribution(own, kind, this.given[own]);
    this.stated.push({ parameter: names[0], prior: distributionText(distribution) + remark });
    return distribution;
  }

  /** A prior may be for a parameter that only some models have, but not for one that none has. */
  static requireUsed(books: PriorBook[]): void {
    const known = [...new Set(books.flatMap(({ names }) => [...names]))];
    const stray = books.flatMap(({ given }) => Object.keys(given)).find((name) => !known.includes(name));
    if (stray === undefined) return;
    const message = `There is a prior for ${quoted(stray)}, but no such parameter. ${suggestion(known, stray)}`;
    throw new OckhamError("invalid-option", message);
  }
}

/** Where η lies for an outcome, and how far the default priors let it range. */
export interface Reach {
  centre: number;
  width: number;
  /** An ordinal outcome's observed thresholds, about their mean. */
  thresholds: number[];
  /** The scale of the default prior of the kernel's v: see `RegressionPriors`. */
  dispersion: number;
}

/** The link of a probability. The probit is rounded, since engines differ in its last bits and a seed must not. */
export function linked(link: Link, p: number): number {
  if (link === "probit") return Math.fround(normalQuantile(p));
  return logs([link === "cloglog" ? -logs([1 - p])[0] : p / (1 - p)])[0];
}

export function reachOf(regression: Regression): Reach {
  const { n, zero, categories, link = familyOf(regression).links[0] } = regression;
  const { normal, dispersion } = familyOf(regression);
  const rows = Int32Array.from({ length: n }, (_, row) => row).filter(
    (row) => zero?.kind !== "hurdle" || regression.outcome[row] > 0,
  );
  const outcome = gathered(regression.outcome, rows);
  const weights = gathered(regression.weights ?? new Float64Array(n).fill(1), rows);
  const offset = gathered(regression.offset ?? new Float64Array(n), rows);
  const average = (values: Float64Array) => dot(values, weights) / sumOf(weights);
  if (normal) {
    const values = added(link === "log" ? logs(outcome) : outcome, offset, -1);
    const centre = meanOf(values);
    // A row has the variance σ²/w, so σ is in the weights' unit too.
    const spread = sdOf(values) || 1;
    const width = WIDTHS.normal * spread;
    return { centre, width, thresholds: [], dispersion: (width / 2) * Math.sqrt(meanOf(weights)) };
  }
  const mean = average(outcome);
  if (link === "log") {
    const [centre] = logs([mean / average(exponentials(offset))]);
    // In a variance μ(1 + φ), φ grows with the counts.
    const excess = dispersion?.name === "phi" ? (sdOf(outcome) || 0) / Math.sqrt(mean) : 0;
    return { centre, width: WIDTHS.log, thresholds: [], dispersion: Math.max(1, excess) };
  }
  const ratio = (linkOf(regression).latentVariance as number) / (linkTable.logit.latentVariance as number);
  const shared = { width: WIDTHS.logit * Math.sqrt(ratio), dispersion: 1 };
  if (!categories) return { ...shared, centre: linked(link, mean) - average(offset), thresholds: [] };
  const cuts = Float64Array.from(categories.slice(1), (_, k) =>
    linked(link, average(outcome.map((value) => Number(value <= k)))),
  );
  const middle = meanOf(cuts);
  return { ...shared, centre: -middle - average(offset), thresholds: Array.from(cuts, (cut) => cut - middle) };
}

/**
 * The priors of thresholds about their `places`. The kernel's thresholds sum to zero, so their mean, which is normal and
 * independent of their gaps, widens the `intercept`'s prior.
 */
export function thresholdPriors(chosen: Distribution, places: number[], intercept: LocationPrior): LocationPrior[] {
  const [mean, scale] = chosen.numbers;
  if (mean !== 0) {
    const message = "The prior of thresholds is for their departures from set places, so its mean must be 0.";
    throw new OckhamError("invalid-option", message);
  }
  if (intercept.degrees === Number.POSITIVE_INFINITY) {
    intercept.scale = Math.sqrt(intercept.scale * intercept.scale + (scale * scale) / places.length);
  }
  return places.map((place) => ({ mean: place, scale, degrees: Number.POSITIVE_INFINITY }));
}

/**
 * The prior of a family's dispersion, under its `name`. The default is on v, so that no overdispersion at all stays
 * within reach. The user's, and any `fallback`, is on the parameter itself.
 */
export function dispersionPrior(
  book: PriorBook,
  name: string,
  regression: Regression,
  { dispersion: scale }: Reach,
  fallback?: Distribution,
): ScalePrior {
  const kind = familyOf(regression).dispersion?.name;
  const power = kind === "sigma" ? 1 : kind === "phi" ? 2 : -2;
  if (fallback || book.has(name)) return scalePrior(book.choose([name], "positive", fallback ?? halfNormal(1)), power);
  const remark = power === 1 ? "" : `, for ${power < 0 ? "1/" : ""}√${name}`;
  return scalePrior(book.choose([name], "positive", halfNormal(scale), remark), 1);
}
