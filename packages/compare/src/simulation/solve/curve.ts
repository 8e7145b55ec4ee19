/**
 * A power curve near its target. Φ⁻¹(power) is close to a line in an effect, and in the square root of a size, so a
 * weighted line is fitted on those scales, and its root has its error by the delta method.
 */
import { normalDensity, normalQuantile } from "../../distributions/normal.ts";

/** Further than this from the target, in normal deviates, a point may lie off the line. */
const NEAR = 0.6;

/** The power at one value of the field, from so many replicates. */
export interface PowerPoint {
  value: number;
  rate: number;
  replicates: number;
}

export interface Crossing {
  estimate: number;
  mcse: number;
  /** The value at which the line is `deviates` above the target. */
  at(deviates: number): number;
}

/** Null until the points show the power to rise. */
export function crossingOf(all: PowerPoint[], power: number, isSize: boolean): Crossing | null {
  const points = all.map(({ value, rate, replicates }) => {
    const share = (rate * replicates + 0.5) / (replicates + 1);
    const z = normalQuantile(share);
    const weight = (replicates * normalDensity(z) ** 2) / (share * (1 - share));
    return { x: isSize ? Math.sqrt(value) : value, z: z - normalQuantile(power), weight };
  });
  points.sort((a, b) => a.x - b.x);
  const sides = [points.findLast(({ z }) => z < 0) ?? points[1], points.find(({ z }) => z >= 0) ?? points.at(-2)];
  const nearest = points.reduce((best, point) => (Math.abs(point.z) < Math.abs(best.z) ? point : best), points[0]);
  const near = points.filter((point) => Math.abs(point.z) <= NEAR || point === nearest || sides.includes(point));
  const sum = (term: (point: (typeof near)[number]) => number) =>
    near.reduce((total, point) => total + point.weight * term(point), 0);
  const weight = sum(() => 1);
  const [meanX, meanZ] = [sum(({ x }) => x) / weight, sum(({ z }) => z) / weight];
  const squares = sum(({ x }) => (x - meanX) ** 2);
  const slope = sum(({ x, z }) => (x - meanX) * z) / squares;
  if (near.every(({ x }) => x === near[0].x) || !(slope > 0)) return null;
  const at = (deviates: number) => Math.max(0, meanX + (deviates - meanZ) / slope) ** (isSize ? 2 : 1);
  const error = Math.sqrt(1 / weight + (meanZ / slope) ** 2 / squares);
  return { estimate: at(0), mcse: (at(error) - at(-error)) / 2, at };
}
