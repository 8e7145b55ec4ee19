/**
 * Whether a model with a residual or sigma part can give y every covariance matrix that another can. The other's
 * residuals, and those of its random effects that have no place among the terms, must together have that part's form.
 */
import { columnSpan, withLinearModel } from "@ockham/core-wasm";
import { correlationAt } from "../fit/residual.ts";
import { rowCovariance } from "../fit/row-covariance.ts";
import { liesWithin } from "../formula/clusters.ts";
import { sideBySide } from "../formula/columns.ts";
import type { Design } from "../formula/design.ts";
import { correlationCount, correlationPlace, type ResidualDesign } from "../formula/residual.ts";
import { matrixOnRows } from "../formula/rows.ts";
import { eachPair, positionOf } from "../formula/times.ts";
import { meanOf } from "../sums.ts";
import { covarianceBlocks } from "./covariance-blocks.ts";
import { PROBES, probeOf } from "./covariance-probes.ts";
import { blocksWithin, type Nesting } from "./covariance-span.ts";

const EQUAL = 1e-8;
/** A serial structure is checked on the pairs that are up to this many rows apart. */
const SERIAL_REACH = 6;
/** A range of `car1` that stands for no correlation. */
const NO_RANGE = 1e-12;

type Covariance = (a: number, b: number) => number;

/** The part's correlations that give a covariance, or null if none do. */
function correlationsFor(
  residual: ResidualDesign,
  covariance: Covariance,
  variances: Float64Array,
): Float64Array | null {
  const { structure, size } = residual;
  const parameters = new Float64Array(correlationCount(residual));
  const byMatrix = structure === "toep" || structure === "us";
  const visit = (work: (first: number, second: number, r: number) => void) =>
    eachPair(residual, byMatrix ? size : SERIAL_REACH, (a, b) => {
      if (a !== b)
        work(
          positionOf(residual, a),
          positionOf(residual, b),
          covariance(a, b) / Math.sqrt(variances[a] * variances[b]),
        );
    });
  // The strongest correlation gives ρ with most digits, and only an odd lag shows its sign.
  let [strongest, strongestLag, sign] = [0, 1, 1];
  visit((first, second, r) => {
    if (byMatrix) parameters[correlationPlace(structure, first, second)] = r;
    const lag = structure === "cs" ? 1 : second - first;
    if (Math.abs(r) > strongest) [strongest, strongestLag] = [Math.abs(r), lag];
    if (r < -EQUAL && lag % 2 === 1) sign = -1;
  });
  if (structure === "car1") parameters[0] = strongest > EQUAL ? -strongestLag / Math.log(strongest) : NO_RANGE;
  else if (structure === "cs" || structure === "ar1") parameters[0] = sign * strongest ** (1 / strongestLag);
  let matches = structure !== "cs" || parameters[0] >= -1 / (size - 1);
  visit((first, second, r) => {
    matches &&= Math.abs(r - correlationAt(residual, parameters, first, second)) < EQUAL;
  });
  return matches ? parameters : null;
}

/** The coefficients of the part's `scales` after the first that give some variances, or null if none do. */
function scalesFor({ scales, strata }: ResidualDesign, variances: Float64Array): Float64Array | null {
  const n = variances.length;
  const fixed = matrixOnRows(scales, strata?.codes ?? new Int32Array(n));
  const origin = Math.log(variances[0]) / 2 - 1;
  const outcome = variances.map((variance) => Math.log(variance) / 2 - origin);
  const { independent } = columnSpan(sideBySide(fixed, { names: [""], blocks: [{ values: outcome, column: 0 }] }), n);
  if (independent.includes(scales.names.length)) return null;
  return withLinearModel({ n, outcome, weights: null, offset: null, fixed, random: [] }, false, (handle) => {
    const all = new Float64Array(scales.names.length);
    handle.evaluate([]);
    const fitted = handle.coefficients();
    for (const [j, column] of handle.columns().entries()) all[column] = fitted[j];
    return all.subarray(1);
  });
}

/** Null unless `larger` contains `smaller`'s covariance. */
export function withinResidual(smaller: Design, larger: Design, residual: ResidualDesign): Nesting | null {
  const { block } = residual;
  const own = smaller.residual?.block;
  if (own && !(block && liesWithin(own, block))) return null;
  const blocks = covarianceBlocks(smaller.random);
  const asTerms = (kept: typeof blocks) => blocksWithin(kept, smaller.random, larger.random);
  const absorbed = asTerms(blocks)
    ? []
    : blocks.filter(
        (each) => (block ? liesWithin(each.group, block) : each.group.count === larger.n) && !asTerms([each]),
      );
  const terms = asTerms(blocks.filter((each) => !absorbed.includes(each)));
  if (!terms) return null;

  const partFor = (covariances: Float64Array) => {
    const covariance = rowCovariance(smaller, covariances, absorbed);
    const plain = new Float64Array(larger.n).map((_, row) => covariance(row, row));
    const variances = plain.map((variance, row) => variance * (larger.weights?.[row] ?? 1));
    const correlations = correlationsFor(residual, covariance, plain);
    const scales = correlations && scalesFor(residual, variances);
    return scales && { variance: meanOf(variances), parameters: Float64Array.from([...correlations, ...scales]) };
  };
  let uncorrelated = true;
  for (const probe of PROBES) {
    const part = partFor(probeOf(smaller.random, smaller.residual, probe));
    if (!part) return null;
    uncorrelated &&= part.parameters[0] === NO_RANGE;
  }
  // Of all the structures, only car1 has no correlation at an edge of its range.
  return { map: terms.map, rankLost: terms.rankLost + Number(uncorrelated), residual: partFor };
}
