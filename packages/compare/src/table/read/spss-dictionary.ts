/** Reads the part of an SPSS system file that describes its variables, as PSPP's manual lays it out. */
import { checkColumnCount } from "../limits.ts";
import { type ByteReader, byteString, untilNul } from "./bytes.ts";

export interface Variable {
  /** Undecoded, since the encoding is declared after the variables. */
  name: Uint8Array;
  /** Of a string, in bytes; 0 for a number. */
  width: number;
  /** The first of the 8-byte slots that it has in a row. */
  slot: number;
  isDate: boolean;
  missingNumbers: number[];
  missingRange?: [low: number, high: number];
  missingTexts: Uint8Array[];
  valueLabels: Map<number, Uint8Array>;
  textLabels: [text: Uint8Array, label: Uint8Array][];
}

export interface Dictionary {
  /** 0 for none, 1 for byte codes, 2 for byte codes in zlib blocks. */
  compression: number;
  /** What is added to a small whole number to make its byte code. */
  bias: number;
  /** Undefined if the file does not say. */
  rowCount?: number;
  slotCount: number;
  encoding: string;
  variables: Variable[];
  weight?: Variable;
}

const records = { variable: 2, valueLabels: 3, labelledVariables: 4, document: 6, extension: 7, end: 999 };
const extensions = {
  machine: 3,
  longNames: 13,
  veryLongStrings: 14,
  encoding: 20,
  longStringLabels: 21,
  longStringMissing: 22,
};
const continuation = -1;
/** DATE, DATETIME, ADATE, JDATE, MOYR, QYR, WKYR, EDATE, SDATE and YMDHMS. */
const dateFormats = [20, 22, 23, 24, 28, 29, 30, 38, 39, 41];
/** A string wider than this is stored as several variables, one for each 252 bytes of its width. */
export const segmentBytes = 255;

/** Windows code pages whose WHATWG name is not windows-N. The small numbers are what old versions always wrote. */
const codePages = new Map([
  [0, "windows-1252"],
  [2, "windows-1252"],
  [3, "windows-1252"],
  [932, "shift_jis"],
  [936, "gbk"],
  [949, "euc-kr"],
  [950, "big5"],
  [20127, "windows-1252"],
  [28591, "iso-8859-1"],
  [28592, "iso-8859-2"],
  [28605, "iso-8859-15"],
  [65001, "utf-8"],
]);

/** Leaves the cursor at the start of the data. */
export function readDictionary(file: ByteReader): Dictionary {
  file.skip(64);
  file.littleEndian = file.data[64] !== 0;
  file.check([2, 3].includes(file.int32()), "its header is not valid");
  file.skip(4);
  const [compression, weightSlot, rowCount] = file.list(3, 4, () => file.int32());
  const bias = file.float64();
  file.check([0, 1, 2].includes(compression) && rowCount >= -1 && Number.isInteger(bias), "its header is not valid");
  file.skip(84);

  const slots: (Variable | undefined)[] = [];
  const extras = new Map<number, ByteReader>();
  for (let type = file.int32(); type !== records.end; type = file.int32()) {
    if (type === records.variable) readVariable(file, slots);
    else if (type === records.valueLabels) readValueLabels(file, slots);
    else if (type === records.document) file.skip(80 * file.int32());
    else {
      file.check(type === records.extension, `it has a record of the unknown type ${type}`);
      extras.set(file.int32(), file.over(file.bytes(file.unsigned(4) * file.unsigned(4))));
    }
  }
  file.skip(4);
  file.check(slots.length > 0, "it has no variables");

  const stored = slots.filter((variable) => variable !== undefined);
  const variables = joinSegments(file, stored, pairsIn(extras.get(extensions.veryLongStrings)));
  checkColumnCount(variables.length);
  const longNames = pairsIn(extras.get(extensions.longNames));
  for (const variable of variables) variable.name = longNames.get(nameKey(variable.name)) ?? variable.name;
  const byName = new Map(variables.map((variable) => [nameKey(variable.name), variable]));
  readLongStringLabels(extras.get(extensions.longStringLabels), byName);
  readLongStringMissing(extras.get(extensions.longStringMissing), byName);
  return {
    compression,
    bias,
    rowCount: rowCount < 0 ? undefined : rowCount,
    slotCount: slots.length,
    encoding: encodingOf(extras),
    variables,
    weight: slots[weightSlot - 1],
  };
}

