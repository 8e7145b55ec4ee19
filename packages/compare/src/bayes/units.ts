/** What cross-validation leaves out, rows or clusters, and the part of a fit that predicts each. */
import type { Clusters, FittedRegression } from "@ockham/core-wasm";
import { OckhamError } from "@ockham/core-wasm";
import { crossClusters, liesWithin, rowsAsUnits, rowsByCluster } from "../formula/clusters.ts";
import type { Design } from "../formula/design.ts";
import { isLinear } from "../formula/family.ts";
import { designTable, rowNumberOf, withOnlyRows } from "../formula/rows.ts";
import { cellText } from "../table/column.ts";
import { asClusters } from "../table/levels.ts";
import type { Table } from "../table/table.ts";
import { counted } from "../wording.ts";
import { regressionOf } from "./model.ts";
import { STREAMS } from "./sampling.ts";
import type { ClusterTerm } from "./tasks.ts";

/** Limits on a cluster whose effects are integrated out, which takes work in the cube of their number at every draw. */
const MOST_EFFECTS = 200;
/** For one row the integral is a repair, so it is taken only where it is exact and quicker than a refit. */
const MOST_FOR_A_ROW = { rows: 500, normalEffects: 30, effects: 3 };

export interface Units {
  /** The grouping whose clusters are left out; null for rows. */
  cluster: string | null;
  /** Each row's unit. */
  units: Clusters;
  /** What identifies each unit, for the alignment guard and the report. */
  keys: Record<string, (string | number)[]>;
}

/** The columns that `leaveOut` names: none for rows, and several for a grouping such as class:school. */
export function leaveOutColumns(table: Table, leaveOut = "row"): string[] {
  if (leaveOut === "row") return [];
  return (table.has(leaveOut) ? [leaveOut] : leaveOut.split(":")).map((name) => table.column(name.trim()).name);
}

export function unitsOf(design: Design, names: string[]): Units {
  const { n, rows } = design;
  if (names.length === 0) {
    const units = rowsAsUnits(n);
    return {
      cluster: null,
      units,
      keys: { row: Array.from(units.codes, (row) => rowNumberOf(design, row)) },
    };
  }
  const columns = names.map((name) => designTable(design).column(name));
  const { codes, count } = columns
    .map((column): Clusters => asClusters(column, rows))
    .reduce((a, b) => crossClusters(a, b));
  const cluster = names.join(":");
  if (count < 2) {
    const message = `${cluster} has one level in the rows in use, so none can be left out. Name another column.`;
    throw new OckhamError("invalid-option", message);
  }
  const { order, starts } = rowsByCluster({ codes, count });
  const labels = Array.from(starts.subarray(0, count), (start) =>
    columns.map((column) => cellText(column, rows ? rows[order[start]] : order[start])).join(":"),
  );
  return { cluster, units: { codes, count }, keys: { [cluster]: labels } };
}

/** The fit on some rows, with the effects of just the levels that they have. */
export function fittedOnRows(design: Design, fitted: FittedRegression, rows: Int32Array): FittedRegression {
  const { draws } = fitted;
  const regression = regressionOf(withOnlyRows(design, rows));
  const sizeOf = ({ group, columns }: (typeof regression.random)[number]) => group.count * columns.length * draws;
  const effects = new Float32Array(regression.random.reduce((total, term) => total + sizeOf(term), 0));
  let [from, to] = [0, 0];
  for (const [t, term] of regression.random.entries()) {
    const length = term.columns.length * draws;
    for (let i = 0, level = 0; i < rows.length; i++) {
      // The levels are numbered as they first appear.
      if (term.group.codes[i] < level) continue;
      const start = from + design.random[t].group.codes[rows[i]] * length;
      effects.set(fitted.effects.subarray(start, start + length), to + level++ * length);
    }
    from += sizeOf(design.random[t]);
    to += sizeOf(term);
  }
  return { ...fitted, regression, effects };
}

/** The grouping with the most levels, whose effects one row moves most. */
export function finestGrouping({ random }: Design): Clusters | null {
  return random.map(({ group }) => group).sort((a, b) => b.count - a.count)[0] ?? null;
}

/** A partition of the rows, with the random terms that lie within its clusters. */
class Integrals {
  readonly inner: boolean[];
  private readonly order: Int32Array;
  private readonly starts: Int32Array;

  constructor(
    private readonly design: Design,
    clusters: Clusters,
  ) {
    this.inner = design.random.map(({ group }) => liesWithin(group, clusters));
    ({ order: this.order, starts: this.starts } = rowsByCluster(clusters));
  }

  rowsOf(cluster: number): Int32Array {
    return this.order.slice(this.starts[cluster], this.starts[cluster + 1]);
  }

  effectsIn(rows: Int32Array): number {
    return this.design.random.reduce(
      (total, { group, columns }, t) =>
        total + (this.inner[t] ? new Set(rows.map((row) => group.codes[row])).size * columns.length : 0),
      0,
    );
  }
}

/** How each unit is predicted. */
export interface Predictor {
  rowsOf(unit: number): Int32Array;
  /** Whether `termOf` integrates any effect out. */
  integrates(unit: number): boolean;
  termOf(unit: number, fitted: FittedRegression): ClusterTerm;
}

/**
 * A cluster is predicted with its own effects integrated out. So is a row, from the other rows of its cluster, where
 * that is quick and exact; any other row is predicted from the draws of its effects.
 */
export function predictorOf(design: Design, { cluster, units }: Units, seed: number): Predictor {
  const term = (unit: number, fitted: FittedRegression, rows: Int32Array, inner: boolean[]): ClusterTerm => ({
    fitted: fittedOnRows(design, fitted, rows),
    inner,
    others: null,
    stream: [seed, STREAMS.integrals, unit],
  });
  const clusters = (cluster === null && finestGrouping(design)) || units;
  const integrals = new Integrals(design, clusters);
  if (cluster !== null) {
    for (let unit = 0; unit < units.count; unit++)
      requireFewEffects(cluster, integrals.effectsIn(integrals.rowsOf(unit)));
    const rowsOf = (unit: number) => integrals.rowsOf(unit);
    return {
      rowsOf,
      integrates: () => true,
      termOf: (unit, fitted) => term(unit, fitted, rowsOf(unit), integrals.inner),
    };
  }
  const integrates = (row: number) => {
    const rows = integrals.rowsOf(clusters.codes[row]);
    const most = isLinear(design) ? MOST_FOR_A_ROW.normalEffects : MOST_FOR_A_ROW.effects;
    return design.random.length > 0 && rows.length <= MOST_FOR_A_ROW.rows && integrals.effectsIn(rows) <= most;
  };
  return {
    rowsOf: (row) => Int32Array.of(row),
    integrates,
    termOf(row, fitted) {
      if (!integrates(row))
        return term(
          row,
          fitted,
          Int32Array.of(row),
          integrals.inner.map(() => false),
        );
      const rows = integrals.rowsOf(clusters.codes[row]);
      const others = Float64Array.from(rows, (each) => (each === row ? 0 : (design.weights?.[each] ?? 1)));
      return { ...term(row, fitted, rows, integrals.inner), others };
    },
  };
}

function requireFewEffects(cluster: string, effects: number): void {
  if (effects <= MOST_EFFECTS) return;
  const found = `A level of ${cluster} holds ${counted(effects, "random effect")}, and at most ${MOST_EFFECTS} can be integrated out`;
  throw new OckhamError("too-large", `${found}. Leave out rows, or the clusters of a finer grouping.`);
}
