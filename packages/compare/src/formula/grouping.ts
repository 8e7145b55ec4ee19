/** The clusters of a grouping such as `school` or `class:school`, and their labels. */
import { cellText } from "../table/column.ts";
import { asClusters } from "../table/levels.ts";
import type { Term } from "./algebra.ts";
import { crossClusters } from "./clusters.ts";
import type { Design, Grouping } from "./design.ts";
import { printTerm } from "./formula.ts";
import type { Frame } from "./frame.ts";
import { cellsOf } from "./variables.ts";

/** Cells are told apart by their codes, so 1:23 and 12:3 cannot merge. */
export function groupingOf(group: Term, frame: Frame): Grouping {
  return frame.once(`grouping ${printTerm(group)}`, () => {
    // The 1 of a residual part's ar1(time | 1) puts all rows in one series.
    if (group.variables.length === 0)
      return { name: group.label, codes: new Int32Array(frame.n), count: 1, cells: [], examples: [0] };
    const parts = group.variables.map(({ expression, text }) =>
      frame.once(`clusters ${text}`, () => {
        const cells = cellsOf(expression, frame);
        return { cells, clusters: asClusters(cells) };
      }),
    );
    let crossed: ReturnType<typeof crossClusters> = parts[0].clusters;
    for (let place = 1; place < parts.length; place++) crossed = crossClusters(parts[place].clusters, crossed);
    const { codes, count, firstRows } = crossed;
    return { name: group.label, codes, count, cells: parts.map(({ cells }) => cells), examples: firstRows };
  });
}

/** The clusters within which a design's rows are dependent: each random term's, and a residual part's blocks. */
export function groupingsOf({ random, residual }: Pick<Design, "random" | "residual">): Grouping[] {
  const groupings = random.map(({ group }) => group);
  return residual?.block ? [...groupings, residual.block] : groupings;
}

/** Each cluster's label in each of the grouping's columns. Labels are made on request, since a fit needs none. */
export function labelParts({ cells, examples }: Grouping): string[][] {
  return examples.map((row) => cells.map((column) => cellText(column, row)));
}

/** The clusters' labels, by code. */
export function clusterLabels(group: Grouping): string[] {
  return labelParts(group).map((parts) => parts.join(":"));
}
