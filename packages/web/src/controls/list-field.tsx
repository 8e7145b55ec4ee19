/** Lists that are put together by picking. */
import { useState } from "preact/hooks";
import { type Labelled, PickerField, SelectField } from "./fields.tsx";
import { Icon } from "./icon.tsx";
import { ControlRefusal, useFailure } from "./refusals.tsx";
import { named, type Options } from "./select.tsx";

type ChipsProps = Omit<Labelled<string[]>, "label"> & { shown?(item: string): string };

/** The items so far, each a button that removes it, and the list's refusal. */
export function Chips({ value, onChange, option, shown = String }: ChipsProps) {
  return (
    <>
      {value.length > 0 && (
        <ul class="chips">
          {value.map((item) => (
            <li key={item}>
              <button
                type="button"
                aria-label={`Remove ${shown(item)}`}
                onClick={() => onChange(value.filter((other) => other !== item))}
              >
                <span>{shown(item)}</span> <Icon name="close" />
              </button>
            </li>
          ))}
        </ul>
      )}
      <ControlRefusal failure={useFailure(option)} />
    </>
  );
}

/** Some names out of many, in the order in which they were picked. */
export function ListField({ label, names, ...list }: ChipsProps & { label: string; names: readonly string[] }) {
  const { value, onChange, shown = String } = list;
  const others = names.filter((name) => !value.includes(name)).map((name) => [name, shown(name)] as const);
  return (
    <div class="field">
      <PickerField label={label} options={[["", "Add…"], ...others]} onPick={(name) => onChange([...value, name])} />
      <Chips {...list} />
    </div>
  );
}

interface PairProps extends ChipsProps {
  label: string;
  firsts: Options<string>;
  secondLabel: string;
  seconds(first: string): readonly string[];
  /** The list with a pair added. */
  withPair(first: string, second: string): string[];
}

/** A column and something of it, which together make one item of a list. */
export function PairField({ label, firsts, secondLabel, seconds, withPair, ...list }: PairProps) {
  const [first, setFirst] = useState("");
  const finish = (second: string) => {
    list.onChange(withPair(first, second));
    setFirst("");
  };
  return (
    <div class="field">
      <div class="pair">
        <SelectField label={label} value={first} options={[["", "Column…"], ...firsts]} onChange={setFirst} />
        <PickerField label={secondLabel} options={named(first ? seconds(first) : [], "…")} onPick={finish} />
      </div>
      <Chips {...list} />
    </div>
  );
}
