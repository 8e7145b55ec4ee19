/** Each participant's own paths and effects. */
import { type FittedRegression, summarizeDraws } from "@ockham/core-wasm";
import { added } from "../sums.ts";
import { decompose, NO_COVARIANCE, withinPaths } from "./effects.ts";
import type { Diagram } from "./paths.ts";
import { namedColumns } from "./posterior.ts";
import type { PosteriorSummary } from "./result.ts";

export interface ParticipantPlan {
  diagram: Diagram;
  /** For each equation: its parameters' names, and the arrows with a random slope. */
  equations: { names: string[]; slopes: string[] }[];
  /** How far each participant's mean of the moderator lies above the overall one. */
  moderatorOffsets: Float64Array | null;
  level: number;
}

export function summarizeParticipants(
  fitted: FittedRegression[],
  { diagram, equations, moderatorOffsets, level }: ParticipantPlan,
): Record<string, PosteriorSummary>[] {
  const parameters = new Map(equations.flatMap(({ names }, e) => namedColumns(names, fitted[e].parameters)));
  const { draws, regression } = fitted[0];
  const effect = (e: number, j: number, k: number) => {
    const column = j * (1 + equations[e].slopes.length) + k;
    return fitted[e].effects.subarray(column * draws, (column + 1) * draws);
  };
  return Array.from({ length: regression.random[0].group.count }, (_, j) => {
    const quantities: [string, ArrayLike<number> | null][] = diagram.equations.map((letter, e) => [
      `intercept${letter}`,
      effect(e, j, 0),
    ]);
    const shared = withinPaths(parameters, moderatorOffsets?.[j]);
    const own = new Map<string, Float64Array>();
    for (const { name, to } of diagram.arrows) {
      const k = 1 + equations[to].slopes.indexOf(name);
      const path = shared(name);
      if (path && (k > 0 || parameters.has(`${name}Moderation`)))
        own.set(name, k > 0 ? added(path, effect(to, j, k)) : path);
    }
    for (const [name, path] of own) quantities.push([`${name}Within`, path]);
    if (own.size > 0) {
      const { indirectWithin, totalWithin } = decompose(
        diagram,
        (arrow) => own.get(arrow) ?? shared(arrow),
        NO_COVARIANCE,
        "Within",
      );
      quantities.push(["indirectWithin", indirectWithin], ["totalWithin", totalWithin]);
    }
    return Object.fromEntries(
      quantities.flatMap(([name, values]) => (values ? [[name, summarizeDraws(values, level)]] : [])),
    );
  });
}
