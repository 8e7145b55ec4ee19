/** Finds the parts of a Stata file in the formats 113 to 121 (Stata 8 and later), as `help dta` lays them out. */
import { checkColumnCount } from "../limits.ts";
import { type ByteReader, byteString, untilNul } from "./bytes.ts";
import { corrupt, unsupportedFormat } from "./collect.ts";

export interface Layout {
  encoding: string;
  rowCount: number;
  /** In the numbering of format 117. */
  types: number[];
  names: Uint8Array[];
  formats: Uint8Array[];
  labelNames: Uint8Array[];
  /** Where the rows start. */
  start: number;
  /** The part of a long string's 8-byte key that is its column. */
  keyColumn: number;
  longStrings: Map<string, Uint8Array>;
  labelSets: Map<string, Map<number, Uint8Array>>;
}

/** The sizes, in bytes, of the fields that differ between releases. */
interface Sizes {
  columnCount: number;
  rowCount: number;
  titleLength: number;
  name: number;
  format: number;
  keyColumn: number;
}

const usual: Sizes = { columnCount: 2, rowCount: 8, titleLength: 2, name: 129, format: 57, keyColumn: 2 };
const wide: Sizes = { ...usual, columnCount: 4, keyColumn: 3 };
const releases = new Map<string, Sizes>([
  ["117", { columnCount: 2, rowCount: 4, titleLength: 1, name: 33, format: 49, keyColumn: 4 }],
  ["118", usual],
  ["119", wide],
  ["120", usual],
  ["121", wide],
]);

/** Each section's place in the file's map. */
const sections = {
  variable_types: 2,
  varnames: 3,
  formats: 5,
  value_label_names: 6,
  data: 9,
  strls: 10,
  value_labels: 11,
};

interface NumberType {
  width: number;
  /** The missing values . and .a to .z start here. */
  missing: number;
  read(view: DataView, at: number, littleEndian: boolean): number;
}

export const float = 65527;
export const numberTypes = new Map<number, NumberType>([
  [65526, { width: 8, missing: 2 ** 1023, read: (view, at, order) => view.getFloat64(at, order) }],
  [float, { width: 4, missing: 2 ** 127, read: (view, at, order) => view.getFloat32(at, order) }],
  [65528, { width: 4, missing: 2147483621, read: (view, at, order) => view.getInt32(at, order) }],
  [65529, { width: 2, missing: 32741, read: (view, at, order) => view.getInt16(at, order) }],
  [65530, { width: 1, missing: 101, read: (view, at) => view.getInt8(at) }],
]);
const widestString = 2045;
export const longString = 32768;
/** A reference to a variable of another frame, which has no data here. */
export const alias = 65525;

export function readLayout(file: ByteReader): Layout {
  return file.accept("<stata_dta>") ? taggedLayout(file) : plainLayout(file);
}

const rowWidth = (types: number[]): number => types.reduce((sum, type) => sum + widthOf(type), 0);

/** Stata 13 and later. */
function taggedLayout(file: ByteReader): Layout {
  const { sizes, columnCount, rowCount, map } = readHeader(file);
  const section = <Content>(name: keyof typeof sections, read: () => Content): Content => {
    file.seek(map[sections[name]]);
    return tagged(file, name, read);
  };
  const texts = (size: number) => () => file.list(columnCount, size, () => untilNul(file.bytes(size)));
  const types = section("variable_types", () => file.list(columnCount, 2, () => file.unsigned(2)));
  const layout = {
    encoding: sizes.name === usual.name ? "utf-8" : "windows-1252",
    rowCount,
    types,
    keyColumn: sizes.keyColumn,
    names: section("varnames", texts(sizes.name)),
    formats: section("formats", texts(sizes.format)),
    labelNames: section("value_label_names", texts(sizes.name)),
    start: section("data", () => file.skip(rowWidth(types) * rowCount)),
    longStrings: section("strls", () => readLongStrings(file, sizes)),
    labelSets: section("value_labels", () => {
      const sets: Layout["labelSets"] = new Map();
      while (file.accept("<lbl>")) {
        sets.set(...readLabelSet(file, sizes.name));
        file.expect("</lbl>");
      }
      return sets;
    }),
  };
  file.expect("</stata_dta>");
  return layout;
}

