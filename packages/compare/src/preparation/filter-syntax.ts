/** Parses a row filter such as `age >= 18 and region in ('north', 'east')`. It is never run as code. */
import { OckhamError } from "@ockham/core-wasm";
import { cleanText, parseNumber } from "../table/cells.ts";
import { limits, tooLarge } from "../table/limits.ts";

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";

/** A number or a text, as it was written. `value` is NaN unless it spells a number. */
export interface Literal {
  type: "number" | "text";
  text: string;
  value: number;
}

export type Operand = Literal | { type: "column"; text: string };

export type Condition =
  | { type: "and" | "or"; parts: Condition[] }
  | { type: "not"; part: Condition }
  | { type: "missing"; column: string }
  | { type: "in"; column: string; literals: Literal[] }
  | { type: "compare"; column: string; comparison: Comparison; other: Operand };

interface Token {
  type: Operand["type"] | "symbol" | "end";
  text: string;
  at: number;
}

const tokenPattern =
  /\s*(?:([-+−]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?(?![\p{L}\p{N}_.]))|['‘]([^'’]*)['’]|["“]([^"”]*)["”]|`([^`]*)`|([\p{L}\p{M}\p{N}_.]+)|(%in%|[=!<>~]=|<>|&&|\|\||[=<>!&|()[\],])|(\S|$))/uy;

/** The spellings of R, SPSS, Stata and SQL. */
const synonyms = new Map([
  ...["&", "&&", "and"].map((word) => [word, "and"] as const),
  ...["|", "||", "or"].map((word) => [word, "or"] as const),
  ...["!", "not"].map((word) => [word, "not"] as const),
  ...["%in%", "in"].map((word) => [word, "in"] as const),
  ...["<>", "~="].map((word) => [word, "!="] as const),
  ["=", "=="],
]);

const mirrored = new Map<string, Comparison>([
  ["==", "=="],
  ["!=", "!="],
  ["<", ">"],
  ["<=", ">="],
  [">", "<"],
  [">=", "<="],
]);

export function parseFilter(source: string): Condition {
  if (source.length > limits.filterCharacters) {
    throw tooLarge(
      "The filter",
      limits.filterCharacters,
      "character",
      "Mark the rows in a column, and filter on that.",
    );
  }
  return new FilterParser(source).parse();
}

/** Every column that a condition names. */
export function filterColumns(condition: Condition): string[] {
  if ("parts" in condition) return condition.parts.flatMap(filterColumns);
  if (condition.type === "not") return filterColumns(condition.part);
  const other = condition.type === "compare" && condition.other.type === "column" ? [condition.other.text] : [];
  return [condition.column, ...other];
}

class FilterParser {
  private token: Token;
  private position = 0;

  constructor(private readonly source: string) {
    this.token = this.read();
  }

  parse(): Condition {
    const condition = this.joined("or", 0);
    if (this.token.type !== "end") throw this.expected('"and", "or" or the end');
    return condition;
  }

  private joined(type: "and" | "or", depth: number): Condition {
    const parts: Condition[] = [];
    do parts.push(type === "or" ? this.joined("and", depth) : this.single(depth));
    while (this.accept(type));
    return parts.length === 1 ? parts[0] : { type, parts };
  }

  private single(depth: number): Condition {
    if (depth > limits.filterDepth) throw tooLarge("The filter", limits.filterDepth, "nested level", "Simplify it.");
    if (this.accept("not")) return { type: "not", part: this.single(depth + 1) };
    if (this.accept("(")) return this.closed(this.joined("or", depth + 1), ")");
    const start = this.token;
    const left = this.operand();
    if (left.type === "column") {
      if (/^(?:missing|is\.na)$/i.test(left.text) && this.accept("(")) {
        if (this.token.type !== "column") throw this.expected("a column");
        return this.closed({ type: "missing", column: this.advance().text }, ")");
      }
      if (this.accept("in")) return this.list(left.text);
      if (this.accept("not")) return { type: "not", part: this.list(this.closed(left.text, "in")) };
    }
    const mirror = this.token.type === "symbol" ? mirrored.get(this.token.text) : undefined;
    if (!mirror) throw this.expected("a comparison (==, !=, <, <=, >, >= or in)");
    const comparison = this.advance().text as Comparison;
    const right = this.operand();
    if (left.type === "column") return { type: "compare", column: left.text, comparison, other: right };
    if (right.type === "column") return { type: "compare", column: right.text, comparison: mirror, other: left };
    throw this.expected("a column, bare or in `backticks`,", start);
  }

  private list(column: string): Condition {
    if (this.token.type === "column" && this.token.text === "c") this.advance();
    const close = this.accept("[") ? "]" : this.closed(")", "(");
    const literals: Literal[] = [];
    do {
      const start = this.token;
      const item = this.operand();
      if (item.type === "column") throw this.expected("a number, or text in quotes,", start);
      literals.push(item);
    } while (this.accept(","));
    return this.closed({ type: "in", column, literals }, close);
  }

  private operand(): Operand {
    const { type, text } = this.token;
    if (type === "symbol" || type === "end") throw this.expected("a column, a number or text in quotes");
    this.advance();
    return type === "column" ? { type, text } : { type, text: cleanText(text), value: parseNumber(cleanText(text)) };
  }

  /** Passes a value through, once the symbol that must follow it has been read. */
  private closed<Value>(value: Value, symbol: string): Value {
    if (!this.accept(symbol)) throw this.expected(`"${symbol}"`);
    return value;
  }

  private accept(symbol: string): boolean {
    const found = this.token.type === "symbol" && this.token.text === symbol;
    if (found) this.advance();
    return found;
  }

  private advance(): Token {
    const current = this.token;
    this.token = this.read();
    return current;
  }

  private read(): Token {
    tokenPattern.lastIndex = this.position;
    const [all, number, single, double, backticked, word, symbol, other] = tokenPattern.exec(this.source) ?? [""];
    this.position += all.length;
    const at = this.position - all.trimStart().length;
    if (number !== undefined) return { type: "number", text: number, at };
    if (single !== undefined || double !== undefined) return { type: "text", text: single ?? double, at };
    if (backticked !== undefined) return { type: "column", text: backticked, at };
    const synonym = synonyms.get((word ?? symbol)?.toLowerCase());
    if (synonym ?? symbol) return { type: "symbol", text: synonym ?? symbol, at };
    if (word !== undefined) return { type: /^(?:true|false)$/i.test(word) ? "text" : "column", text: word, at };
    const token: Token = { type: other ? "symbol" : "end", text: other, at };
    if (/['"`‘“]/.test(other)) throw this.expected("a closing quote for the text that starts", token);
    return token;
  }

  private expected(what: string, { at }: Token = this.token): OckhamError {
    const from = Math.max(0, at - 50);
    const excerpt = this.source.slice(from, at + 25).replace(/\p{Cc}/gu, " ");
    const pointer = `${" ".repeat(at - from)}^`;
    return new OckhamError("filter-syntax", `The filter needs ${what} here:\n  ${excerpt}\n  ${pointer}`);
  }
}
