/** Ties a control to a field of the analysis. */
import type { Analysis } from "../analysis/analysis.ts";
import { controlOf, type LabelledField } from "../analysis/labels.ts";
import type { ViewProps } from "./views.ts";

export function binder({ analysis, change }: ViewProps) {
  return <Name extends LabelledField>(name: Name) => {
    const { label, option } = controlOf(name);
    return { label, option, value: analysis[name], onChange: (value: Analysis[Name]) => change({ [name]: value }) };
  };
}
