import { withRandom } from "@ockham/core-wasm";
import { bayes } from "../../src/index.ts";

export { codesOf as codes, refusal } from "../loo/support.ts";

/** Short chains, whose estimates are shown although they cannot pass the gate. */
export const quickly = (data, formulas, options = {}) =>
  bayes(data, formulas, { chains: 2, draws: 100, workers: 1, insist: true, refits: 0, ...options });

/** Synthetic rows in clusters g, with a Gaussian y, a binary b and a count k. */
export function clustered(clusters, size, sd = 1, seed = 1) {
  return withRandom(seed, 0, 0, (draw) => {
    const n = clusters * size;
    const [x, z, noise, chance, effects] = [
      ...["normal", "normal", "normal", "uniform"].map((name) => draw(name, n)),
      draw("normal", clusters),
    ];
    const g = x.map((_, row) => Math.floor(row / size));
    const eta = x.map((value, row) => 0.5 * value + sd * effects[g[row]]);
    const b = eta.map((value, row) => Number(chance[row] < 1 / (1 + Math.exp(-value))));
    return { g, x, z, y: eta.map((value, row) => value + noise[row]), b, k: draw("poisson", n, eta.map(Math.exp)) };
  });
}

/** Every estimate of a fit, by its parameter's name. */
export function byParameter({ coefficients, thresholds, zero, random, sigma, dispersion }) {
  const all = [
    coefficients,
    thresholds,
    zero,
    random.map(({ sd, correlations }) => [sd, correlations]),
    sigma ?? [],
    dispersion ?? [],
  ];
  return Object.fromEntries(all.flat(3).map((estimate) => [estimate.parameter, estimate]));
}
