/** Parsers for options that take lists. */
import { InvalidArgumentError } from "commander";

/** PowerShell passes 1,2,3 as one word with spaces. Names may hold spaces, so the library splits those, as it knows them. */
const spacedNumbers = /^(?:[-+]?[\d./]+ +)+[-+]?[\d./]+$/;

/** Parses an option whose items are joined by commas, and which may be repeated. */
export function addItems(text: string, earlier: string[] = []): string[] {
  const items = text.split(spacedNumbers.test(text) ? " " : ",").map((item) => item.trim());
  return [...earlier, ...items.filter((item) => item !== "")];
}

/** Collects an option that may be repeated, and whose text may hold commas. */
export function addText(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/**
 * Splits `age=20,60,sex=f` into columns and their values. A comma starts another pair only where an equals sign follows,
 * so that a value may hold commas. `hint` is the message for any other text.
 */
export function columnPairs(text: string, hint: string): [string, string][] {
  return text.split(text.includes(",") ? /,(?=[^,=]+=)/ : /(?<==[^=]+) (?=[^ =]+=)/).map((pair) => {
    const [, column, value] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
    if (value === undefined) throw new InvalidArgumentError(hint);
    return [column.trim(), value];
  });
}

/** As `addItems`, but it does not split at the comma in poly(x, 2). */
export function addTerms(text: string, earlier: string[] = []): string[] {
  const items = text.split(/,(?![^(]*\))/).map((item) => item.trim());
  return [...earlier, ...items.filter((item) => item !== "")];
}