/** A string's record is followed by one continuation record for each further slot. */
function readVariable(file: ByteReader, slots: (Variable | undefined)[]): void {
  const [width, hasLabel, missingCount, format] = file.list(5, 4, () => file.int32());
  const fits = width >= 0 && width <= segmentBytes && (hasLabel === 0 || hasLabel === 1);
  file.check(
    fits && (width > 0 ? [0, 1, 2, 3] : [-3, -2, 0, 1, 2, 3]).includes(missingCount),
    "a variable is not valid",
  );
  const name = file.bytes(8);
  if (hasLabel) file.skip(4 * Math.ceil(file.unsigned(4) / 4));
  const missingRange: Variable["missingRange"] = missingCount < 0 ? [file.float64(), file.float64()] : undefined;
  const singles = missingCount < 0 ? -missingCount - 2 : missingCount;
  const missingNumbers = file.list(width === 0 ? singles : 0, 8, () => file.float64());
  const missingTexts = file.list(width === 0 ? 0 : singles, 8, () => file.bytes(8));
  const isDate = dateFormats.includes((format >> 16) & 255);
  slots.push({
    name,
    width,
    slot: slots.length,
    isDate,
    missingNumbers,
    missingRange,
    missingTexts,
    valueLabels: new Map(),
    textLabels: [],
  });

  for (let covered = 8; covered < width; covered += 8) {
    const [type, marker, labelled, missing] = file.list(6, 4, () => file.int32());
    file.check(type === records.variable && marker === continuation, "a string variable is not complete");
    file.skip(8);
    if (labelled) file.skip(4 * Math.ceil(file.unsigned(4) / 4));
    file.skip(8 * Math.abs(missing));
    slots.push(undefined);
  }
}

function readValueLabels(file: ByteReader, slots: (Variable | undefined)[]): void {
  const pairs = file.list(file.int32(), 16, () => {
    const value = file.bytes(8);
    const label = file.bytes(file.unsigned(1));
    file.skip(7 - (label.length % 8));
    return [value, label] as [Uint8Array, Uint8Array];
  });
  const labels = new Map(pairs.map(([value, label]) => [file.over(value).float64(), label]));
  file.check(file.int32() === records.labelledVariables, "some value labels belong to no variable");
  for (const slot of file.list(file.int32(), 4, () => file.int32())) {
    const variable = slots[slot - 1];
    file.check(variable !== undefined, "some value labels belong to no variable");
    if (variable) Object.assign(variable, variable.width > 0 ? { textLabels: pairs } : { valueLabels: labels });
  }
}

function nameKey(name: Uint8Array): string {
  return byteString(untilNul(name.subarray(0, 64)))
    .replace(/ +$/, "")
    .toUpperCase();
}

/** The KEY=value pairs of an extension record, which tabs separate. */
function pairsIn(record: ByteReader | undefined): Map<string, Uint8Array> {
  const [tab, equals] = [9, 61];
  const pairs = new Map<string, Uint8Array>();
  const data = record?.data ?? new Uint8Array();
  for (let start = 0; start < data.length; ) {
    const next = data.indexOf(tab, start);
    const pair = data.subarray(start, next < 0 ? data.length : next);
    const split = pair.indexOf(equals);
    if (split > 0) pairs.set(nameKey(pair.subarray(0, split)), untilNul(pair.subarray(split + 1, split + 257)));
    start += pair.length + 1;
  }
  return pairs;
}

function joinSegments(file: ByteReader, stored: Variable[], widths: Map<string, Uint8Array>): Variable[] {
  const variables: Variable[] = [];
  for (let index = 0; index < stored.length; ) {
    const variable = stored[index];
    const stated = variable.width === segmentBytes ? widths.get(nameKey(variable.name)) : undefined;
    const width = stated ? Number(byteString(stated)) : variable.width;
    const count = width > segmentBytes ? Math.ceil(width / 252) : 1;
    const segments = stored.slice(index, index + count);
    const room = segments.reduce((total, segment) => total + segment.width, 0);
    const complete = segments.length === count && segments.slice(0, -1).every((part) => part.width === segmentBytes);
    file.check(
      complete && Number.isInteger(width) && width >= variable.width && room >= width,
      "a long string is not complete",
    );
    variable.width = width;
    variables.push(variable);
    index += count;
  }
  return variables;
}

function readLongStringLabels(record: ByteReader | undefined, byName: Map<string, Variable>): void {
  while (record && record.remaining > 0) {
    const sized = () => record.bytes(record.int32());
    const variable = byName.get(nameKey(sized()));
    record.skip(4);
    const pairs = record.list(record.int32(), 8, (): [Uint8Array, Uint8Array] => [sized(), sized()]);
    if (variable) variable.textLabels = pairs;
  }
}

function readLongStringMissing(record: ByteReader | undefined, byName: Map<string, Variable>): void {
  while (record && record.remaining > 0) {
    const variable = byName.get(nameKey(record.bytes(record.int32())));
    const count = record.unsigned(1);
    const length = record.int32();
    const texts = record.list(count, length, () => record.bytes(length));
    if (variable) variable.missingTexts = texts;
  }
}

function encodingOf(extras: Map<number, ByteReader>): string {
  const named = extras.get(extensions.encoding);
  const name = named && byteString(untilNul(named.data.subarray(0, 64)));
  const machine = extras.get(extensions.machine);
  const page = name ? /^(?:cp|windows-)(\d+)$/i.exec(name)?.[1] : (machine?.list(8, 4, () => machine.int32())[7] ?? 0);
  return page === undefined ? (name ?? "") : (codePages.get(Number(page)) ?? `windows-${page}`);
}
