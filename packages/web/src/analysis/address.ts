/** An analysis as the fragment of an address, which browsers never send to a server. A fragment is untrusted input. */
import { type Analysis, BLANK, CHOICES } from "./analysis.ts";

const VERSION = 2;
const MOST_CHARACTERS = 100_000;
const MOST_ITEMS = 200;
const CONTROL_CHARACTER = /[^\P{Cc}\t\n]/u;

/** A text of several lines, without the characters that an address may not hold. */
export function withoutControls(text: string): string {
  return text.replace(new RegExp(CONTROL_CHARACTER, "gu"), "");
}

/** Why an address was not opened. */
export class AddressError extends Error {}

/** The fragment, without its `#`. It holds only the fields that are set. */
export function writeAddress(analysis: Analysis): string {
  const parameters = new URLSearchParams({ v: String(VERSION) });
  for (const [name, blank] of Object.entries(BLANK)) {
    const value = analysis[name as keyof Analysis];
    if (value !== blank) for (const item of [value].flat()) parameters.append(name, String(item));
  }
  return parameters.toString();
}

/** The analysis in a fragment. Unknown fields are ignored; a value that a field cannot have is refused. */
export function readAddress(fragment: string): Analysis {
  if (fragment.length > MOST_CHARACTERS) throw new AddressError("it is too long");
  const parameters = new URLSearchParams(fragment);
  const version = Number(parameters.get("v"));
  if (version > VERSION) throw new AddressError("it comes from a newer version of Ockham");
  if (version === 1) migrateFrom1(parameters);
  else if (version !== VERSION) throw new AddressError("it holds no analysis");
  const fields = Object.entries(BLANK).map(([name, blank]) => [name, readField(name, parameters.getAll(name), blank)]);
  return Object.fromEntries(fields);
}

/** In version 1 the bootstrap and the sampler share a seed. */
function migrateFrom1(parameters: URLSearchParams): void {
  for (const seed of parameters.getAll("seed")) parameters.append("samplerSeed", seed);
}

function readField(name: string, texts: string[], blank: string | string[] | boolean): unknown {
  if (texts.length === 0) return blank;
  const allowed: readonly string[] | undefined =
    typeof blank === "boolean" ? ["true", "false"] : CHOICES[name as keyof typeof CHOICES];
  const damaged = (text: string) => CONTROL_CHARACTER.test(text) || allowed?.includes(text) === false;
  if (texts.length > (Array.isArray(blank) ? MOST_ITEMS : 1) || texts.some(damaged)) {
    throw new AddressError(`its "${name}" is damaged`);
  }
  if (Array.isArray(blank)) return texts;
  return typeof blank === "boolean" ? texts[0] === "true" : texts[0];
}
