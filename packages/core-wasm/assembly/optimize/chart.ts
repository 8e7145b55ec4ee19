/**
 * Coordinates x around a point, in which every place is valid and a step of 1 is a large one: each term's own chart,
 * in the places of its parameters, and then the changes in the free parameters.
 */
import { Matrix } from "../linalg/matrix";
import { addProduct } from "../linalg/products";
import { Vector } from "../linalg/vector";
import { addScaled, scale } from "../linalg/vector-math";
import { Objective, Parameter } from "./objective";
import { Point } from "./point";

export class Chart {
  constructor(
    public centre: Point,
    public parameters: Parameter[],
  ) {}

  get size(): i32 {
    return this.parameters.length + this.centre.free.length;
  }

  /** Whether a coordinate is in use: a structure needs fewer than its term has entries. */
  uses(a: i32): bool {
    if (a >= this.parameters.length) return true;
    const term = this.parameters[a].term;
    const coordinates = this.centre.terms[term].coordinates;
    return a < coordinates || this.parameters[a - coordinates].term !== term;
  }

  /** The first parameter of the next term. */
  @inline after(first: i32): i32 {
    return first + this.centre.terms[this.parameters[first].term].entries;
  }

  at(x: Vector): Point {
    const terms = this.centre.terms.slice();
    for (let a = 0; a < this.parameters.length; a = this.after(a)) {
      const term = this.parameters[a].term;
      terms[term] = terms[term].moved(x.slice(a, terms[term].entries));
    }
    const free = this.centre.free.clone();
    addScaled(free, 1, x.slice(this.parameters.length, free.length));
    return new Point(terms, free);
  }

  /** The change in φ and in the free parameters along x, at the centre. */
  tangent(x: Vector): Vector {
    const tangent = x.clone();
    for (let a = 0; a < this.parameters.length; a = this.after(a)) {
      const jacobian = this.centre.terms[this.parameters[a].term].jacobian();
      const own = Matrix.over(tangent.slice(a, jacobian.rows), jacobian.rows, 1).clear();
      addProduct(own, jacobian, Matrix.over(x.slice(a, jacobian.columns), jacobian.columns, 1));
    }
    return tangent;
  }

  /** Moves the objective to x, and returns its gradient there with respect to x: NaN where it has no value. */
  gradientAt(objective: Objective, x: Vector): Vector {
    const point = this.at(x);
    if (objective.evaluate(point) === Infinity) return Vector.uninitialized(x.length).fill(NaN);
    const gradient = objective.gradientOnly();
    for (let a = 0; a < this.parameters.length; a = this.after(a)) {
      const term = this.parameters[a].term;
      const own = gradient.slice(a, point.terms[term].entries);
      this.centre.terms[term].pullBack(own, x.slice(a, own.length), point.terms[term].whitenedGradient(own));
    }
    return gradient;
  }
}

/** The Hessian in the chart of an objective's current point, from differences of the exact gradient. */
export class Differences {
  constructor(protected objective: Objective) {}

  /** What is differenced, at the objective's current point. The gradient comes first, and a subclass may add to it. */
  protected read(gradient: Vector): Vector {
    return gradient;
  }

  /** A column for each coordinate, with the Hessian on top. The point stays current. */
  take(step: f64, central: bool): Matrix {
    const objective = this.objective;
    const chart = new Chart(objective.current!, objective.parameters);
    const x = Vector.zeros(chart.size);
    const here = this.read(chart.gradientAt(objective, x));
    const slopes = Matrix.zeros(here.length, x.length);
    const mark = Arena.mark();
    for (let a = 0; a < x.length; a++) {
      if (!chart.uses(a)) continue;
      const slope = slopes.column(a).copyFrom(this.readAt(chart, x, a, step));
      addScaled(slope, -1, central ? this.readAt(chart, x, a, -step) : here);
      scale(slope, 1 / (central ? 2 * step : step));
      Arena.release(mark);
    }
    objective.current = null;
    objective.evaluate(chart.centre);
    for (let b = 0; b < x.length; b++) {
      for (let a = 0; a < b; a++) slopes.set(a, b, (slopes.at(a, b) + slopes.at(b, a)) / 2);
    }
    slopes.block(0, 0, x.length, x.length).mirrorUpper();
    return slopes;
  }

  private readAt(chart: Chart, x: Vector, a: i32, shift: f64): Vector {
    x[a] = shift;
    const values = this.read(chart.gradientAt(this.objective, x));
    x[a] = 0;
    return values;
  }
}
