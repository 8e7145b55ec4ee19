/** Families, for the loader. */
import { BlockMatrix } from "../linalg/block-matrix";
import { Matrix } from "../linalg/matrix";
import { Vector } from "../linalg/vector";
import { Random } from "../random/random";
import { Expansion, Want } from "./expansion";
import { Family } from "./family";
import { FamilyName, FamilySpecification, LinkName } from "./specification";

export function newFamilySpecification(name: FamilyName, link: LinkName, categories: i32): FamilySpecification {
  return new FamilySpecification(name, link, categories);
}

export function addZeroPart(specification: FamilySpecification, matrix: BlockMatrix, hurdle: bool): void {
  specification.zeroMatrix = matrix.dense();
  specification.hurdle = hurdle;
}

/** Null if the family has another number of parameters. Only likelihoods need an `outcome`. */
export function newFamily(
  specification: FamilySpecification,
  rows: i32,
  weights: Vector | null,
  parameters: Vector,
  outcome: Vector | null,
): Family | null {
  const family = specification.over(rows, weights, null);
  if (family.parameters.length !== parameters.length) return null;
  if (outcome) {
    family.outcome.copyFrom(outcome);
    family.prepare();
  }
  family.setParameters(parameters);
  return family;
}

/** Column after column: each row's ℓ, ℓ′ and ℓ″, and its ∂ℓ/∂a and then its ∂ℓ′/∂a for each parameter. Then Σ ∂²ℓ/∂a∂aᵀ. */
export function rowExpansion(family: Family, predictor: Vector): Vector {
  const rows = predictor.length;
  const count = family.parameters.length;
  const expansion = new Expansion(rows, count, Want.Loss | Want.First | Want.Higher | Want.Gradient | Want.Mixed);
  family.evaluate(expansion, predictor);
  const result = Vector.uninitialized(rows * (3 + 2 * count) + count * count);
  const columns = Matrix.over(result, rows, 3 + 2 * count);
  columns.column(0).copyFrom(expansion.loss);
  columns.column(1).copyFrom(expansion.first);
  columns.column(2).copyFrom(expansion.second);
  columns.block(0, 3, rows, count).copyFrom(expansion.lossBy);
  columns.block(0, 3 + count, rows, count).copyFrom(expansion.firstBy);
  result.slice(rows * columns.columns, count * count).copyFrom(expansion.hessian.elements());
  return result;
}

/** This and those below overwrite the predictor. */
export function rowLosses(family: Family, predictor: Vector): Vector {
  return family.losses(predictor, predictor);
}

export function rowMeans(family: Family, predictor: Vector): Vector {
  return family.means(predictor, predictor);
}

export function rowVariances(family: Family, predictor: Vector): Vector {
  return family.variances(predictor, predictor);
}

export function rowCdfs(family: Family, predictor: Vector, values: Vector, strictly: bool): Vector {
  return family.cdfs(predictor, predictor, values, strictly);
}

export function rowDraws(family: Family, predictor: Vector, random: Random): Vector {
  return family.draws(predictor, predictor, random);
}
