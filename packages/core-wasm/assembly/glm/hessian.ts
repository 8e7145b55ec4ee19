/**
 * The Hessian of the penalised loss, which is exact, and what the optimiser adds to it for the volume term.
 *
 * A free parameter θ pushes on the rows with c = ∂ℓ′/∂θ, which is Wx for a fixed effect. The modes give way by
 * dû = −H⁻¹ΛᵀZᵀc, so two such parameters have the Hessian 2(∂²Σℓ/∂θ∂θ′ − cᵀPc′), and one with a covariance has −2ûᵀE dû.
 */
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { addScaled, dot, multiplyElements, scale } from "../linalg/vector-math";
import { Derivatives } from "../optimize/objective";
import { Gradient } from "./gradient";

/** Is shown how the predictor at the modes moves with each fixed effect: the columns of X̃ = (I − PW)X. */
export abstract class FixedReader {
  abstract read(column: i32, direction: Vector): void;
}

/** Sets `hessian` to that of the penalised loss. */
export function setLossHessian(hessian: Matrix, at: Gradient, reader: FixedReader | null): void {
  const modes = at.modes;
  const fixed = at.fixed;
  const matrix = fixed.basis.matrix;
  const weights = modes.expansion.second;
  const count = modes.system.structure.parameters.length;
  const first = count + fixed.count;
  const amongFixed = hessian.block(count, count, fixed.count, fixed.count);
  const withCovariances = Matrix.zeros(count, fixed.count);
  if (!modes.mixed) matrix.gram(amongFixed, weights);
  const mark = Arena.mark();
  for (let j = 0; modes.mixed && j < fixed.count; j++) {
    const direction = fixed.column(j);
    const push = multiplyElements(Vector.uninitialized(direction.length), direction, weights);
    scale(push, -1);
    modes.respond(push, direction).addForms(withCovariances.column(j), -1, modes.iterate.unknowns);
    matrix.transposeTimes(amongFixed.column(j), multiplyElements(push, direction, weights));
    if (reader) reader.read(j, direction);
    Arena.release(mark);
  }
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

function setAuxiliaryColumn(column: Vector, at: Gradient, k: i32): void {
  const modes = at.modes;
  const count = modes.system.structure.parameters.length;
  const push = at.rows.firstBy.column(k);
  const yielded = Vector.zeros(push.length);
  if (modes.mixed) modes.respond(push, yielded).addForms(column, 1, modes.iterate.unknowns);
  for (let l = 0; l <= k; l++)
    column[count + at.fixed.count + l] = at.rows.hessian.at(l, k) - dot(yielded, at.rows.firstBy.column(l));
  const left = push.clone();
  addScaled(left, -1, multiplyElements(yielded, yielded, modes.expansion.second));
  at.fixed.gradient(column.slice(count, at.fixed.count), left);
}

/** Adds a multiple of a matrix to the top left corner of another. */
function addToCorner(total: Matrix, factor: f64, part: Matrix): void {
  for (let j = 0; j < part.columns; j++) addScaled(total.column(j).slice(0, part.rows), factor, part.column(j));
}
