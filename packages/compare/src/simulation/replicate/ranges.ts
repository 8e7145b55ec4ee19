/** True values that each replicate draws from a range. */
import { withRandom } from "@ockham/core-wasm";
import type { Design } from "../../formula/design.ts";
import type { ReplicateKey } from "../design/rows.ts";
import { streams } from "../design/streams.ts";
import { FieldError, type Path } from "../study/fault.ts";
import type { GivenTruth, StatedTruth } from "../study/truth-schema.ts";
import { type Truth, trueValues } from "./true-values.ts";

const MOST_TRIES = 1000;

/** The truth with a number in each range, at the share of its length that `next` gives. */
function resolved(node: unknown, next: () => number, path: Path = ["truth"]): unknown {
  if (typeof node !== "object" || node === null) return node;
  if ("uniform" in node && Array.isArray(node.uniform)) {
    const [least, most] = node.uniform;
    if (least >= most) throw new FieldError([...path, "uniform"], "The first bound must be below the second.");
    return least + next() * (most - least);
  }
  if (!Array.isArray(node)) {
    return Object.fromEntries(Object.entries(node).map(([key, child]) => [key, resolved(child, next, [...path, key])]));
  }
  const list = node.map((child, i) => resolved(child, next, [...path, i]));
  // A correlation that stands on both sides of a diagonal is drawn once.
  for (const [i, row] of node.entries()) {
    for (let j = 0; Array.isArray(row) && j < i; j++) {
      if (row[j]?.uniform && `${row[j].uniform}` === `${node[j]?.[i]?.uniform}`)
        (list[i] as number[])[j] = (list[j] as number[])[i];
    }
  }
  return list;
}

export function rangeCount(stated: StatedTruth): number {
  let count = 0;
  resolved(stated, () => count++);
  return count;
}

/** Values that cannot hold together, as some correlations cannot, are drawn again. */
export function drawTruth(
  stated: StatedTruth,
  ranges: number,
  design: Design,
  { seed, condition, replicate }: ReplicateKey,
): Truth {
  if (ranges === 0) return trueValues(stated as GivenTruth, design);
  return withRandom(seed, streams.truth(condition), replicate, (draw) => {
    for (let tries = 1; ; tries++) {
      const shares = draw("uniform", ranges).values();
      try {
        return trueValues(resolved(stated, () => shares.next().value as number) as GivenTruth, design);
      } catch (error) {
        if (!(error instanceof FieldError) || tries === MOST_TRIES) throw error;
      }
    }
  });
}
