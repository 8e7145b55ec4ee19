// Small, seeded generalised mixed models of every family, with the models that lie inside each.
import { column, draws } from "./synthetic.mjs";

const logistic = (eta) => 1 / (1 + Math.exp(-eta));

export function gamma(shape, random) {
  if (shape < 1) return gamma(shape + 1, random) * random.uniform() ** (1 / shape);
  const d = shape - 1 / 3;
  for (;;) {
    const x = random.normal();
    const v = (1 + x / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(random.uniform()) < 0.5 * x * x + d - d * v + d * Math.log(v)) return d * v;
  }
}

export function poisson(mean, random) {
  if (mean > 50) return Math.max(0, Math.round(mean + Math.sqrt(mean) * random.normal()));
  let count = 0;
  for (let product = random.uniform(); product > Math.exp(-mean); product *= random.uniform()) count++;
  return count;
}

function beta(mean, precision, random) {
  const part = gamma(mean * precision, random);
  const share = part / (part + gamma((1 - mean) * precision, random));
  return Math.min(Math.max(share || 0, 1e-4), 1 - 1e-4);
}

const successes = (trials, p, { uniform }) => column(trials, () => uniform() < p).reduce((sum, hit) => sum + hit, 0);

/** Each draws a row from η, a size that sets its precision, its trials and the generator. */
const binary = (eta, _size, _trials, random) => Number(random.uniform() < logistic(eta));
const counted = (eta, size, _trials, random) => poisson((Math.exp(eta) * gamma(size, random)) / size, random);
const positive = (eta, size, _trials, random) => 1e-6 + (Math.exp(eta) * gamma(size, random)) / size;
const proportion = (eta, size, _trials, random) => beta(logistic(eta), 3 * size, random);
const ofTrials = (eta, size, trials, random) => successes(trials, proportion(eta, size, trials, random), random);
const measurement = (eta, size, _trials, random) => eta + random.normal() / size ** 0.25;
const rating = (eta, _size, _trials, random) => 1 + binary(eta + 1, 0, 0, random) + successes(2, logistic(eta), random);

/** `within` is the family at a limit of this one. */
export const FAMILIES = [
  { family: "gaussian", draw: measurement },
  { family: "binomial", draw: binary },
  { family: "binomial:probit", draw: binary },
  { family: "binomial:cloglog", draw: binary },
  { family: "binomial", draw: ofTrials, outcome: "cbind(y, rest)" },
  { family: "beta-binomial", draw: ofTrials, outcome: "cbind(y, rest)", within: "binomial" },
  { family: "poisson", draw: counted, logLink: true },
  { family: "negative-binomial", draw: counted, logLink: true, within: "poisson" },
  { family: "negative-binomial-1", draw: counted, logLink: true, within: "poisson" },
  { family: "gamma", draw: positive, logLink: true },
  { family: "lognormal", draw: positive, logLink: true },
  { family: "beta", draw: proportion },
  { family: "ordinal", draw: rating },
  { family: "ordinal:probit", draw: rating },
  { family: "ordinal:cloglog", draw: rating },
  { family: "poisson", draw: counted, logLink: true, part: "zero" },
  { family: "negative-binomial", draw: counted, logLink: true, part: "zero", within: "poisson" },
  { family: "poisson", draw: counted, logLink: true, part: "hurdle" },
  { family: "gamma", draw: positive, logLink: true, part: "hurdle" },
];

