/**
 * Places a plot's points on numeric axes. Categories become whole numbers, so that series can stand side by side
 * within one, and so that a user's text is never more than a label.
 */
import type { Axis, Mark, Point } from "./document.ts";

export type Direction = "x" | "y";

/** A point in numbers. `series` is −1 where it has none. */
export interface Placed {
  x?: number;
  y?: number;
  x2?: number;
  y2?: number;
  series: number;
  label: string;
}

export interface PlacedMark extends Omit<Mark, "points"> {
  points: Placed[];
}

/** The distinct texts of one field, numbered in the order in which they first appear. */
export function numberTexts(marks: Mark[], field: keyof Point): Map<string, number> {
  const numbers = new Map<string, number>();
  for (const { points } of marks) {
    for (const { [field]: value } of points) {
      if (typeof value === "string" && !numbers.has(value)) numbers.set(value, numbers.size);
    }
  }
  return numbers;
}

/** The share of a category's room that its bars fill, and that its other marks spread over. */
const BAR_ROOM = 0.7;
const DODGE_ROOM = 0.36;

/** A bar as a rectangle, `thickness` across. */
function barCorners(point: Placed, horizontal: boolean, thickness: number): Placed {
  const { x = 0, y = 0 } = point;
  if (horizontal) return { ...point, x2: 0, y: y - thickness / 2, y2: y + thickness / 2 };
  return { ...point, y2: 0, x: x - thickness / 2, x2: x + thickness / 2 };
}

/** One panel's marks in numbers, without the points that have no finite place. */
export function placeMarks(
  marks: Mark[],
  categories: Record<Direction, Map<string, number>>,
  series: Map<string, number>,
): PlacedMark[] {
  const room = marks.some(({ type }) => type === "bar") ? BAR_ROOM : DODGE_ROOM;
  const slots = sharesCategories(marks) ? Math.max(1, series.size) : 1;
  const place = (point: Point): Placed => {
    const index = series.get(point.series as string) ?? -1;
    const shift = index < 0 || slots === 1 ? 0 : room * ((index + 0.5) / slots - 0.5);
    const [x, y] = (["x", "y"] as const).map((direction) => {
      const value = point[direction];
      return typeof value === "string" ? (categories[direction].get(value) ?? 0) + shift : value;
    });
    return { x, y, x2: point.x2, y2: point.y2, series: index, label: point.label ?? "" };
  };
  const finite = ({ x, y, x2, y2 }: Placed): boolean =>
    [x, y, x2, y2].every((v) => v === undefined || Number.isFinite(v));
  return marks.map((mark) => {
    let points = mark.points.map(place).filter(finite);
    if (mark.type === "bin") points = points.map((point) => ({ ...point, y2: 0 }));
    if (mark.type === "bar") points = points.map((point) => barCorners(point, categories.y.size > 0, room / slots));
    return { ...mark, points };
  });
}

/** Whether two series meet in one category, and so must step aside for each other. */
function sharesCategories(marks: Mark[]): boolean {
  const owners = new Map<string, string>();
  return marks.some(({ points }) =>
    points.some(({ x, y, series }) => {
      const category = typeof y === "string" ? y : x;
      if (typeof category !== "string" || series === undefined) return false;
      if (!owners.has(category)) owners.set(category, series);
      return owners.get(category) !== series;
    }),
  );
}

/** The range that an axis must show. Categories run from left to right, or from the top down. */
export function axisDomain(
  marks: PlacedMark[],
  direction: Direction,
  axis: Axis,
  categories: number,
): [number, number] {
  if (categories > 0) return direction === "x" ? [-0.5, categories - 0.5] : [categories - 0.5, -0.5];
  if (axis.domain) return axis.domain;
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { points } of marks) {
    for (const point of points) {
      for (const value of [point[direction], point[`${direction}2`]]) {
        if (value !== undefined) [low, high] = [Math.min(low, value), Math.max(high, value)];
      }
    }
  }
  if (low > high) return [1, 2];
  // Values that differ only by rounding are one value.
  if (high - low > 1e-9 * Math.max(-low, high)) return [low, high];
  return low === 0 ? [0, 1] : [low - Math.abs(low) / 2, low + Math.abs(low) / 2];
}

/** The cells, along each side of a panel, in which one point stands for all. */
const THINNING_CELLS = 70;
const MOST_POINTS = 2000;

/** Keeps a large mark small: of the points of a series that share a cell, only the first is drawn. Outliers all stay. */
export function thinPoints(
  points: Placed[],
  domains: Record<Direction, [number, number]>,
  cells = THINNING_CELLS,
): Placed[] {
  if (points.length <= MOST_POINTS) return points;
  const cell = (value: number | undefined, [low, high]: [number, number]): number =>
    Math.floor((cells * ((value ?? low) - low)) / (high - low));
  const taken = new Set<string>();
  return points.filter(({ x, y, series }) => {
    const key = `${series} ${cell(x, domains.x)} ${cell(y, domains.y)}`;
    return !taken.has(key) && taken.add(key);
  });
}
