/** The options that every fit shares. */
import { Checkbox, SelectField } from "../controls/fields.tsx";
import { FoldedPanel } from "../controls/panels.tsx";
import { named } from "../controls/select.tsx";
import { binder } from "./bind.ts";
import type { ViewProps } from "./views.ts";

const METHODS = [
  ["", "Automatic"],
  ["ml", "ML"],
  ["reml", "REML"],
] as const;

/** With `several`, each model of the list may have its own family. A model that is `sampled` has no estimator. */
export function ModelOptions(props: ViewProps & { several?: boolean; sampled?: boolean }) {
  const { analysis, change, choices, several, sampled } = props;
  const bind = binder(props);
  const { models, method, weights } = analysis;
  const family = analysis.family || "gaussian";
  const each = Boolean(several) && analysis.families.length > 0;
  const summary = [
    each ? "A family for each" : new Map(choices.families).get(family),
    !sampled && method.toUpperCase(),
    weights && `weighted by ${weights}`,
  ];
  return (
    <FoldedPanel title="Family and estimation" summary={summary.filter(Boolean).join(", ")}>
      <div class="pair top">
        {!each && (
          <SelectField
            {...bind("family")}
            options={choices.families}
            value={family}
            onChange={(next) => change({ family: next === "gaussian" ? "" : next })}
          />
        )}
        {!sampled && <SelectField options={METHODS} {...bind("method")} />}
      </div>
      {several && (
        <Checkbox
          label="A family for each model"
          value={each}
          onChange={(on) => change({ families: on ? models.map(() => family) : [] })}
        />
      )}
      <SelectField options={named(props.data.columns, "None")} {...bind("weights")} />
    </FoldedPanel>
  );
}
