/** The Compare view: the user's own list of models, or one of the searches. */
import { Segments } from "../../controls/fields.tsx";
import { later } from "../../shell/later.tsx";
import type { ViewProps } from "../views.ts";
import { OwnModels } from "./own-models.tsx";

const LABELS = [
  ["list", "Your models"],
  ["build", "Bottom-up"],
  ["select", "All subsets"],
  ["reduce", "Reduce"],
] as const;

const STRATEGIES = {
  list: OwnModels,
  build: later(async () => (await import("./bottom-up.tsx")).BottomUp),
  select: later(async () => (await import("./searches.tsx")).Subsets),
  reduce: later(async () => (await import("./searches.tsx")).Reduction),
};

export function CompareView(props: ViewProps) {
  const { analysis, change } = props;
  const Strategy = STRATEGIES[analysis.strategy];
  return (
    <>
      <Segments
        label="Which models"
        options={LABELS}
        value={analysis.strategy}
        onChange={(strategy) => change({ strategy })}
      />
      <Strategy {...props} />
    </>
  );
}
