/** The random stream that a module's functions are given. */
import { type Draw, OckhamError } from "@ockham/core-wasm";

/** A replicate's own random numbers. Each call gives the next one. */
export interface ReplicateRandom {
  uniform(min?: number, max?: number): number;
  normal(mean?: number, sd?: number): number;
  gamma(shape: number, scale?: number): number;
  beta(a: number, b: number): number;
  t(df: number): number;
  poisson(mean: number): number;
  binomial(trials: number, probability: number): number;
  /** Its variance is mean + mean²/theta. */
  negativeBinomial(mean: number, theta: number): number;
}

const BUFFER = 256;
const isPositive = (...values: number[]) => values.every((value) => Number.isFinite(value) && value > 0);
const isMean = (mean: number) => mean >= 0 && mean < 1e15;

/** `isOpen` says whether the stream still exists. */
export function randomOf(draw: Draw, isOpen: () => boolean): ReplicateRandom {
  const next = (...call: Parameters<Draw>) => {
    if (isOpen()) return draw(...call);
    throw new OckhamError(
      "module-failed",
      "random was used after its function had returned. Use it only during the call.",
    );
  };
  const buffered = (distribution: "uniform" | "normal") => {
    let [values, used]: [Float64Array, number] = [new Float64Array(0), 0];
    return () => {
      if (used === values.length || !isOpen()) [values, used] = [next(distribution, BUFFER), 0];
      return values[used++];
    };
  };
  const one = (distribution: Parameters<Draw>[0], isValid: boolean, ...parameters: [number, number?]) => {
    if (isValid) return next(distribution, 1, ...parameters)[0];
    throw new RangeError(`No ${distribution} distribution has the parameters ${parameters.join(" and ")}`);
  };
  const [uniform, normal] = [buffered("uniform"), buffered("normal")];
  return {
    uniform: (min = 0, max = 1) => min + (max - min) * uniform(),
    normal: (mean = 0, sd = 1) => mean + sd * normal(),
    gamma: (shape, scale = 1) => scale * one("gamma", isPositive(shape), shape),
    beta: (a, b) => one("beta", isPositive(a, b), a, b),
    t: (df) => one("t", isPositive(df), df),
    poisson: (mean) => one("poisson", isMean(mean), mean),
    binomial: (trials, p) => one("binomial", Number.isInteger(trials) && isMean(trials) && p >= 0 && p <= 1, trials, p),
    negativeBinomial: (mean, theta) => one("negative-binomial", isMean(mean) && isPositive(theta), mean, theta),
  };
}
