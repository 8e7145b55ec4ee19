/** The Bayes view: formulas, mediation, or PSIS-LOO from files. */
import { Segments } from "../../controls/fields.tsx";
import type { ViewProps } from "../views.ts";
import { Formulas } from "./formulas.tsx";
import { Loo } from "./loo.tsx";
import { Mediation } from "./mediation.tsx";

const LABELS = [
  ["formulas", "Formulas"],
  ["mediate", "Mediation"],
  ["loo", "PSIS-LOO from files"],
] as const;

const METHODS = { formulas: Formulas, mediate: Mediation, loo: Loo };

export function BayesView(props: ViewProps) {
  const { analysis, change } = props;
  const Method = METHODS[analysis.bayes];
  return (
    <>
      <Segments label="Method" options={LABELS} value={analysis.bayes} onChange={(bayes) => change({ bayes })} />
      <Method {...props} />
    </>
  );
}
