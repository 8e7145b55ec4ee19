/** The model that outcomes are drawn from: η = mean + Σ Zb, with b = Lu for each cluster, and then y given η. */
import { Matrix } from "../linalg/matrix";
import { product } from "../linalg/products";
import { Vector } from "../linalg/vector";
import { expInto } from "../math/elementwise";
import { RandomTerm } from "../mixed/factor";
import { drawGamma, drawStudent } from "../random/continuous";
import { drawBinomial, drawNegativeBinomial, drawPoisson } from "../random/counts";
import { Random } from "../random/random";

/** How y varies about η. In the order of NOISES in src/simulate/truth.ts. */
export enum Noise {
  Normal,
  T,
  Skewed,
  Binomial,
  Poisson,
  NegativeBinomial,
}

export class Truth {
  /** Lᵀ for each term, where LLᵀ is the covariance of a cluster's effects. */
  factors: Matrix[] = [];

  constructor(
    private mean: Vector,
    public terms: RandomTerm[],
    private noise: Noise,
    /** The df of t, the skewness, or the negative binomial's θ. */
    private parameter: f64,
    /** Each row's residual SD, or its number of trials. */
    private scales: Vector,
  ) {}

  /** A new outcome. A binomial one is the proportion of successes. */
  draw(random: Random): Vector {
    const outcome = this.mean.clone();
    const mark = Arena.mark();
    for (let t = 0; t < this.terms.length; t++) addEffects(outcome, this.terms[t], this.factors[t], random);
    Arena.release(mark);
    if (this.noise < Noise.Binomial) this.addErrors(outcome, random);
    else this.drawCounts(outcome, random);
    return outcome;
  }

  /** Errors of mean 0 and variance 1, times each row's SD. A skewed one is a gamma of shape 4/skewness², standardised. */
  private addErrors(outcome: Vector, random: Random): void {
    const scales = this.scales;
    const rows = outcome.length;
    if (this.noise === Noise.T) {
      const df = this.parameter;
      const unit = Math.sqrt((df - 2) / df);
      for (let i = 0; i < rows; i++) outcome[i] += scales[i] * unit * drawStudent(random, df);
    } else if (this.noise === Noise.Skewed) {
      const unit = this.parameter / 2;
      const shape = 1 / (unit * unit);
      for (let i = 0; i < rows; i++) outcome[i] += scales[i] * unit * (drawGamma(random, shape) - shape);
    } else {
      for (let i = 0; i < rows; i++) outcome[i] += scales[i] * random.normal();
    }
  }

  /** Replaces each η by a count with the mean exp η, or by successes with the odds exp η. */
  private drawCounts(outcome: Vector, random: Random): void {
    expInto(outcome, outcome);
    for (let i = 0; i < outcome.length; i++) {
      const rate = outcome[i];
      if (this.noise === Noise.Poisson) outcome[i] = drawPoisson(random, rate);
      else if (this.noise === Noise.NegativeBinomial) outcome[i] = drawNegativeBinomial(random, rate, this.parameter);
      else outcome[i] = drawBinomial(random, this.scales[i], 1 - 1 / (1 + rate)) / this.scales[i];
    }
  }
}

function addEffects(eta: Vector, term: RandomTerm, factor: Matrix, random: Random): void {
  const standard = Matrix.uninitialized(term.levels, factor.rows);
  for (let j = 0; j < factor.rows; j++) random.fillNormal(standard.column(j));
  const effects = product(standard, factor);
  const codes = term.codes;
  for (let j = 0; j < factor.rows; j++) {
    const effect = effects.column(j);
    const values = term.columns[j];
    if (values) for (let i = 0, n = eta.length; i < n; i++) eta[i] += effect[codes[i]] * values[i];
    else for (let i = 0, n = eta.length; i < n; i++) eta[i] += effect[codes[i]];
  }
}
