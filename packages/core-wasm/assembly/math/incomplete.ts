/** The CDFs of the gamma and the beta distributions, to about 1e-15 times the log Γ of their shapes. */
import { logGamma } from "./gamma";

/** The terms needed grow as the root of a shape, so this serves shapes up to about 1e10. */
const MOST_TERMS = 1000000;
const TOLERANCE: f64 = 1e-15;

/** P(a, x) = γ(a, x)/Γ(a): by its series below a + 1, and above by the continued fraction for 1 − P. */
export function incompleteGamma(x: f64, a: f64): f64 {
  if (x <= 0 || x === Infinity) return <f64>(x > 0);
  const front = Math.exp(a * Math.log(x) - x - logGamma(a));
  if (x < a + 1) {
    let total = 0.0;
    for (let k = 1, term = 1 / a; term > total * TOLERANCE && k < MOST_TERMS; term *= x / (a + k++)) total += term;
    return min(front * total, 1);
  }
  const mark = Arena.mark();
  const fraction = new ContinuedFraction(x + 1 - a);
  for (let k = 1.0; fraction.unsettled; k++) fraction.extend(k * (a - k), x + 2 * k + 1 - a);
  Arena.release(mark);
  return 1 - front / fraction.value;
}

/** Iₓ(a, b), by its continued fraction on the side of the mean where that converges quickly. */
export function incompleteBeta(x: f64, a: f64, b: f64): f64 {
  if (x <= 0 || x >= 1) return <f64>(x > 0);
  if (a === 0 || b === 0) return <f64>(a === 0);
  return x * (a + b + 2) > a + 1 ? 1 - lowerBeta(1 - x, b, a) : lowerBeta(x, a, b);
}

function lowerBeta(x: f64, a: f64, b: f64): f64 {
  const mark = Arena.mark();
  const fraction = new ContinuedFraction(1);
  for (let m = 0.0; fraction.unsettled; m++) {
    fraction.extend((-(a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1)), 1);
    fraction.extend(((m + 1) * (b - m - 1) * x) / ((a + 2 * m + 1) * (a + 2 * m + 2)), 1);
  }
  Arena.release(mark);
  const logFront = a * Math.log(x) + b * Math.log1p(-x) + logGamma(a + b) - logGamma(a) - logGamma(b);
  return min(Math.exp(logFront) / (a * fraction.value), 1);
}

/** b₀ + a₁/(b₁ + a₂/(b₂ + …)), by Lentz's method. */
@unmanaged
class ContinuedFraction {
  unsettled: bool = true;
  private numerators: f64;
  private denominators: f64 = 0;
  private terms: i32 = 0;

  constructor(public value: f64) {
    this.numerators = value;
  }

  extend(top: f64, bottom: f64): void {
    this.denominators = 1 / (bottom + top * this.denominators + 1e-300);
    this.numerators = bottom + top / this.numerators + 1e-300;
    const change = this.numerators * this.denominators;
    this.value *= change;
    this.unsettled = abs(change - 1) > TOLERANCE && ++this.terms < MOST_TERMS;
  }
}
