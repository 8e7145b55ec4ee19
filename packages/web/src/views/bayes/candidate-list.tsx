/** The candidates of a mediation analysis: which paths vary between participants, and the likelihoods. */
import { MEDIATOR_FAMILIES, OUTCOME_FAMILIES } from "@ockham/compare/internal";
import { edited } from "../../analysis/analysis.ts";
import { Checkbox, SelectField } from "../../controls/fields.tsx";
import { Icon } from "../../controls/icon.tsx";
import { Panel } from "../../controls/panels.tsx";
import { ControlRefusal, useFailure } from "../../controls/refusals.tsx";
import { asOptions } from "../../controls/select.tsx";
import { readStructure, type Structure, writeStructure } from "./candidates.ts";

const MOST_CANDIDATES = 20;

interface Props {
  value: string[];
  /** A serial model has the further path d. */
  serial: boolean;
  onChange(value: string[]): void;
}

export function CandidateList({ value, serial, onChange }: Props) {
  return (
    <Panel title="Candidates">
      {value.map((text, i) => {
        const structure = readStructure(text);
        const { slopes, mediatorFamily, outcomeFamily } = structure;
        const set = (changes: Partial<Structure>) =>
          onChange(edited(value, i, writeStructure({ ...structure, ...changes })));
        return (
          <fieldset key={i} class="candidate" aria-label={`Candidate ${i + 1}`}>
            <div class="row">
              Random slopes
              {[...new Set([..."abc", ...(serial ? "d" : ""), ...slopes])].map((path) => (
                <Checkbox
                  key={path}
                  label={path === "c" ? "c′" : path}
                  value={slopes.includes(path)}
                  onChange={(on) => set({ slopes: on ? [...slopes, path] : slopes.filter((other) => other !== path) })}
                />
              ))}
              <button
                type="button"
                class="quiet"
                aria-label={`Remove candidate ${i + 1}`}
                disabled={value.length === 1}
                onClick={() => onChange(edited(value, i))}
              >
                <Icon name="close" />
              </button>
            </div>
            <div class="pair">
              <SelectField
                label="Mediator's family"
                value={mediatorFamily}
                options={asOptions(MEDIATOR_FAMILIES)}
                onChange={(family) => set({ mediatorFamily: family })}
              />
              <SelectField
                label="Outcome's family"
                value={outcomeFamily}
                options={asOptions(OUTCOME_FAMILIES)}
                onChange={(family) => set({ outcomeFamily: family })}
              />
            </div>
          </fieldset>
        );
      })}
      <ControlRefusal failure={useFailure("candidates")} />
      <button
        type="button"
        disabled={value.length >= MOST_CANDIDATES}
        onClick={() => onChange([...value, ...value.slice(-1)])}
      >
        <Icon name="plus" /> Add a candidate
      </button>
    </Panel>
  );
}