/** The random terms; the same in another order; and those of models inside. */
const STRUCTURES = [
  ["(1 | g)", "(1 | g)", [""]],
  ["(1 | g)", "(1 | g)", [""]],
  ["(1 + x | g)", "(x + 1 | g)", ["(1 + x || g)", "(1 | g)"]],
  ["(1 | g) + (0 + x | g)", "(0 + x | g) + (1 | g)", ["(1 | g)", "(0 + x | g)"]],
  ["(0 + x + z | g)", "(0 + z + x | g)", ["(0 + x | g)", "(0 + z | g)"]],
  ["(1 | g) + (1 | k)", "(1 | k) + (1 | g)", ["(1 | g)", "(1 | k)"]],
  ["(1 | g) + (1 | h)", "(1 | h) + (1 | g)", ["(1 | g)", "(1 | h)"]],
  ["(0 + a | g) + (1 | h)", "(1 | h) + (0 + a | g)", ["(0 + a | g)", "(1 | h)"]],
  ["(1 + z || g)", "(0 + z | g) + (1 | g)", ["(1 | g)", "(0 + z | g)"]],
];
/** These have three effects in a term and cost most, so one case in eight has one. */
const WIDE_STRUCTURES = [
  ["(1 + x + z | g)", "(1 + z + x | g)", ["(1 + x | g)", "(1 + z | g)"]],
  ["(0 + f | g) + (1 | h)", "(1 | h) + (0 + f | g)", ["(0 + f | g)", "(1 | g) + (1 | h)"]],
  ["(1 | g) + (0 + f | k)", "(0 + f | k) + (1 | g)", ["(0 + f | k)", "(1 | g) + (1 | k)"]],
  ["cs(0 + f | g)", "cs(0 + f | g)", ["cs(0 + f | g, hom = TRUE)", "(0 + f || g)"]],
  ["ar1(0 + t | g) + (1 | h)", "(1 | h) + ar1(0 + t | g)", ["ar1(0 + t | g)", "(1 | h)"]],
];

/** 20 to 140 rows in 4 to 25 unequal clusters g, with halves k, crossed with 3 to 8 clusters h. Half of the sets are tiny. */
export function hardGeneralizedCase(seed) {
  const random = draws(seed);
  const { uniform, normal, below } = random;
  const oneOf = (choices) => choices[below(choices.length)];
  const { family, draw, outcome = "y", logLink, part, within } = FAMILIES[seed % FAMILIES.length];
  const [terms, reordered, inner] = oneOf(below(8) ? STRUCTURES : WIDE_STRUCTURES);
  const tiny = below(2);
  const clusters = 4 + below(tiny ? 6 : 22);
  const n = Math.max(20, 3 * clusters) + below(tiny ? 25 : 66);
  const [skew, crossed] = [oneOf([1, 1, 2, 3]), 3 + below(6)];
  const g = column(n, (row) => (row < clusters ? row : Math.floor(clusters * uniform() ** skew)));
  const k = g.map((cluster) => 2 * cluster + below(2));
  const h = column(n, () => below(crossed));
  const [x, z, a] = [column(n, normal), column(n, () => 2 * uniform()), column(n, () => below(2))];
  const f = Array.from(h, () => "abc"[below(3)]);
  const t = Array.from(h, () => `t${below(3)}`);
  const effects = (codes, sds) => {
    const sd = oneOf(sds);
    const values = column(2 * clusters + crossed, () => sd * normal());
    return codes.map((code) => values[code]);
  };
  const [byG, slopes] = [effects(g, [0, 0.3, 0.7, 1, 2]), effects(g, [0, 0, 0.3, 0.8])];
  const [byK, byH] = [effects(k, [0, 0, 0.5]), effects(h, [0, 0, 0.5])];
  const level = logLink ? oneOf([-0.5, 1, 2, 5]) : oneOf([-1.5, 0, 0, 1]);
  const size = oneOf([0.7, 3, 20, 1e4]);
  const zeros = part ? oneOf(part === "zero" ? [0, 0.1, 0.3] : [0.15, 0.4]) : 0;
  const trials = column(n, () => 2 + below(12));
  const y = column(n, (i) => {
    const eta = level + (0.4 + slopes[i]) * x[i] - 0.3 * a[i] + byG[i] + byK[i] + byH[i];
    return uniform() < zeros ? 0 : draw(eta, size, trials[i], random);
  });
  const formula = (fixed, effects, end = part ? `; ${part} ~ 1` : "") =>
    `${outcome} ~ ${fixed}${effects && ` + ${effects}`}${end}`;
  return {
    data: { y, rest: trials.map((count, i) => count - y[i]), x, z, a, f, t, g, h, k },
    family,
    formula: formula("x + z + a", terms),
    reordered: formula("a + z + x", reordered),
    inside: [
      { family, formula: formula("x + a", terms) },
      ...inner.map((effects) => ({ family, formula: formula("x + z + a", effects) })),
      ...(within ? [{ family: within, formula: formula("x + z + a", terms) }] : []),
      ...(part === "zero" ? [{ family, formula: formula("x + z + a", terms, "") }] : []),
    ],
  };
}
