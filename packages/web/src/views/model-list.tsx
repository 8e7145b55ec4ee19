/** The formulas to compare, each with its family where they have their own. */
import { printable } from "@ockham/compare/internal";
import { useLayoutEffect, useRef } from "preact/hooks";
import { edited } from "../analysis/analysis.ts";
import { given } from "../analysis/options.ts";
import { FormulaHelp } from "../controls/formula-help.tsx";
import { FormulaInput } from "../controls/formula-input.tsx";
import { Icon } from "../controls/icon.tsx";
import { Panel } from "../controls/panels.tsx";
import { Select } from "../controls/select.tsx";
import type { Failure } from "../engine/protocol.ts";
import type { ViewProps } from "./views.ts";

const MOST_MODELS = 100;
const MOST_NAMES = 24;

interface Row {
  formula: string;
  family?: string;
}

export function ModelList({ analysis, change, choices, data, failure }: ViewProps & { failure?: Failure }) {
  const { columns } = data;
  const each = analysis.families.length > 0;
  const formulas = analysis.models.length > 0 ? analysis.models : [""];
  const rows: Row[] = formulas.map((formula, i) => ({ formula, family: analysis.families[i] }));
  const setRows = (next: Row[]) =>
    change({ models: next.map(({ formula }) => formula), families: each ? next.map((row) => row.family ?? "") : [] });

  const list = useRef<HTMLOListElement>(null);
  const toFocus = useRef<number | undefined>(undefined);
  useLayoutEffect(() => {
    const box = list.current?.querySelectorAll("textarea")[toFocus.current ?? -1];
    toFocus.current = undefined;
    box?.focus();
    box?.setSelectionRange(box.value.length, box.value.length);
  });
  const rearrange = (next: Row[], focus: number) => {
    if (next.length > MOST_MODELS) return;
    toFocus.current = focus;
    setRows(next);
  };
  /** A new model starts as a copy, since most differ from the last by one term. */
  const addAfter = (i: number, formula = rows[i].formula) =>
    rearrange(rows.toSpliced(i + 1, 0, { ...rows[i], formula }), i + 1);
  // Empty boxes are not compared, and so have no number.
  const filled = formulas.flatMap((text, i) => (given(text) ? i : []));
  const last = filled.at(-1);
  return (
    <>
      <Panel title="Models">
        <ol class="formulas" ref={list}>
          {rows.map((row, i) => (
            <li key={i}>
              <span class="model-label">{given(row.formula) && `M${filled.indexOf(i) + 1}`}</span>
              <FormulaInput
                label={`Model ${i + 1}`}
                value={row.formula}
                columns={columns}
                failure={failure?.formula === filled.indexOf(i) ? failure : undefined}
                onChange={(formula) => setRows(edited(rows, i, { ...row, formula }))}
                onEnter={() => addAfter(i)}
              />
              <button
                type="button"
                class="quiet"
                aria-label={`Move model ${i + 1} up`}
                disabled={i === 0}
                onClick={() => rearrange(rows.toSpliced(i - 1, 2, row, rows[i - 1]), i - 1)}
              >
                <Icon name="up" />
              </button>
              <button
                type="button"
                class="quiet"
                aria-label={`Remove model ${i + 1}`}
                disabled={rows.length === 1}
                onClick={() => rearrange(edited(rows, i), Math.max(0, i - 1))}
              >
                <Icon name="close" />
              </button>
              {each && (
                <Select
                  label={`Family of model ${i + 1}`}
                  options={choices.families}
                  value={row.family || analysis.family || "gaussian"}
                  onChange={(family) => setRows(edited(rows, i, { ...row, family }))}
                />
              )}
            </li>
          ))}
        </ol>
        <button type="button" disabled={rows.length >= MOST_MODELS} onClick={() => addAfter(rows.length - 1)}>
          <Icon name="plus" /> Add a model
        </button>
        {columns.length > 0 && (
          <p class="hint">
            Columns: <code>{printable(columns.slice(0, MOST_NAMES).join(", "))}</code>
            {columns.length > MOST_NAMES && ", …"}
          </p>
        )}
      </Panel>
      <FormulaHelp
        formula={formulas[last ?? 0]}
        columns={columns}
        action="Add it as a model"
        onFormula={(formula) =>
          last === undefined ? setRows(edited(rows, 0, { ...rows[0], formula })) : addAfter(last, formula)
        }
      />
    </>
  );
}
