/**
 * Walks R's serialisation format, as the manual "R Internals" lays it out. It keeps the vectors and lists that a data
 * frame is made of, and steps over all else. Nothing in a file is ever evaluated.
 */
import { limits, tooLarge } from "../limits.ts";
import { type ByteReader, byteString } from "./bytes.ts";

/** R's type numbers, with the special ones that only the format has. */
enum Type {
  Symbol = 1,
  Pairs = 2,
  Closure = 3,
  Environment = 4,
  Promise = 5,
  Call = 6,
  Special = 7,
  Builtin = 8,
  Characters = 9,
  Logical = 10,
  Integer = 13,
  Real = 14,
  Complex = 15,
  Text = 16,
  Dots = 17,
  List = 19,
  Expression = 20,
  Bytecode = 21,
  Pointer = 22,
  WeakReference = 23,
  Raw = 24,
  Object = 25,
  Compact = 238,
  PairsWithAttributes = 239,
  CallWithAttributes = 240,
  RepeatedCode = 243,
  FirstCode = 244,
  Persistent = 247,
  Package = 248,
  Namespace = 249,
  Reference = 255,
}

/** NULL and the fixed environments, which are a type number and nothing more. */
const bareTypes = [241, 242, 250, 251, 252, 253, 254];
const pairTypes = [Type.Pairs, Type.Closure, Type.Promise, Type.Call, Type.Dots];
const [HAS_ATTRIBUTES, HAS_TAG, LATIN_1, UTF_8] = [1 << 9, 1 << 10, 1 << 14, 1 << 15];
const MISSING_INTEGER = -(2 ** 31);

/** Undecoded, since only the columns in use are worth decoding. `encoding` is absent for the file's own. */
export type RText = { bytes: Uint8Array; encoding?: string } | null;

/** A vector is read from the file when it is asked for. A pair list's `tags` name its items. */
export type RObject = { attributes: Map<string, RObject> } & (
  | { kind: "logical" | "numbers"; length: number; at(index: number): number; bits?(index: number): bigint }
  | { kind: "texts"; length: number; read(): RText[] }
  | { kind: "list"; items: RObject[]; tags: RText[] }
  | { kind: "symbol"; name: RText }
  | { kind: "other" }
);

const NO_ATTRIBUTES = new Map<string, RObject>();
const OTHER: RObject = { kind: "other", attributes: NO_ATTRIBUTES };

/** For the names of attributes and classes, which are ASCII. */
export const asciiOf = (text: RText): string => (text ? byteString(text.bytes.subarray(0, 100)) : "");

export class RReader {
  private readonly references: RObject[] = [];
  private depth = 0;
  private count = 0;

  constructor(private readonly file: ByteReader) {}

  object(flags = this.file.int32()): RObject {
    if (++this.count > limits.rObjects)
      throw tooLarge("The R data", limits.rObjects, "object", "Save the data frame alone.");
    return this.nested(() => this.contents(flags));
  }

  private nested<Result>(read: () => Result): Result {
    if (++this.depth > limits.rDepth)
      throw tooLarge("The R data", limits.rDepth, "nested level", "Save the data frame alone.");
    const result = read();
    this.depth--;
    return result;
  }

  private contents(flags: number): RObject {
    const type = flags & 255;
    if (bareTypes.includes(type)) return OTHER;
    if (pairTypes.includes(type)) return this.pairs(flags);
    switch (type) {
      case Type.Reference:
        return this.references[(flags >>> 8 || this.file.int32()) - 1] ?? OTHER;
      case Type.Symbol:
        return this.remember({ kind: "symbol", name: this.text(), attributes: NO_ATTRIBUTES });
      case Type.Persistent:
      case Type.Package:
      case Type.Namespace:
        this.file.skip(4);
        this.texts(this.length(8));
        return this.remember(OTHER);
      case Type.Environment:
        this.remember(OTHER);
        this.file.skip(4);
        return this.stepOver(4);
      case Type.Compact:
        return { ...this.expanded(this.object(), this.object()), attributes: byTag(this.object()) };
      default: {
        const value = this.vector(type, flags);
        return flags & HAS_ATTRIBUTES ? { ...value, attributes: byTag(this.object()) } : value;
      }
    }
  }

