/** The options of the Model view's four readings, and the flags that mean the same. */
import type { Analysis } from "../../analysis/analysis.ts";
import type { Flags } from "../../analysis/command.ts";
import { allGiven, byName, given, givenList, joined } from "../../analysis/options.ts";
import type { Reading } from "../../worker/model.ts";

/** A fraction keeps thirds exact. What is no number stays NaN, for the library to refuse. */
function weights(list: string): number[] {
  return givenList(list).map((item) =>
    item
      .split("/")
      .map(Number)
      .reduce((top, bottom) => top / bottom),
  );
}

export function readingOf(analysis: Analysis, hasDf: boolean): [Reading, Flags] {
  const { section, of, by } = analysis;
  if (section === "check") return [{}, {}];
  const df = (hasDf && analysis.df) || undefined;
  const errors = { df, cluster: (df === "cr2" && analysis.robustCluster) || undefined };
  if (section === "fit") return [errors, errors];
  const at = allGiven(analysis.at);
  if (section === "terms")
    return [
      { ...errors, at: byName(at, givenList) },
      { ...errors, at },
    ];
  const contrast = allGiven(analysis.contrast);
  const moderator = analysis.regionOf || undefined;
  const shared = {
    trend: analysis.trend || undefined,
    versus: given(analysis.versus),
    interaction: analysis.interaction || undefined,
    ...(moderator ? { moderator } : { adjust: analysis.adjust || undefined }),
    ...errors,
  };
  return [
    { of, by, at: byName(at, givenList), contrast: byName(contrast, weights), ...shared },
    { of: joined(of), by: joined(by), at, contrast, ...shared },
  ];
}
