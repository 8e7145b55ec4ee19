/**
 * The Hessian of the penalised loss, which is exact, and what the optimiser adds to it for the volume term.
 *
 * A free parameter θ changes the rows' slopes by c = ∂ℓ′/∂θ, which is Wx for a fixed effect. The condition for a mode,
 * ΛᵀZᵀℓ′ + û = 0, then gives dû = −H⁻¹ΛᵀZᵀc. The gradients are 2Σ∂ℓ/∂θ and −ûᵀEû, so
 * two such parameters have the Hessian 2(∂²Σℓ/∂θ∂θ′ − cᵀPc′), and one with a covariance has −2ûᵀE dû.
 */
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { addScaled, dot, multiplyElements, scale } from "../linalg/vector-math";
import { Derivatives } from "../optimize/objective";
import { Gradient } from "./gradient";
import { Loadings } from "./loadings";
import { NestedDirections } from "./nested-directions";
import { effectsOf } from "./response";

/** Is given X̃ = (I − PW)X, whose columns say how the predictor at the modes moves with each fixed effect. */
export abstract class FixedReader {
  abstract read(column: i32, direction: Vector): void;

  /** Is offered all of them at once, and says whether that will do. */
  readAll(_directions: NestedDirections): bool {
    return false;
  }
}

/** The most clusters times effects times fixed effects for which `NestedDirections` may keep its sums. */
const MOST_SUMS = 4e6;

/** Sets `hessian` to that of the penalised loss. */
export function setLossHessian(hessian: Matrix, at: Gradient, reader: FixedReader | null): void {
  const modes = at.modes;
  const fixed = at.fixed;
  const count = modes.system.structure.parameters.length;
  const first = count + fixed.count;
  const amongFixed = hessian.block(count, count, fixed.count, fixed.count);
  const withCovariances = Matrix.zeros(count, fixed.count);
  const mark = Arena.mark();
  if (!modes.mixed) fixed.basis.matrix.gram(amongFixed, modes.expansion.second);
  else if (!setByClusters(amongFixed, withCovariances, at, reader))
    setByColumns(amongFixed, withCovariances, at, reader);
  Arena.release(mark);
  fixed.toHessian(amongFixed);
  hessian.block(0, count, count, fixed.count).copyFrom(fixed.toGradients(withCovariances.transposed()).transposed());
  for (let k = 0; k < modes.auxiliary.count; k++) {
    setAuxiliaryColumn(hessian.column(first + k), at, k);
    Arena.release(mark);
  }
  if (at.sums) addToCorner(hessian, 1, at.sums!.traceQuadratic);
  scale(hessian.mirrorUpper().elements(), 2);
}

/**
 * Turns the penalised loss's Hessian into the optimiser's, and sets the information. It adds the Hessian that log|H|
 * would have if the weights were fixed: see `LinearModel.differentiate`. The rest is small unless clusters hold little
 * information, or a parameter is near its limit.
 */
export function addVolumeRoughly(into: Derivatives, at: Gradient, volumeGradient: Vector): void {
  const hessian = into.hessian;
  const auxiliary = at.modes.auxiliary;
  const sums = at.sums;
  if (sums) {
    addToCorner(hessian, -1, sums.levelTrace);
    addToCorner(hessian, -1, sums.traceQuadratic);
    addToCorner(hessian, 1, sums.levelQuadratic);
  }
  for (let k = 0, b = hessian.rows - auxiliary.count; k < auxiliary.count; k++, b++)
    hessian.add(b, b, volumeGradient[b] * auxiliary.relativeCurvature(k));
  setInformation(into, at);
}

/** The working linear model's information for the covariances, beside the free parameters' Hessian. */
export function setInformation(into: Derivatives, at: Gradient): void {
  const count = at.modes.system.structure.parameters.length;
  const size = into.hessian.rows;
  const information = into.information;
  if (at.sums) addToCorner(information, 1, at.sums!.levelTrace);
  information
    .block(count, count, size - count, size - count)
    .copyFrom(into.hessian.block(count, count, size - count, size - count));
  // A scoring step in an auxiliary parameter goes downhill, and by about 1 at most.
  for (let b = count + at.fixed.count; b < size; b++)
    information.set(b, b, max(abs(information.at(b, b)), abs(into.gradient[b])));
}

/** Sets XᵀWX̃ and −ûᵀE dû/dβ from sums within clusters. False if a factor is crossed, or the reader needs columns. */
function setByClusters(amongFixed: Matrix, withCovariances: Matrix, at: Gradient, reader: FixedReader | null): bool {
  const modes = at.modes;
  const chain = at.chain;
  const structure = modes.system.structure;
  if (structure.crossed.length || <f64>chain.clusters(0) * chain.depth * at.fixed.count > MOST_SUMS) return false;
  const loadings = new Loadings(chain, modes.system, false);
  const directions = new NestedDirections(loadings, at.fixed.basis.matrix, modes.expansion.second);
  if (reader && !reader.readAll(directions)) return false;
  const effects: Matrix[] = [];
  for (let s = 0; s < chain.stages.length; s++)
    effects.push(effectsOf(structure, chain.stages[s].factor, modes.iterate.unknowns));
  directions.setInformation(amongFixed);
  directions.addCovarianceForms(withCovariances, -1, effects);
  return true;
}

/** The same with a solve for each fixed effect, which needs no new factorisation. */
function setByColumns(amongFixed: Matrix, withCovariances: Matrix, at: Gradient, reader: FixedReader | null): void {
  const modes = at.modes;
  const weights = modes.expansion.second;
  const mark = Arena.mark();
  for (let j = 0; j < at.fixed.count; j++) {
    const direction = at.fixed.column(j);
    const v = multiplyElements(Vector.uninitialized(direction.length), direction, weights);
    scale(v, -1);
    modes.respond(v, direction).addForms(withCovariances.column(j), -1, modes.iterate.unknowns);
    at.fixed.basis.matrix.transposeTimes(amongFixed.column(j), multiplyElements(v, direction, weights));
    if (reader) reader.read(j, direction);
    Arena.release(mark);
  }
}

function setAuxiliaryColumn(column: Vector, at: Gradient, k: i32): void {
  const modes = at.modes;
  const count = modes.system.structure.parameters.length;
  const c = at.rows.firstBy.column(k);
  const absorbed = Vector.zeros(c.length);
  if (modes.mixed) modes.respond(c, absorbed).addForms(column, 1, modes.iterate.unknowns);
  for (let l = 0; l <= k; l++)
    column[count + at.fixed.count + l] = at.rows.hessian.at(l, k) - dot(absorbed, at.rows.firstBy.column(l));
  const left = c.clone();
  addScaled(left, -1, multiplyElements(absorbed, absorbed, modes.expansion.second));
  at.fixed.gradient(column.slice(count, at.fixed.count), left);
}

/** Adds a multiple of a matrix to the top left corner of another. */
function addToCorner(total: Matrix, factor: f64, part: Matrix): void {
  for (let j = 0; j < part.columns; j++) addScaled(total.column(j).slice(0, part.rows), factor, part.column(j));
}