/** Stata 8 to 12, whose parts follow one another with no tags. Its types 251 to 255 are byte to double. */
function plainLayout(file: ByteReader): Layout {
  const [release, byteOrder] = file.bytes(4);
  file.littleEndian = byteOrder === 2;
  const [columnCount, rowCount] = [file.unsigned(2), file.unsigned(4)];
  checkColumnCount(columnCount);
  const [nameSize, labelSize, timeSize] = [33, 81, 18];
  file.skip(labelSize + timeSize);
  const texts = (size: number) => file.list(columnCount, size, () => untilNul(file.bytes(size)));
  const types = Array.from(file.bytes(columnCount), (type) => (type > 250 ? 65530 - (type - 251) : type));
  const names = texts(nameSize);
  file.skip(2 * (columnCount + 1));
  const [formats, labelNames] = [texts(release === 113 ? 12 : 49), texts(nameSize), texts(labelSize)];
  while (file.unsigned(1) !== 0) file.skip(file.unsigned(4));
  file.skip(4);
  const start = file.skip(rowWidth(types) * rowCount);
  const labelSets: Layout["labelSets"] = new Map();
  while (file.remaining > 0) labelSets.set(...readLabelSet(file, nameSize));
  return {
    encoding: "windows-1252",
    rowCount,
    types,
    names,
    formats,
    labelNames,
    start,
    labelSets,
    keyColumn: 0,
    longStrings: new Map(),
  };
}

function tagged<Content>(file: ByteReader, tag: string, read: () => Content): Content {
  file.expect(`<${tag}>`);
  const content = read();
  file.expect(`</${tag}>`);
  return content;
}

function readHeader(file: ByteReader) {
  file.expect("<header>");
  const release = tagged(file, "release", () => byteString(file.bytes(3)));
  file.check(/^\d+$/.test(release), "it has no release number");
  const sizes = releases.get(release);
  if (!sizes)
    throw unsupportedFormat(`in Stata's format ${release}`, "Save it with saveold, version(14), or export it as CSV");
  tagged(file, "byteorder", () => {
    file.littleEndian = file.accept("LSF");
    if (!file.littleEndian) file.expect("MSF");
  });
  const columnCount = tagged(file, "K", () => file.unsigned(sizes.columnCount));
  checkColumnCount(columnCount);
  const rowCount = tagged(file, "N", () => file.unsigned(sizes.rowCount));
  tagged(file, "label", () => file.skip(file.unsigned(sizes.titleLength)));
  tagged(file, "timestamp", () => file.skip(file.unsigned(1)));
  file.expect("</header>");
  return { sizes, columnCount, rowCount, map: tagged(file, "map", () => file.list(14, 8, () => file.unsigned(8))) };
}

export function widthOf(type: number): number {
  if (type >= 1 && type <= widestString) return type;
  const width = type === longString ? 8 : type === alias ? 0 : numberTypes.get(type)?.width;
  if (width === undefined) throw corrupt("Stata", `a variable has the unknown type ${type}`);
  return width;
}

/** By "column,row" of the cell that first had the string. */
function readLongStrings(file: ByteReader, sizes: Sizes): Map<string, Uint8Array> {
  const strings = new Map<string, Uint8Array>();
  while (file.accept("GSO")) {
    const key = `${file.unsigned(4)},${file.unsigned(sizes.rowCount)}`;
    file.skip(1);
    strings.set(key, untilNul(file.bytes(file.unsigned(4))));
  }
  return strings;
}

function readLabelSet(file: ByteReader, nameSize: number): [name: string, labels: Map<number, Uint8Array>] {
  const length = file.int32();
  const name = byteString(untilNul(file.bytes(nameSize)));
  file.skip(3);
  const table = file.over(file.bytes(length));
  const count = table.int32();
  const textLength = table.int32();
  const starts = table.list(count, 4, () => table.unsigned(4));
  const values = table.list(count, 4, () => table.int32());
  const text = table.bytes(textLength);
  file.check(
    starts.every((start) => start < textLength),
    "a value label is not in its place",
  );
  const labelAt = (start: number) => untilNul(text.subarray(start, start + widestString));
  return [name, new Map(values.map((value, index) => [value, labelAt(starts[index])]))];
}
