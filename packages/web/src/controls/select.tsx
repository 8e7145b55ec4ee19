/** Drop-down lists: one that holds a choice, and one that acts on it. */
import { useRef, useState } from "preact/hooks";

/** Each option is a value and its label. */
export type Options<Value extends string> = readonly (readonly [Value, string])[];

export function asOptions<Name extends string>(names: readonly Name[]): Options<Name> {
  return names.map((name) => [name, name] as const);
}

/** Options that are their own labels, after one for no choice. */
export function named(names: readonly string[], none: string): Options<string> {
  return [["", none], ...asOptions(names)];
}

export interface SelectProps<Value extends string> {
  id?: string;
  label: string;
  value: Value;
  options: Options<Value>;
  onChange(value: Value): void;
}

/** A table may have thousands of columns. A list holds them all only while it has the focus. */
const OPTIONS_AT_REST = 200;

/** A value that is not among the options, such as a column that the new data lacks, is still shown. */
export function Select<Value extends string>({ id, label, value, options, onChange }: SelectProps<Value>) {
  const [entered, setEntered] = useState(false);
  const shown = entered ? options : options.slice(0, OPTIONS_AT_REST);
  const known = shown.some(([option]) => option === value);
  return (
    <select
      id={id}
      aria-label={id ? undefined : label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as Value)}
      onFocus={() => setEntered(true)}
      onBlur={() => setEntered(false)}
    >
      {(known ? shown : [...shown, [value, value]]).map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export type PickerProps = Omit<SelectProps<string>, "value" | "onChange"> & { onPick(value: string): void };

/**
 * A list whose choice acts at once, such as "Add…". A closed list changes with every letter or arrow key, so a choice by
 * those waits for Enter, or for the focus to leave.
 */
export function Picker({ onPick, ...list }: PickerProps) {
  const [waiting, setWaiting] = useState("");
  const browsing = useRef(false);
  const pick = (value: string) => {
    setWaiting("");
    if (value !== "") onPick(value);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, altKey } = event;
    browsing.current = !altKey && /^(\S|Arrow.*|Home|End|Page.*)$/u.test(key);
    if (waiting === "" || (key !== "Enter" && key !== "Escape")) return;
    event.preventDefault();
    pick(key === "Enter" ? waiting : "");
  };
  const rest = () => {
    browsing.current = false;
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the events of the list inside it
    <div onKeyDown={onKeyDown} onKeyUp={rest} onPointerDown={rest} onFocusOut={() => pick(waiting)}>
      <Select {...list} value={waiting} onChange={(value) => (browsing.current ? setWaiting(value) : pick(value))} />
    </div>
  );
}
