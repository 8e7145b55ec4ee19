/** A study as a form. */
import { useState } from "preact/hooks";
import { SelectField, TextField } from "../../controls/fields.tsx";
import { Icon } from "../../controls/icon.tsx";
import { FoldedPanel } from "../../controls/panels.tsx";
import { withField, withModels, withSolving } from "./study-edits.ts";
import { contentOf, type StudyField, type StudyFields } from "./study-fields.ts";

interface Props {
  study: string;
  onChange(study: string): void;
}

/** While it has the focus it shows what was typed, since "0." and "1," do not survive the file. */
function StudyInput({ study, onChange, field }: Props & { field: StudyField }) {
  const [draft, setDraft] = useState<string>();
  const type = (text: string) => {
    setDraft(text);
    onChange(withField(study, field, text));
  };
  const model = field.path[0] === "models" ? Number(field.path[1]) : undefined;
  return (
    <div class={`study-${field.kind}`} onFocusOut={() => setDraft(undefined)}>
      <TextField label={field.label} option={field.path.join(".")} value={draft ?? field.text} onChange={type} />
      {model !== undefined && Object(contentOf(study)).models.length > 1 && (
        <button
          type="button"
          class="quiet"
          aria-label={`Remove model ${model + 1}`}
          onClick={() => onChange(withModels(study, model))}
        >
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}

export function StudyForm({ fields: { groups }, ...props }: Props & { fields: StudyFields }) {
  return (
    <>
      {groups.map(
        ([title, fields]) =>
          fields.length > 0 && (
            <FoldedPanel key={title} title={title} open>
              <div class="pair top">
                {fields.map((field) => (
                  <StudyInput key={field.path.join()} field={field} {...props} />
                ))}
              </div>
              {fields[0].path[0] === "models" && (
                <button type="button" onClick={() => props.onChange(withModels(props.study))}>
                  <Icon name="plus" /> Add a model
                </button>
              )}
            </FoldedPanel>
          ),
      )}
    </>
  );
}

/** Chooses the size or the effect to find, in place of trying some. */
export function Solving({ fields: { solvable }, study, onChange }: Props & { fields: StudyFields }) {
  const solved = String(Object(contentOf(study)).solve?.field ?? "");
  if (solvable.length === 0) return null;
  return (
    <SelectField
      label="Solve for a power: find the least"
      option="solve"
      options={[
        ["", "Nothing; run the conditions"],
        ...solvable.map(({ path, label }) => [path.join("."), label] as const),
      ]}
      value={solved}
      onChange={(field) => onChange(withSolving(study, field))}
    />
  );
}
