/** Whether the data determine every variance and covariance. */
import { Covariance } from "../covariance/covariance";
import { cholesky } from "../linalg/cholesky";
import { symmetricEigen } from "../linalg/eigen";
import { Matrix } from "../linalg/matrix";
import { addCrossProduct, product } from "../linalg/products";
import { Vector } from "../linalg/vector";
import { dot, multiplyElements, scale } from "../linalg/vector-math";
import { Derivatives, Parameter } from "./objective";
import { Point } from "./point";

/** In units of the axes' reach, a parameter's information is about its number of clusters. This much is none. */
const FLAT = 1e-9;

/**
 * A term whose covariance can change while the deviance does not, or −1 if there is none. The number of terms stands
 * for the residuals, whose parameters are the free ones where the derivatives are `averaged`.
 */
export function flatTerm(point: Point, parameters: Parameter[], derivatives: Derivatives): i32 {
  const size = parameters.length + (derivatives.averaged ? point.free.length : 0);
  const information = derivatives.information.block(0, 0, size, size).clone();
  const units = Vector.uninitialized(size);
  for (let a = 0; a < parameters.length; a++) {
    const covariance = point.terms[parameters[a].term];
    units[a] = covariance.stretch(parameters[a].row) * covariance.stretch(parameters[a].column);
  }
  // Near a boundary a residual parameter has little information, but it is flat only if others can stand in for it.
  for (let a = parameters.length; a < size; a++) units[a] = 1 / Math.sqrt(max(1e-200, information.at(a, a)));
  for (let b = 0; b < size; b++) {
    scale(multiplyElements(information.column(b), information.column(b), units), units[b]);
  }
  for (let a = 0; a < parameters.length; a += point.terms[parameters[a].term].entries) {
    const covariance = point.terms[parameters[a].term];
    if (covariance.structured) restrict(information, a, directionsOf(covariance, units.slice(a, covariance.entries)));
  }
  for (let a = 0; a < size; a++) {
    if (a >= parameters.length && information.at(a, a) < 0.5) information.set(a, a, 1);
    information.add(a, a, -FLAT);
  }
  if (cholesky(information.clone())) return -1;
  const directions = Matrix.identity(size);
  const values = symmetricEigen(information, directions);
  for (let j = 0; j < size; j++) {
    if (abs(values[j] + FLAT) > FLAT) continue;
    let largest = 0;
    for (let a = 1; a < size; a++) if (abs(directions.at(a, j)) > abs(directions.at(largest, j))) largest = a;
    return largest < parameters.length ? parameters[largest].term : point.terms.length;
  }
  return -1;
}

/** A unit column for each way in which a structure can move here, and zeros for the rest of its term's entries. */
function directionsOf(covariance: Covariance, units: Vector): Matrix {
  const jacobian = covariance.jacobian();
  const directions = Matrix.zeros(units.length, units.length);
  for (let k = 0; k < jacobian.columns; k++) {
    const direction = directions.column(k);
    for (let a = 0; a < units.length; a++) direction[a] = jacobian.at(a, k) / units[a];
    const length = Math.sqrt(dot(direction, direction));
    scale(direction, length > 1e-3 ? 1 / length : 0);
  }
  return directions;
}

/** Takes a term's rows and columns of the information along some directions. A zero one counts as determined. */
function restrict(information: Matrix, first: i32, directions: Matrix): void {
  const columns = information.block(0, first, information.rows, directions.rows);
  columns.copyFrom(product(columns, directions));
  const rows = information.block(first, 0, directions.rows, information.rows);
  const before = rows.clone();
  addCrossProduct(rows.clear(), directions, before);
  for (let k = 0; k < directions.columns; k++) {
    if (dot(directions.column(k), directions.column(k)) === 0) information.set(first + k, first + k, 1);
  }
}
