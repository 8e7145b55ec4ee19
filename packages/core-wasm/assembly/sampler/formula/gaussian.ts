/**
 * The posterior of a Gaussian or lognormal formula. The effects and the coefficients are integrated out exactly, so the
 * chain moves among the few variance parameters and reads no row. `drawLatent` adds the rest to each draw that is kept.
 */
import { Vector } from "../../linalg/vector";
import { addScaled, dot, multiplyElements, scale, sum } from "../../linalg/vector-math";
import { Structure } from "../../mixed/structure";
import { Random } from "../../random/random";
import { Priors } from "../priors";
import { Regression } from "../regression";
import { Stretch } from "./latent";
import { FormulaPosterior, normals } from "./posterior";

export class GaussianPosterior extends FormulaPosterior {
  /** Wy and yᵀWy, for the outcome less what is known of η. */
  private load!: Vector;
  private squares: f64 = 0;
  private rootWeights!: Vector;
  /** The rows that have a weight. */
  private rows: f64 = 0;

  constructor(regression: Regression, structure: Structure, priors: Priors, lkjShapes: Vector, unit: f64) {
    super(regression, structure, priors, lkjShapes, unit);
    const family = this.family;
    const outcome = family.link.apply(family.outcome.clone());
    addScaled(outcome, -1, this.known);
    scale(outcome, 1 / unit);
    this.load = multiplyElements(outcome.clone(), outcome, family.weights);
    this.squares = dot(this.load, outcome);
    this.rootWeights = family.weights.clone();
    for (let i = 0; i < outcome.length; i++) {
      this.rootWeights[i] = Math.sqrt(family.weights[i]);
      this.rows += <f64>(family.weights[i] > 0);
    }
    this.latent.system.gatherDesign(family.weights, null);
    this.latent.system.gatherOutcome(this.load, this.squares, null);
  }

  /** −n log σ − ½ log|M| − r²/2σ², where r² is the penalised sum of squares and the latent's scales are relative to σ. */
  evaluate(position: Vector, gradient: Vector): f64 {
    const mark = Arena.mark();
    let total = this.setCoordinates(position) - 0.5 * this.latent.factorize();
    if (isFinite(total)) {
      const sigma = this.sigma();
      const squares = this.latent.system.penalizedRss / (sigma * sigma);
      const stretch = this.latent.marginalStretch(1 / (sigma * sigma));
      // Raising σ alone shrinks every relative scale.
      let byLogSigma = squares - this.rows - sum(stretch.coefficients);
      for (let t = 0; t < stretch.terms.length; t++) byLogSigma -= sum(stretch.terms[t].diagonal());
      this.auxiliary.gradient[0] = byLogSigma / sigma;
      this.pullBack(stretch, gradient);
      total -= this.rows * Math.log(sigma) + 0.5 * squares;
    }
    Arena.release(mark);
    return total;
  }

  protected start(position: Vector): void {
    position[0] = 0.5 * Math.log(sum(this.family.weights) / this.rows);
  }

  protected sigma(): f64 {
    return this.auxiliary.values[0];
  }

  /** The mode is linear in the outcome, so the outcome over σ joins the rows' noise, and one solve gives the draw. */
  protected drawLatent(_position: Vector, random: Random): Vector {
    const latent = this.latent;
    const rowNoise = normals(random, this.load.length);
    const inverse = 1 / this.sigma();
    for (let i = 0; i < rowNoise.length; i++)
      if (this.rootWeights[i] > 0) rowNoise[i] += (inverse * this.load[i]) / this.rootWeights[i];
    latent.factorize();
    const x = latent.departure(normals(random, latent.size), rowNoise, this.rootWeights);
    latent.system.gatherOutcome(this.load, this.squares, null);
    return x;
  }

  protected determinantStretch(): Stretch | null {
    return isFinite(this.latent.factorize()) ? this.latent.marginalStretch(0) : null;
  }
}
