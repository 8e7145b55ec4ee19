/** Names for a study's conditions, and their places in a plot. */
import type { Cell, Position, TableColumn } from "../../report/document.ts";
import type { SimulatedCondition, Simulation } from "../result.ts";

type Varied = Simulation["varied"][number];
type Valued = Pick<SimulatedCondition, "values">;

export interface Placement {
  /** The label of the horizontal axis. */
  axis: string;
  /** For each condition, its place along that axis and its panel. */
  places: { x: Position; panel?: string }[];
}

/** A varied value as a table shows it. */
export function shownValue(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** `truth.fixed.x` is shown as `x`, and `design.units.school` as `school`. */
export function shortName({ name }: Pick<Varied, "name">): string {
  return name.replace(/^(truth\.(fixed\.)?|design\.(units\.|extend\.|covariates\.|factors\.)?)/, "");
}

/** Fields that move together show one value if they share it. */
function distinctValues({ fields }: Varied, { values }: Valued): unknown[] {
  const all = fields.map((field) => values[field]);
  return all.every((value) => value === all[0]) ? [all[0]] : all;
}

function levelOf(varied: Varied, condition: Valued): string {
  return distinctValues(varied, condition).map(shownValue).join(", ");
}

/** Such as "x = 25; slope SD = 60". */
export function conditionName(varied: Varied[], condition: Valued): string {
  return varied.map((axis) => `${shortName(axis)} = ${levelOf(axis, condition)}`).join("; ");
}

export function conditionColumns({ varied }: Simulation): TableColumn[] {
  return varied.map((axis) => ({ label: shortName(axis) }));
}

export function conditionCells({ varied }: Simulation, condition: SimulatedCondition): Cell[] {
  return varied.map((axis) => levelOf(axis, condition));
}

/** The entry of `vary` with the most values runs along the axis, and the others make the panels. */
export function placeConditions({ varied, conditions }: Simulation): Placement {
  const counts = varied.map((axis) => new Set(conditions.map((condition) => levelOf(axis, condition))).size);
  const along = varied[counts.lastIndexOf(Math.max(...counts))];
  const others = varied.filter((axis) => axis !== along);
  const values = conditions.map((condition) => distinctValues(along, condition));
  const numeric = values.every((list) => list.length === 1 && typeof list[0] === "number");
  const places = conditions.map((condition, i) => ({
    x: numeric ? (values[i][0] as number) : levelOf(along, condition),
    panel: others.length > 0 ? conditionName(others, condition) : undefined,
  }));
  return { axis: shortName(along), places };
}
