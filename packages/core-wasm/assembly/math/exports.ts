/** The logarithm and the exponential for columns of data, in place. These round more closely than the SIMD ones. */
import { Vector } from "../linalg/vector";

export function takeLogs(x: Vector): void {
  for (let i = 0; i < x.length; i++) x[i] = Math.log(x[i]);
}

export function takeExponentials(x: Vector): void {
  for (let i = 0; i < x.length; i++) x[i] = Math.exp(x[i]);
}
