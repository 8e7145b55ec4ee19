/** All that the sampler knows of a model. */
import { Vector } from "../linalg/vector";
import { Random } from "../random/random";

export abstract class Density {
  /** The number of coordinates. */
  dimension: i32 = 0;
  /** The first `coupled` coordinates get a dense metric, and the rest a diagonal one. */
  coupled: i32 = 0;

  /** log p(position) up to a constant, which also fills `gradient`. Where it cannot be evaluated, it is not finite. */
  abstract evaluate(position: Vector, gradient: Vector): f64;
}

/** A model's density, with the ways into and out of its coordinates. */
export abstract class Posterior extends Density {
  /** Finds a centre for the chain. It may fit the coordinates on the way, so it comes before any chain, and never again. */
  abstract locate(): Vector;

  /** Writes the draw that a position stands for, in the user's units. */
  abstract draw(position: Vector, random: Random, out: Vector): void;
}
