/** The Gauss-Hermite rule for a standard normal variable. */
import { Vector } from "../linalg/vector";

export class HermiteRule {
  /** The roots of the Hermite polynomial pₙ. */
  nodes: Vector;
  /** The logarithms of 1/(n pₙ₋₁²) at the roots, for the orthonormal polynomials. */
  logWeights: Vector;

  /** Newton's method, with the roots so far divided out, falls steadily to the next one from above. */
  constructor(count: i32) {
    const nodes = Vector.zeros(count);
    const roots = Vector.uninitialized(count + 1);
    this.nodes = nodes;
    this.logWeights = Vector.uninitialized(count);
    for (let j = 0; j <= count; j++) roots[j] = Math.sqrt(j);
    for (let k = 0; 2 * k < count; k++) {
      let x = k ? nodes[k - 1] - 0.01 : 2 * roots[count];
      let before = 0.0;
      for (let step = 1.0; abs(step) > 1e-14; x -= step) {
        let value = 1.0;
        before = 0;
        for (let j = 0; j < count; j++) {
          const next = (x * value - roots[j] * before) / roots[j + 1];
          before = value;
          value = next;
        }
        let found = 0.0;
        for (let j = 0; j < k; j++) found += 1 / (x - nodes[j]);
        step = value / (roots[count] * before - value * found);
      }
      nodes[count - 1 - k] = -x;
      nodes[k] = x;
      this.logWeights[k] = -Math.log(count * before * before);
      this.logWeights[count - 1 - k] = this.logWeights[k];
    }
  }
}
