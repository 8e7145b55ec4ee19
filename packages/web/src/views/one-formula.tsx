/** A view of one formula: the model to read, or the widest model of a search. */
import type { Analysis } from "../analysis/analysis.ts";
import { given, listedModels } from "../analysis/options.ts";
import { FormulaHelp } from "../controls/formula-help.tsx";
import { FormulaInput } from "../controls/formula-input.tsx";
import { Panel } from "../controls/panels.tsx";
import type { Failure } from "../engine/protocol.ts";
import type { ViewProps } from "./views.ts";

/**
 * The same view, with the text of `field` as its formula. Until one is typed or picked, that is the last compared model,
 * in its own family.
 */
export function onOneFormula(props: ViewProps, field: "formula" | "widest"): ViewProps {
  const { formulas, family: families } = listedModels(props.analysis);
  const typed = props.analysis[field];
  const formula = typed || (formulas.at(-1) ?? "");
  const family = (!typed && families?.at(-1)) || props.analysis.family;
  const change = ({ formula: next, ...changes }: Partial<Analysis>) =>
    props.change(
      next === undefined && !("family" in changes) ? changes : { family, [field]: next ?? formula, ...changes },
    );
  return { ...props, analysis: { ...props.analysis, formula, family }, change };
}

export function OneFormula(props: ViewProps & { title: string; failure?: Failure }) {
  const { analysis, change, data, title, failure } = props;
  const { formula } = analysis;
  const { formulas, family } = listedModels(analysis);
  return (
    <>
      <Panel title={title}>
        <FormulaInput
          label="Formula"
          value={formula.trim() && formula}
          columns={data.columns}
          failure={failure?.formula === undefined ? undefined : failure}
          // An empty field would mean the last compared model again.
          onChange={(next) => change({ formula: next || " " })}
        />
        {formulas.length > 0 && (
          <div class="row compared">
            <span class="hint">From your models</span>
            {formulas.map((other, i) => (
              <button
                key={i}
                type="button"
                title={other}
                aria-pressed={other === given(formula) && (!family || family[i] === (analysis.family || "gaussian"))}
                onClick={() => change({ formula: other, ...(family && { family: family[i] }) })}
              >
                M{i + 1}
              </button>
            ))}
          </div>
        )}
      </Panel>
      <FormulaHelp
        formula={formula}
        columns={data.columns}
        action="Use this formula"
        onFormula={(next) => change({ formula: next })}
      />
    </>
  );
}

/** Goes on to the Model view, with the model that a search chose. */
export function ReadSelected({ formula, analysis, navigate }: ViewProps & { formula?: string }) {
  const read = () => {
    navigate({ view: "model", formula, family: analysis.family });
    scrollTo(0, 0);
  };
  return (
    <button type="button" disabled={formula === undefined} onClick={read}>
      Read the selected model
    </button>
  );
}
