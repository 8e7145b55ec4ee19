/** The one way in for a file, whose format is told by its first bytes and never by its name. */
import { OckhamError } from "@ockham/core-wasm";
import { quoted } from "../../wording.ts";
import { columnsForOptions, type DataOptions, prepare } from "../prepare.ts";
import type { Table } from "../table.ts";
import { readDelimited } from "./delimited.ts";
import { type Input, openInput, type Source, wholeFile } from "./input.ts";
import type { FileOptions } from "./options.ts";

/** How to read a file, and what to do to its data. */
export interface ReadOptions extends FileOptions, DataOptions {}

type BinaryReader = (bytes: Uint8Array, options: FileOptions) => Table | Promise<Table>;

/** Each reader is loaded when its format is met. A text header may well start with PAR1, so one more byte is checked. */
const binaryFormats: [string[], () => Promise<BinaryReader>][] = [
  [["PK\x03\x04"], async () => (await import("./excel.ts")).readExcel],
  [["PAR1\x15", "PAR1\x19"], async () => (await import("./parquet.ts")).readParquet],
  [["$FL2", "$FL3"], async () => (await import("./spss.ts")).readSpss],
  [["<stata_dta>"], async () => (await import("./stata.ts")).readStata],
];

/** Formats that users will try, by their first bytes, with what to do instead. */
const unsupported: [string[], string][] = [
  [["\xd0\xcf\x11\xe0"], "an old (.xls) or password-protected Excel file. Save it as .xlsx, without a password"],
  [
    ["\x1f\x8b", "BZh91AY", "\xfd7zXZ", "\x28\xb5\x2f\xfd"],
    "compressed. Unpack it, or if it is R data, save it as CSV",
  ],
  [["RDX2\n", "RDX3\n", "X\n\0\0"], "R data. Save it with write.csv"],
  [["ARROW1\0"], "an Arrow file. Save it as Parquet"],
  [["%PDF"], "a PDF document. Save the data as CSV"],
  [[`${"\0".repeat(12)}\xc2\xea\x81\x60`], "a SAS file. Export it as CSV"],
  [
    ["n", "o", "q", "r", "s"].flatMap((release) => [`${release}\x01\x01\0`, `${release}\x02\x01\0`]),
    "from Stata 12 or earlier. Save it again in Stata 13 or later, or export it as CSV",
  ],
];

/**
 * Reads delimited text, Excel (.xlsx), Parquet, SPSS (.sav, .zsav) or Stata (.dta), and applies the data options.
 * `source` is the file's contents, not its path.
 */
export async function readTable(source: Source, options: ReadOptions = {}): Promise<Table> {
  checkOptions(options);
  const columns = options.columns && [...options.columns, ...columnsForOptions(options)];
  const encoding = typeof source === "string" ? undefined : options.encoding;
  const input = await openInput(source);
  try {
    return prepare(await readFormat(input, { ...options, columns, encoding }), options);
  } finally {
    await input.close();
  }
}

async function readFormat(input: Input, options: FileOptions): Promise<Table> {
  const head = String.fromCharCode(...input.head);
  const matches = ([starts]: [string[], unknown]) => starts.some((start) => head.startsWith(start));
  const reader = binaryFormats.find(matches)?.[1];
  if (reader) return (await reader())(await wholeFile(input), options);
  const refusal = unsupported.find(matches);
  if (refusal) throw new OckhamError("unsupported-format", `The file is ${refusal[1]}.`);
  return readDelimited(input, options);
}

function checkOptions({ separator, decimal, skip }: FileOptions): void {
  const refuse = (message: string) => new OckhamError("invalid-option", message);
  if (separator !== undefined && !/^[\t !#-~]$/.test(separator)) {
    throw refuse(`The separator must be one ASCII character other than a quote, not ${quoted(separator)}.`);
  }
  if (decimal !== undefined && decimal !== "." && decimal !== ",") {
    throw refuse(`The decimal mark must be "." or ",", not ${quoted(String(decimal))}.`);
  }
  if (skip !== undefined && !(Number.isInteger(skip) && skip >= 0)) {
    throw refuse("The number of lines to skip must be a whole number, 0 or more.");
  }
}
