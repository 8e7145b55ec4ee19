// Small, seeded repeated measures with dropout, for models with a residual or a sigma part, and the models inside each.
import { column, draws } from "./synthetic.mjs";

/** What follows the fixed effects, and the same for models inside. */
const STRUCTURES = [
  ["; residual ~ ar1(visit | g)", [""]],
  ["+ (1 | g); residual ~ ar1(visit | g)", ["+ (1 | g)", "; residual ~ ar1(visit | g)"]],
  ["+ (1 + z | g); residual ~ ar1(visit | g)", ["+ (1 + z | g)", "+ (1 | g); residual ~ ar1(visit | g)"]],
  ["+ (1 | g); residual ~ car1(z | g)", ["+ (1 | g)", "; residual ~ car1(z | g)"]],
  ["; residual ~ cs(visit | g)", ["+ (1 | g)"]],
  ["; residual ~ toep(visit | g)", ["; residual ~ ar1(visit | g)", "; residual ~ cs(visit | g)"]],
  ["; residual ~ us(visit | g)", ["; residual ~ toep(visit | g)", "; sigma ~ visit"]],
  ["+ (1 | g); sigma ~ arm", ["+ (1 | g)", "; sigma ~ arm"]],
  ["; residual ~ ar1(visit | g); sigma ~ visit", ["; residual ~ ar1(visit | g)", "; sigma ~ visit"]],
];

/** 12 to 35 people g at 3 to 5 visits, which are held at the times z. It has the form of `hardGeneralizedCase`. */
export function hardRepeatedCase(seed) {
  const { uniform, normal, below } = draws(seed);
  const oneOf = (choices) => choices[below(choices.length)];
  const [ending, inner] = oneOf(STRUCTURES);
  const [people, visits] = [12 + below(24), 3 + below(3)];
  const [levelSd, correlation, growth] = [oneOf([0, 0.5, 2]), oneOf([-0.5, 0, 0.4, 0.9]), oneOf([0, 0.5])];
  const rows = Array.from({ length: people }, (_, g) => {
    const level = levelSd * normal();
    let error = normal();
    return Array.from({ length: g < 10 ? visits : 1 + below(visits) }, (_, time) => {
      error = correlation * error + Math.sqrt(1 - correlation ** 2) * normal();
      const [x, z, a] = [normal(), time + 0.5 * uniform(), g % 2];
      const y = 0.4 * x + level + (1 + growth * time) * error;
      return { y, x, z, a, g, visit: `v${time}`, arm: a ? "drug" : "placebo" };
    });
  }).flat();
  const values = (name) =>
    name === "visit" || name === "arm" ? rows.map((row) => row[name]) : column(rows.length, (i) => rows[i][name]);
  const family = "gaussian";
  return {
    data: Object.fromEntries(Object.keys(rows[0]).map((name) => [name, values(name)])),
    family,
    formula: `y ~ x + z + a ${ending}`,
    reordered: `y ~ a + z + x ${ending}`,
    inside: [`y ~ x + a ${ending}`, ...inner.map((other) => `y ~ x + z + a ${other}`)].map((formula) => ({
      family,
      formula,
    })),
  };
}
