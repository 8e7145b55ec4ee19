/** The generator, for the loader. */
import { Vector } from "../linalg/vector";
import { drawBeta, drawGamma, drawStudent } from "./continuous";
import { drawBinomial, drawNegativeBinomial, drawPoisson } from "./counts";
import { Random } from "./random";

export enum Distribution {
  Uniform,
  Normal,
  Gamma,
  Beta,
  T,
  Poisson,
  Binomial,
  NegativeBinomial,
}

export function newRandom(seed: f64, stream: f64, index: f64): Random {
  return new Random(<i64>seed, <i64>stream, <i64>index);
}

/** `count` draws. The parameters `first` and `second` each hold one value for all draws, or one a draw. */
export function drawMany(
  random: Random,
  distribution: Distribution,
  count: i32,
  first: Vector,
  second: Vector,
): Vector {
  const draws = Vector.uninitialized(count);
  for (let i = 0; i < count; i++) {
    draws[i] = draw(random, distribution, first[min(i, first.length - 1)], second[min(i, second.length - 1)]);
  }
  return draws;
}

function draw(random: Random, distribution: Distribution, first: f64, second: f64): f64 {
  switch (distribution) {
    case Distribution.Uniform:
      return random.uniform();
    case Distribution.Normal:
      return random.normal();
    case Distribution.Gamma:
      return drawGamma(random, first);
    case Distribution.Beta:
      return drawBeta(random, first, second);
    case Distribution.T:
      return drawStudent(random, first);
    case Distribution.Poisson:
      return drawPoisson(random, first);
    case Distribution.Binomial:
      return drawBinomial(random, first, second);
    default:
      return drawNegativeBinomial(random, first, second);
  }
}
