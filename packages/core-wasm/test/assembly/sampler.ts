/** The sampler's exports, with direct access to densities, and targets whose moments are known. */
import { Matrix } from "../../assembly/linalg/matrix";
import { Vector } from "../../assembly/linalg/vector";
import { Random } from "../../assembly/random/random";
import { Chain } from "../../assembly/sampler/chain";
import { Density, Posterior } from "../../assembly/sampler/density";
import { Whitened } from "../../assembly/sampler/metric";

export * from "../../assembly/bayes";

export function locate(posterior: Posterior): Vector {
  return posterior.locate();
}

export function evaluate(density: Density, position: Vector, gradient: Vector): f64 {
  return density.evaluate(position, gradient);
}

export function drawAt(posterior: Posterior, position: Vector, out: Vector): void {
  posterior.draw(position, new Random(1), out);
}

/** x₀ ~ N(3, 10²); x₁ | x₀ ~ N(x₀/10, 0.1²); x₂ is the log of a Gamma(3); x₃ is logistic; x₄ ~ N(−2, 0.05²). */
class Known extends Density {
  evaluate(x: Vector, gradient: Vector): f64 {
    const first = (x[0] - 3) / 10;
    const second = (x[1] - x[0] / 10) / 0.1;
    const last = (x[4] + 2) / 0.05;
    gradient[0] = second - first / 10;
    gradient[1] = -second / 0.1;
    gradient[2] = 3 - Math.exp(x[2]);
    gradient[3] = -Math.tanh(x[3] / 2);
    gradient[4] = -last / 0.05;
    const normal = -0.5 * (first * first + second * second + last * last);
    return normal + 3 * x[2] - Math.exp(x[2]) - 2 * Math.log(Math.cosh(x[3] / 2));
  }
}

/** A standard normal with no mass above 1 in its first coordinate: trajectories that cross there must diverge. */
class Cliff extends Density {
  evaluate(x: Vector, gradient: Vector): f64 {
    let total = 0.0;
    for (let i = 0; i < x.length; i++) {
      gradient[i] = -x[i];
      total -= 0.5 * x[i] * x[i];
    }
    return x[0] > 1 ? NaN : total;
  }
}

/** Two normals whose scales differ 10⁵ times, which no trajectory can span without a metric. */
class Stiff extends Density {
  evaluate(x: Vector, gradient: Vector): f64 {
    gradient[0] = -x[0];
    gradient[1] = -1e10 * x[1];
    return 0.5 * (x[0] * gradient[0] + x[1] * gradient[1]);
  }
}

/** A chain that starts knowing nothing of its target's location or scale. */
export function chainOn(kind: i32, dimension: i32, coupled: i32, warmup: i32, step: f64): Chain {
  let density: Density = new Known();
  if (kind === 1) density = new Cliff();
  if (kind === 2) density = new Stiff();
  density.dimension = dimension;
  density.coupled = coupled;
  const chain = new Chain(
    new Whitened(density, Vector.zeros(dimension), Matrix.identity(coupled)),
    new Random(7),
    warmup,
    0.85,
  );
  if (step > 0) chain.stepSize.value = step;
  return chain;
}

export function positionOf(chain: Chain): Vector {
  return chain.position();
}
