/** Small equations with uneven participants, and their posterior density written out plainly. */
import { withRandom } from "../../src/index.ts";

const STARTS = Int32Array.of(0, 5, 6, 12, 15, 19);
const ROWS = 19;
const THRESHOLD_PRIORS = [-1, 0, 1].map((mean) => ({ mean, scale: 1.5, degrees: Infinity }));

const RESPONSES = {
  gaussian: (u) => 40 + 9 * u,
  lognormal: (u) => 3 * Math.exp(2 * u),
  gamma: (u) => -5 * Math.log(u),
  beta: (u) => u,
  binomial: (u) => Number(u < 0.4),
  poisson: (u) => Math.floor(7 * u * u),
  "negative-binomial": (u) => Math.floor(-4 * Math.log(u)),
  ordinal: (u) => Math.floor(4 * u),
};

export const families = Object.keys(RESPONSES);

const AUXILIARIES = { binomial: 0, poisson: 0, ordinal: 3 };
const CODES = Int32Array.from({ length: ROWS }, (_, row) => STARTS.findLastIndex((start) => start <= row));

/** A regression of full columns with one random term: an intercept, and the fixed columns at `slopes`. */
export function regressionOf(family, outcome, columns, codes, slopes, categories = 4) {
  const group = { codes, count: 1 + Math.max(...codes) };
  return {
    n: outcome.length,
    family,
    categories: family === "ordinal" ? Array.from({ length: categories }, (_, k) => `${k}`) : null,
    outcome,
    weights: null,
    offset: null,
    fixed: { names: columns.map(() => ""), blocks: columns.map((values, column) => ({ values, column })) },
    random: [{ group, columns: [null, ...slopes.map((column) => columns[column])], correlated: true }],
  };
}

function equationOf(family, slopes, draw) {
  const centred = () => {
    const values = draw("normal", ROWS);
    const mean = values.reduce((a, b) => a + b) / ROWS;
    return values.map((value) => 2 * (value - mean));
  };
  const outcome = draw("uniform", ROWS).map(RESPONSES[family]);
  const own = draw("normal", 5);
  const between = [new Float64Array(ROWS).fill(1), Float64Array.from(CODES, (j) => 3 + own[j])];
  const columns = [...between, centred(), centred(), draw("uniform", ROWS)];
  const places = slopes.map((column) => 2 + column);
  return { regression: regressionOf(family, outcome, columns, CODES, places), between: 2, slopes: places };
}

/** Normal coefficients, half-normal(0.8) SDs and σ, and exponential(0.5) shapes. `members` are [family, slopes]. */
export function blockOf(members, lkjShape, interceptAtMeans = false) {
  const halfNormal = { shape: 1, rate: 0.5 / 0.8 ** 2, power: 2, tail: Infinity };
  const equations = withRandom(5, 0, 0, (draw) => members.map(([family, slopes]) => equationOf(family, slopes, draw)));
  const priors = equations.map(({ regression: { family }, slopes }) => ({
    locations: [
      ...[9, 1, 2, 0.5, 1].map((scale) => ({ mean: 0.2, scale, degrees: Infinity })),
      ...(family === "ordinal" ? THRESHOLD_PRIORS : []),
    ],
    interceptAtMeans,
    scales: [
      halfNormal,
      ...slopes.map(() => halfNormal),
      ...(family in AUXILIARIES
        ? []
        : [/gaussian|lognormal/.test(family) ? halfNormal : { shape: -2, rate: 0.5, power: -2, tail: Infinity }]),
    ],
  }));
  return { equations, priors, lkjShape };
}

/** A draw, cut into each equation's parts and the correlations. */
export function partsOf(block, draw) {
  let at = 0;
  const take = (count) => {
    at += count;
    return Array.from(draw.subarray(at - count, at));
  };
  const equations = block.equations.map(({ regression, slopes }) => ({
    coefficients: take(5),
    auxiliary: take(AUXILIARIES[regression.family] ?? 1),
    sds: take(1 + slopes.length),
    effects: Array.from({ length: 5 }, () => take(1 + slopes.length)),
  }));
  return { equations, correlations: take(draw.length - at) };
}

export function etaOf({ regression, slopes }, { coefficients, effects }, row) {
  const own = effects[CODES[row]];
  const x = regression.fixed.blocks.map(({ values }) => values[row]);
  const fixed = x.reduce((sum, value, c) => sum + value * coefficients[c], own[0]);
  return slopes.reduce((sum, column, k) => sum + x[column] * own[1 + k], fixed);
}

/**
 * An equation's rows as a formula's model, with an offset, a row left out and Student-t priors. Beside its correlated
 * slopes are a crossed grouping with uncorrelated ones, and a nested grouping.
 */
export function formulaOf(family, more = {}) {
  const { equations, priors } = blockOf([[family, [0, 1]]], 2, true);
  const [{ regression }] = equations;
  const [{ locations, scales }] = priors;
  const x = regression.fixed.blocks[4].values;
  const crossed = { group: { codes: CODES.map((_, row) => row % 3), count: 3 }, columns: [null, x], correlated: false };
  const nested = { group: { codes: CODES.map((j) => j >> 1), count: 3 }, columns: [null], correlated: true };
  const halfT = { shape: 1, rate: 1, power: 2, tail: 2 };
  const zeros = (more.zero?.matrix.names ?? []).map(() => ({ mean: 0, scale: 2, degrees: 4 }));
  return {
    regression: {
      ...regression,
      random: [...regression.random, crossed, nested],
      offset: x.map((value) => value / 3),
      weights: x.map((_, row) => (row === 7 ? 0 : 1 + (row % 2))),
      ...more,
    },
    priors: {
      locations: [...locations.with(2, { mean: 0.2, scale: 2, degrees: 3 }), ...zeros],
      interceptAtMeans: true,
      scales: [halfT, halfT, halfT, ...scales],
    },
    lkjShapes: [2, 0, 0],
    unit: 3,
  };
}
