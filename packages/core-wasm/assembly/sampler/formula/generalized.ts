/**
 * The posterior of a formula of any other family. Under a quadratic surrogate of the likelihood the latent x would be
 * N(x̂, M⁻¹), so the chain does not move x itself. It moves standard normal noise e, for x and for the rows, which the
 * blocked factor turns into x = x̂ + δ(e) with just that distribution. The density is that of e, times the posterior of
 * x over the normal one that it was drawn from:
 *
 *   log p(θ) − ½|e|² + log p(y | x) − ½|x|² + ½δᵀMδ − ½ log|M|.
 *
 * Whatever the surrogate, θ and x then have the exact posterior. Where it is good, the last four terms hardly depend on
 * e, so there is no funnel whether an SD is large or zero, and no ridge between an intercept and its clusters.
 */
import { Vector } from "../../linalg/vector";
import { addScaled, dot, multiplyElements } from "../../linalg/vector-math";
import { Structure } from "../../mixed/structure";
import { Random } from "../../random/random";
import { Priors } from "../priors";
import { Regression } from "../regression";
import { ANY_SQUARES, Stretch } from "./latent";
import { FormulaPosterior } from "./posterior";
import { Surrogate } from "./surrogate";

export class GeneralizedPosterior extends FormulaPosterior {
  private surrogate!: Surrogate;

  constructor(regression: Regression, structure: Structure, priors: Priors, lkjShapes: Vector) {
    super(regression, structure, priors, lkjShapes, 1);
    this.surrogate = new Surrogate(this.latent, this.family, this.auxiliary, this.known);
    this.dimension += this.latent.size + regression.rows;
  }

  evaluate(position: Vector, gradient: Vector): f64 {
    const mark = Arena.mark();
    let total = this.setCoordinates(position);
    const load = this.surrogate.load(position);
    total -= 0.5 * this.factorize(load);
    if (isFinite(total)) total += this.transported(position, load, gradient);
    Arena.release(mark);
    return total;
  }

  protected approximate(position: Vector, round: i32): void {
    this.surrogate.fit(position, round > 0);
  }

  protected drawLatent(position: Vector, _random: Random): Vector {
    this.factorize(this.surrogate.load(position));
    const x = this.latent.solution();
    addScaled(x, 1, this.departure(position));
    return x;
  }

  protected determinantStretch(): Stretch | null {
    return isFinite(this.latent.factorize()) ? this.latent.marginalStretch(0) : null;
  }

  private factorize(load: Vector): f64 {
    this.latent.system.gatherOutcome(load, ANY_SQUARES, null);
    return this.latent.factorize();
  }

  private departure(position: Vector): Vector {
    return this.latent.departure(this.latentNoise(position), this.rowNoise(position), this.surrogate.rootWeights);
  }

  /**
   * The terms of the density that involve e. Let g be the rows' scores less the surrogate's, and λ = M⁻¹Aᵀg. Then the
   * gradient is λ − e for the latent's noise, √W Aλ − e for the rows', and Aλ − Aδ for the load. A stretch of the
   * scales adds λxᵀ + (x − e)λᵀ to what it would be under the surrogate.
   */
  private transported(position: Vector, load: Vector, gradient: Vector): f64 {
    const latent = this.latent;
    const weights = this.surrogate.weights;
    const stretch = latent.marginalStretch(1);
    const x = latent.solution();
    const departure = this.departure(position);
    addScaled(x, 1, departure);
    const shift = latent.predict(departure);
    const predictor = latent.predict(x);
    const scores = predictor.clone();
    addScaled(scores, 1, this.known);
    const logLikelihood = this.auxiliary.logLikelihood(this.family, scores);
    addScaled(scores, -1, load);
    addScaled(scores, 1, multiplyElements(predictor, predictor, weights));
    const adjoint = latent.respond(scores);
    const byLoad = latent.predict(adjoint);

    const noise = position.slice(this.coupled, this.dimension - this.coupled);
    this.latentNoise(gradient).copyFrom(adjoint);
    multiplyElements(this.rowNoise(gradient), byLoad, this.surrogate.rootWeights);
    addScaled(gradient.slice(this.coupled, noise.length), -1, noise);
    const spread = dot(departure, departure) + dot(shift, multiplyElements(scores, shift, weights));
    const total = logLikelihood + 0.5 * (spread - dot(x, x) - dot(noise, noise));
    latent.addProducts(stretch, adjoint, x);
    addScaled(x, -1, this.latentNoise(position));
    latent.addProducts(stretch, x, adjoint);
    this.pullBack(stretch, gradient);
    addScaled(byLoad, -1, shift);
    this.surrogate.pullBack(byLoad, gradient);
    return total;
  }

  private latentNoise(vector: Vector): Vector {
    return vector.slice(this.coupled, this.latent.size);
  }

  private rowNoise(vector: Vector): Vector {
    return vector.slice(this.coupled + this.latent.size, this.known.length);
  }
}
