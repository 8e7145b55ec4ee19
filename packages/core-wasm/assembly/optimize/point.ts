/** A place in the parameter space: one covariance matrix for each random term, and any unconstrained parameters. */
import { Covariance } from "../covariance/covariance";
import { Vector } from "../linalg/vector";

export class Point {
  /** The deviance here, once it has been evaluated. */
  value: f64 = NaN;

  constructor(
    public terms: Covariance[],
    public free: Vector,
  ) {}

  withTerm(term: i32, covariance: Covariance): Point {
    const terms = this.terms.slice();
    terms[term] = covariance;
    return new Point(terms, this.free);
  }

  isSingular(): bool {
    for (let t = 0; t < this.terms.length; t++) if (this.terms[t].isSingular()) return true;
    return false;
  }
}