  private vector(type: Type, flags: number): RObject {
    const { file } = this;
    const attributes = NO_ATTRIBUTES;
    switch (type) {
      case Type.Logical:
      case Type.Integer: {
        const length = this.length(4);
        const start = file.skip(4 * length);
        const at = (index: number) => {
          const value = file.view.getInt32(start + 4 * index);
          return value === MISSING_INTEGER ? Number.NaN : value;
        };
        return { kind: type === Type.Logical ? "logical" : "numbers", length, at, attributes };
      }
      case Type.Real: {
        const length = this.length(8);
        const start = file.skip(8 * length);
        const bits = (index: number) => file.view.getBigInt64(start + 8 * index);
        return { kind: "numbers", length, at: (index) => file.view.getFloat64(start + 8 * index), bits, attributes };
      }
      case Type.Text:
        return this.texts(this.length(8));
      case Type.List:
      case Type.Expression:
        return { kind: "list", items: file.list(this.length(4), 4, () => this.object()), tags: [], attributes };
      case Type.Characters:
        return { kind: "symbol", name: this.text(flags), attributes };
      case Type.Complex:
      case Type.Raw:
      case Type.Special:
      case Type.Builtin:
        file.skip(this.length(1) * (type === Type.Complex ? 16 : 1));
        return OTHER;
      case Type.Pointer:
      case Type.WeakReference:
        this.remember(OTHER);
        return this.stepOver(type === Type.Pointer ? 2 : 0);
      case Type.Bytecode:
        file.skip(4);
        this.bytecode();
        return OTHER;
      default:
        file.check(type === Type.Object, `it has an object of the unknown type ${type}`);
        return OTHER;
    }
  }

  private length(itemBytes: number): number {
    const short = this.file.int32();
    const length = short === -1 ? this.file.unsigned(8) : short;
    this.file.check(length >= 0 && length * itemBytes <= this.file.remaining, "it ends too soon");
    return length;
  }

  private text(flags = this.file.int32()): RText {
    const length = this.file.int32();
    this.file.check((flags & 255) === Type.Characters, "some text is not in its place");
    if (length === -1) return null;
    return {
      bytes: this.file.bytes(length),
      encoding: flags & LATIN_1 ? "latin1" : flags & UTF_8 ? "utf-8" : undefined,
    };
  }

  private texts(length: number): RObject {
    const start = this.file.position;
    for (let index = 0; index < length; index++) this.text();
    const read = () => {
      this.file.seek(start);
      return Array.from({ length }, () => this.text());
    };
    return { kind: "texts", length, read, attributes: NO_ATTRIBUTES };
  }

  /** A chain of cells, each with a tag and an item. */
  private pairs(first: number): RObject {
    const list = { kind: "list" as const, items: [] as RObject[], tags: [] as RText[], attributes: NO_ATTRIBUTES };
    let flags = first;
    for (; pairTypes.includes(flags & 255); flags = this.file.int32()) {
      if (flags & HAS_ATTRIBUTES) this.object();
      const tag = flags & HAS_TAG ? this.object() : OTHER;
      list.tags.push(tag.kind === "symbol" ? tag.name : null);
      list.items.push(this.object());
    }
    this.object(flags);
    return (first & 255) === Type.Pairs ? list : OTHER;
  }

  /** R's compact forms: a sequence as its length, start and step, or another vector in a wrapper. */
  private expanded(info: RObject, state: RObject): RObject {
    const form = info.kind === "list" && info.items[0]?.kind === "symbol" ? asciiOf(info.items[0].name) : "";
    if (form.startsWith("compact_") && state.kind === "numbers" && state.length === 3) {
      const [length, start, step] = [0, 1, 2].map(state.at);
      this.file.check(Number.isInteger(length) && length >= 0, "a sequence has no length");
      return { kind: "numbers", length, at: (index) => start + step * index, attributes: NO_ATTRIBUTES };
    }
    const inner = state.kind === "list" ? (state.items[0] ?? OTHER) : OTHER;
    if (form !== "deferred_string" || inner.kind !== "numbers") return form.startsWith("wrap_") ? inner : OTHER;
    const spelt = (value: number) =>
      Number.isNaN(value) ? null : { bytes: new TextEncoder().encode(String(Number(value.toPrecision(15)))) };
    const { length, at } = inner;
    this.file.check(length <= limits.rows, "a sequence is too long");
    return {
      kind: "texts",
      length,
      read: () => Array.from({ length }, (_, index) => spelt(at(index))),
      attributes: NO_ATTRIBUTES,
    };
  }

  private remember(object: RObject): RObject {
    this.references.push(object);
    return object;
  }

  private stepOver(count: number): RObject {
    for (let index = 0; index < count; index++) this.object();
    return OTHER;
  }

  /** A compiled function's instructions and constants. */
  private bytecode(): void {
    this.object();
    for (let left = this.length(4); left > 0; left--) {
      const type = this.file.int32();
      if (type === Type.Bytecode) this.nested(() => this.bytecode());
      else this.compiledCall(type);
    }
  }

  private compiledCall(first: Type): void {
    for (let type = first; ; type = this.file.int32()) {
      if (type === Type.RepeatedCode) return void this.file.skip(4);
      if (type === Type.FirstCode) type = this.file.list(2, 4, () => this.file.int32())[1];
      const hasAttributes = type === Type.CallWithAttributes || type === Type.PairsWithAttributes;
      if (!hasAttributes && type !== Type.Call && type !== Type.Pairs) return void this.object();
      this.stepOver(hasAttributes ? 2 : 1);
      this.nested(() => this.compiledCall(this.file.int32()));
    }
  }
}

function byTag(pairs: RObject): Map<string, RObject> {
  return new Map(pairs.kind === "list" ? pairs.tags.map((tag, index) => [asciiOf(tag), pairs.items[index]]) : []);
}
