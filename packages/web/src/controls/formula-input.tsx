/** A box for one formula, which grows with it, suggests column names and shows its refusal beneath. */
import { useId, useRef, useState } from "preact/hooks";
import type { Failure } from "../engine/protocol.ts";
import { accept, type Completion, complete } from "./completion.ts";
import { VERBATIM } from "./fields.tsx";
import { ControlRefusal } from "./refusals.tsx";

interface Props {
  label: string;
  value: string;
  columns: readonly string[];
  failure?: Failure;
  onChange(value: string): void;
  onEnter?(): void;
}

export function FormulaInput({ label, value, columns, failure, onChange, onEnter }: Props) {
  const id = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  const [completion, setCompletion] = useState<Completion>();
  const [active, setActive] = useState(0);

  const onInput = () => {
    const { value: text, selectionStart } = box.current as HTMLTextAreaElement;
    // A pasted formula may run over several lines.
    onChange(text.replace(/\p{Cc}/gu, " "));
    setCompletion(complete(text, selectionStart, columns));
    setActive(0);
  };
  const take = (name: string) => {
    if (!completion || !box.current) return;
    const { text, caret } = accept(value, completion, name);
    box.current.value = text;
    box.current.setSelectionRange(caret, caret);
    onChange(text);
    setCompletion(undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key } = event;
    if (event.isComposing) return;
    if (completion && (key === "ArrowDown" || key === "ArrowUp")) {
      const count = completion.names.length;
      setActive((active + (key === "ArrowDown" ? 1 : count - 1)) % count);
    } else if (completion && (key === "Enter" || (key === "Tab" && !event.shiftKey))) take(completion.names[active]);
    else if (key === "Enter") onEnter?.();
    else return void (/^(Escape|Arrow|Home|End)/.test(key) && setCompletion(undefined));
    event.preventDefault();
  };

  return (
    <div class="formula">
      <div class="growing" data-text={value}>
        <textarea
          ref={box}
          rows={1}
          value={value}
          placeholder="outcome ~ predictor + (1 | group)"
          aria-label={label}
          aria-invalid={failure !== undefined}
          aria-describedby={failure && `${id}-refusal`}
          aria-autocomplete="list"
          aria-controls={completion && `${id}-list`}
          aria-activedescendant={completion && `${id}-${active}`}
          onInput={onInput}
          onKeyDown={onKeyDown}
          onBlur={() => setCompletion(undefined)}
          onPointerDown={() => setCompletion(undefined)}
          {...VERBATIM}
        />
        {completion && (
          <div class="suggestions" id={`${id}-list`} role="listbox" aria-label="Columns">
            {completion.names.map((name, i) => (
              <div
                key={name}
                id={`${id}-${i}`}
                role="option"
                tabIndex={-1}
                aria-selected={i === active}
                onMouseDown={(event) => {
                  // The box keeps the focus.
                  event.preventDefault();
                  take(name);
                }}
              >
                {name}
              </div>
            ))}
          </div>
        )}
      </div>
      <ControlRefusal failure={completion ? undefined : failure} id={`${id}-refusal`} />
    </div>
  );
}
