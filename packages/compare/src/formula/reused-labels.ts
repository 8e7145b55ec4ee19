/** Spots `(1 | school) + (1 | class)` where the classes are numbered afresh in each school. */

import type { Note } from "../notes.ts";
import { listed } from "../wording.ts";
import { crossClusters, liesWithin } from "./clusters.ts";
import type { Grouping, RandomTerm } from "./design.ts";
import { clusterLabels } from "./grouping.ts";

/** More labels than this are taken for real identifiers. */
const mostCounters = 15;

/** Whether labels only count, as 1, 2, 3 or a, b, c or c1, c2, c3 do. */
function areCounters(labels: string[]): boolean {
  return labels.every((label) => /^[a-z]$/i.test(label) || Number(/^\D*(\d+)$/.exec(label)?.[1]) <= labels.length + 1);
}

/** A few counters, each under several outer clusters, with rows enough in a cell for the nested model. */
function looksReused(outer: Grouping, inner: Grouping): boolean {
  if (inner.count > mostCounters || !areCounters(clusterLabels(inner))) return false;
  const cells = crossClusters(outer, inner).count;
  return cells > Math.max(outer.count, inner.count) && inner.codes.length >= 1.5 * cells;
}

/** The data cannot tell reused labels from true crossing, so this is a note and the model is fitted as written. */
export function reusedLabelNotes(random: RandomTerm[]): Note[] {
  if (random.length < 2) return [];
  const combined = random.flatMap(({ specification: { group } }) =>
    group.variables.length > 1 ? group.variables : [],
  );
  const plain = random.filter(({ group }) => !combined.some((variable) => variable.label === group.name));
  const groups = [
    ...new Set(plain.filter((term) => term.specification.group.variables.length === 1).map((term) => term.group)),
  ];
  // A grouping that holds another's clusters, as departments hold lecturers, is the same thing everywhere.
  const isReused = (outer: Grouping, inner: Grouping) =>
    looksReused(outer, inner) && !groups.some((other) => other !== inner && liesWithin(other, inner));
  return groups.flatMap((first, place) =>
    groups.slice(place + 1).flatMap((second) => {
      if (isReused(first, second)) return noteOn(first, second);
      return first.count < second.count && isReused(second, first) ? noteOn(second, first) : [];
    }),
  );
}

function noteOn(outer: Grouping, inner: Grouping): Note {
  const found = `The labels of ${inner.name} (${listed(clusterLabels(inner), 4)}) recur in several levels of ${outer.name}`;
  const reading = `so the two were fitted as crossed: one label is one ${inner.name} everywhere`;
  const cure = `If each ${outer.name} has its own, write (1 | ${outer.name}/${inner.name}).`;
  return { code: "reused-labels", message: `${found}, ${reading}. ${cure}` };
}
