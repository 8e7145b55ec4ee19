/** Files as the page tells them apart and names them. */
import { buf as crc32 } from "crc-32";

const SAMPLED_BYTES = 2 ** 20;
const PASTED = "pasted.txt";

/** The same for the same contents, under any name. It says nothing of a file's values. */
export async function fingerprintOf(file: File): Promise<string> {
  const head = new Uint8Array(await file.slice(0, SAMPLED_BYTES).arrayBuffer());
  return `${file.size}-${(crc32(head) >>> 0).toString(16)}`;
}

/** The file under a name that none of `others` has, as a command needs. A chain's number stays at the end. */
export function namedApart(file: File, others: readonly File[]): File {
  let name = file.name;
  for (let copy = 2; others.some((other) => other.name === name); copy++) name = `(${copy}) ${file.name}`;
  return name === file.name ? file : new File([file], name);
}

/** Cells that were copied from a spreadsheet, or any text of several lines, as a file. */
export function pastedFile(text: string): File | undefined {
  return /\S\s*[\r\n]\s*\S/.test(text.slice(0, 1_000_000)) ? new File([text], PASTED) : undefined;
}

/** Pasted cells are nowhere but in the page. */
export function isPasted(name: string): boolean {
  return name.endsWith(PASTED);
}

/** Whether text that is pasted into a box is a table, and not a formula, a filter or a study over several lines. */
export function looksLikeCells(text: string): boolean {
  const [first, second] = text.trim().split(/[\r\n]+/, 2);
  if (second === undefined || /[~=<>]|^\s*[#{+]|:\s|[:+*]\s*$/.test(first) || /^\s*[-+*(]\s*\D/.test(second))
    return false;
  const fields = (line: string, mark: string) => line.split(mark).length;
  return first.includes("\t") || [",", ";"].some((mark) => fields(first, mark) === fields(second, mark));
}
