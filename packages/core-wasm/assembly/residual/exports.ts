/** Residual and sigma parts, for the loader. Their parameters cross in natural form, and rows in the data's order. */
import { CorrelationKind } from "../covariance/choose";
import { BlockMatrix } from "../linalg/block-matrix";
import { Indices, Vector } from "../linalg/vector";
import { Satterthwaite } from "../mixed/satterthwaite";
import { Quantity } from "../optimize/quantity";
import { ResidualPart } from "./blocks";
import { FixedResiduals } from "./fixed-residuals";
import { adjustedCovariance } from "./kenward-roger";
import { naturalQuantity, StratumSd } from "./quantities";
import { ResidualModel } from "./residual-model";

export function newResidualPart(
  kind: CorrelationKind,
  size: i32,
  blocks: Indices,
  blockCount: i32,
  times: Indices,
  positions: Vector,
  strata: Indices,
  scales: BlockMatrix,
): ResidualPart {
  return new ResidualPart(kind, size, blocks, blockCount, times, positions, strata, scales);
}

export function newFixedResiduals(part: ResidualPart, natural: Vector): FixedResiduals {
  return new FixedResiduals(part, natural);
}

export function correlateErrors(residuals: FixedResiduals, errors: Vector): Vector {
  return residuals.correlate(errors);
}

export function whitenErrors(residuals: FixedResiduals, errors: Vector): Vector {
  return residuals.whiten(errors);
}

export function innovationSds(residuals: FixedResiduals): Vector {
  return residuals.innovationSds();
}

export function kenwardRogerCovariance(model: ResidualModel, satterthwaite: Satterthwaite): Vector {
  return adjustedCovariance(model, satterthwaite.sources).elements();
}

export function newResidualQuantity(model: ResidualModel, index: i32): Quantity {
  return naturalQuantity(model, index);
}

export function newStratumSd(model: ResidualModel, stratum: i32): Quantity {
  return new StratumSd(model, stratum);
}
