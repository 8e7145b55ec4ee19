/** Writes a formula from choices, for those who do not know the syntax. It shows the formula before it is taken. */
import { printable, quoteName } from "@ockham/compare/internal";
import { useState } from "preact/hooks";
import { SelectField } from "./fields.tsx";
import { PIECES } from "./formula-pieces.ts";
import { FoldedPanel } from "./panels.tsx";
import { asOptions, named } from "./select.tsx";

interface Props {
  /** The formula to add to. Without one, the outcome is asked for too. */
  formula?: string;
  columns: string[];
  action: string;
  onFormula(formula: string): void;
}

export function FormulaHelp({ formula, columns, action, onFormula }: Props) {
  const [title, setTitle] = useState(PIECES[0].title);
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const piece = PIECES.find((other) => other.title === title) ?? PIECES[0];
  const base = formula?.includes("~") ? formula : undefined;
  const asks = base ? piece.asks : ["Outcome", ...piece.asks];
  const quoted = (ask: string) => quoteName(answers[ask]);
  const ready = asks.every((ask) => columns.includes(answers[ask]));
  const written = ready && piece.add(base ?? `${quoted("Outcome")} ~ 1`, piece.asks.map(quoted));
  return (
    <FoldedPanel title="Help with formulas" summary="Choose, and see the syntax">
      <SelectField
        label="What to add"
        options={asOptions(PIECES.map((own) => own.title))}
        value={title}
        onChange={setTitle}
      />
      <div class="pair">
        {asks.map((ask) => (
          <SelectField
            key={ask}
            label={ask}
            options={named(columns, "Column…")}
            value={answers[ask] ?? ""}
            onChange={(name) => setAnswers({ ...answers, [ask]: name })}
          />
        ))}
      </div>
      {written && <pre class="written">{printable(written)}</pre>}
      <button
        type="button"
        disabled={!written}
        onClick={() => {
          if (written) onFormula(written);
          setAnswers({});
        }}
      >
        {action}
      </button>
    </FoldedPanel>
  );
}
