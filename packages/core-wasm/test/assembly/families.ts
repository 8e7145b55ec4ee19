import { Coordinates } from "../../assembly/families/coordinates";
import { Expansion } from "../../assembly/families/expansion";
import { Family } from "../../assembly/families/family";
import { Vector } from "../../assembly/linalg/vector";

export * from "../../assembly/families/exports";
export * from "../../assembly/linalg/exports";
export * from "../../assembly/memory/exports";

export function newCoordinates(family: Family): Coordinates {
  return new Coordinates(family);
}

export function expandAt(coordinates: Coordinates, at: Vector, predictor: Vector, wanted: i32): Expansion {
  const expansion = new Expansion(predictor.length, coordinates.count, wanted);
  coordinates.moveTo(at);
  coordinates.evaluate(expansion, predictor);
  return expansion;
}

export function partOf(expansion: Expansion, part: i32, column: i32): Vector {
  if (part < 4) return [expansion.loss, expansion.first, expansion.second, expansion.third][part];
  return [expansion.lossBy, expansion.firstBy, expansion.secondBy, expansion.hessian][part - 4].column(column);
}

export function estimatesAt(coordinates: Coordinates, at: Vector): Vector {
  coordinates.moveTo(at);
  return coordinates.estimates();
}

export function jacobianOf(coordinates: Coordinates): Vector {
  return coordinates.jacobian().elements();
}

export function lossAndGradient(family: Family, predictor: Vector, gradient: Vector): f64 {
  return family.lossAndGradient(predictor, predictor, gradient);
}
