// Small seeded data sets of the kinds on which optimisers stop short. Each comes with a nested pair of models.
import { addEffects, column, draws, rounded } from "./synthetic.mjs";

const choose = (options, { below }) => options[below(options.length)];
const someSd = (random) => choose([0, 0, 0.1, 0.3, 0.6, 1.5], random);

function clustered(sizes, random) {
  const g = Float64Array.from(sizes.flatMap((size, cluster) => new Array(size).fill(cluster + 1)));
  const [x, z] = [0, 1].map(() => column(g.length, () => rounded(random.normal())));
  return { g, x, z, y: column(g.length, (row) => rounded(2 + 0.4 * x[row] + random.normal())) };
}

const ordinarySizes = (random, least) => Array.from({ length: 6 + random.below(15) }, () => least + random.below(6));

function withSlopes(data, group, slopes, random) {
  for (const slope of [null, ...slopes]) addEffects(data.y, data[group], someSd(random), slope && data[slope], random);
  return data;
}

const SLOPE = ["y ~ x + (1 | g)", "y ~ x + (1 + x | g)"];

export const KINDS = {
  "uncentred slopes": (random) => {
    const data = withSlopes(clustered(ordinarySizes(random, 3), random), "g", ["x"], random);
    const [centre, spread] = choose(
      [
        [45, 14],
        [5, 1],
        [2010, 5],
        [100, 15],
      ],
      random,
    );
    data.x = data.x.map((value) => rounded(centre + spread * value));
    return { data, formulas: random.below(4) ? SLOPE : [SLOPE[0], "y ~ x + (1 + x || g)"] };
  },
  "zero variances": (random) => ({ data: clustered(ordinarySizes(random, 3), random), formulas: SLOPE }),
  "3 × 3 covariances": (random) => ({
    data: withSlopes(clustered(ordinarySizes(random, 4), random), "g", ["x", "z"], random),
    formulas: ["y ~ x + z + (1 + x | g)", "y ~ x + z + (1 + x + z | g)"],
  }),
  "crossed slopes": (random) => {
    const items = 4 + random.below(6);
    const data = clustered(
      Array.from({ length: 6 + random.below(8) }, () => items + random.below(items)),
      random,
    );
    data.h = column(data.g.length, () => 1 + random.below(items));
    withSlopes(withSlopes(data, "g", ["x"], random), "h", ["x"], random);
    return { data, formulas: ["y ~ x + (1 | g) + (1 + x | h)", "y ~ x + (1 + x | g) + (1 + x | h)"] };
  },
  "very unequal clusters": (random) => {
    const sizes = Array.from({ length: 5 + random.below(10) }, (_, cluster) =>
      cluster < 2 ? 15 + random.below(40) : 1 + random.below(3),
    );
    const data = withSlopes(clustered(sizes, random), "g", ["x"], random);
    return { data, formulas: random.below(2) ? SLOPE : ["y ~ x", SLOPE[0]] };
  },
  "nested levels": (random) => {
    const data = clustered(ordinarySizes(random, 5), random);
    data.h = data.g.map((cluster) => 10 * cluster + random.below(3));
    withSlopes(withSlopes(data, "g", ["x"], random), "h", [], random);
    return { data, formulas: ["y ~ x + (1 | g) + (1 | h)", "y ~ x + (1 + x | g) + (1 | h)"] };
  },
};

const skewed = ({ normal }) => rounded(Math.exp(1.2 * normal()));

/** Kinds that the seeds from `MORE_KINDS_SEED` on have as well. */
const OTHER_KINDS = {
  "equal clusters, a skewed slope": (random) => {
    const data = clustered(new Array(6 + random.below(20)).fill(3 + random.below(6)), random);
    data.x = data.x.map(() => skewed(random));
    return { data: withSlopes(data, "g", ["x"], random), formulas: SLOPE };
  },
  "a slope that varies in few clusters": (random) => {
    const data = clustered(new Array(8 + random.below(12)).fill(4 + random.below(5)), random);
    data.x = data.x.map((value, row) => rounded(data.g[row] <= 2 ? 5 * value : value));
    return { data: withSlopes(data, "g", ["x"], random), formulas: [SLOPE[0], "y ~ x + (1 + x || g)"] };
  },
  "outlying rows and clusters": (random) => {
    const data = withSlopes(clustered(ordinarySizes(random, 3), random), "g", ["x"], random);
    data.y = data.y.map((value, row) => rounded(value + (data.g[row] === 1 ? 5 : 0) + skewed(random)));
    return { data, formulas: SLOPE };
  },
  "uncorrelated crossed slopes": (random) => {
    const items = 6 + random.below(8);
    const data = clustered(new Array(8 + random.below(10)).fill(items), random);
    data.h = column(data.g.length, (row) => 1 + (row % items));
    withSlopes(withSlopes(data, "g", ["x", "z"], random), "h", ["x", "z"], random);
    return { data, formulas: ["x", "x + z"].map((slopes) => `y ~ x + z + (${slopes} || g) + (${slopes} || h)`) };
  },
};

const MORE_KINDS_SEED = 1_000_000;
/** The search's screen for other peaks was tuned on seeds below this. Raise it past any that is used to tune it again. */
export const FIRST_FRESH_SEED = 3_000_000;

export function hardCase(seed) {
  const kinds = Object.entries(seed < MORE_KINDS_SEED ? KINDS : { ...KINDS, ...OTHER_KINDS });
  const [kind, make] = kinds[seed % kinds.length];
  const random = draws(seed);
  return { seed, kind, reml: random.below(3) === 0, ...make(random) };
}
