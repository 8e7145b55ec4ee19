/** Splits a formula into names, numbers and symbols, and words the errors that point into it. */
import { OckhamError } from "@ockham/core-wasm";
import { quoted } from "../wording.ts";

export interface Token {
  /** A `name` is bare, a `backticked` one is always a column, and a `quoted` one is a column or a label. */
  kind: "name" | "backticked" | "quoted" | "number" | "symbol" | "end";
  text: string;
  /** Where the token starts in the formula. */
  at: number;
}

const excerptRadius = 45;

/** A `formula-syntax` error that shows the formula around `at`, with a caret under that place. */
export function syntaxError(source: string, at: number, message: string): OckhamError {
  const from = Math.max(0, at - excerptRadius);
  const before = (from > 0 ? "…" : "") + source.slice(from, at);
  const after = source.slice(at, at + excerptRadius) + (at + excerptRadius < source.length ? "…" : "");
  const excerpt = (before + after).replace(/\p{Cc}/gu, " ");
  return new OckhamError("formula-syntax", `${message}\n  ${excerpt}\n  ${" ".repeat([...before].length)}^`);
}

const isDigit = (code: number) => code >= 48 && code <= 57;
const isSpace = (code: number) => code === 32 || (code >= 9 && code <= 13) || code === 0xa0;

/** Letters of any script, `.` and `_`. The signs that a word processor puts in place of - * ~ and quotes are not. */
function isLetter(code: number): boolean {
  if (code < 128) return ((code | 32) >= 97 && (code | 32) <= 122) || code === 46 || code === 95;
  return code > 0xa0 && code !== 0xd7 && code !== 0x2dc && (code < 0x2000 || code > 0x206f) && code >> 8 !== 0x22;
}

function nameEnd(source: string, start: number): number {
  let end = start;
  while (end < source.length && (isLetter(source.charCodeAt(end)) || isDigit(source.charCodeAt(end)))) end++;
  return end;
}

/** Whether a column's name can stand in a formula without quotes. */
export function isBareName(name: string): boolean {
  const startsAsNumber = isDigit(name.charCodeAt(name[0] === "." ? 1 : 0));
  const reserved = name === "" || ["TRUE", "FALSE", "NA"].includes(name);
  return nameEnd(name, 0) === name.length && !startsAsNumber && !reserved;
}

const numberPattern = /(\d+\.?\d*|\.\d+)(e[+-]?\d+)?/iy;
const symbolPattern = /\|\||&&|[<>=!]=|%in%|[-+*/:^~|(),<>=;&!]/y;

function matchAt(pattern: RegExp, source: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.test(source) ? source.slice(at, pattern.lastIndex) : "";
}

/** The tokens, with an `end` token last. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  while (at < source.length) {
    const code = source.charCodeAt(at);
    if (isSpace(code)) {
      at++;
    } else if (code === 96 || code === 34 || code === 39) {
      at = readQuoted(source, at, tokens);
    } else if (code === 42 && source[at + 1] === "*") {
      tokens.push({ kind: "symbol", text: "^", at });
      at += 2;
    } else {
      const token = readPlain(source, at, code);
      tokens.push(token);
      at += token.text.length;
    }
  }
  tokens.push({ kind: "end", text: "", at });
  return tokens;
}

function readPlain(source: string, at: number, code: number): Token {
  if (isDigit(code) || (code === 46 && isDigit(source.charCodeAt(at + 1)))) {
    const text = matchAt(numberPattern, source, at);
    if (nameEnd(source, at + text.length) === at + text.length) return { kind: "number", text, at };
    const name = source.slice(at, nameEnd(source, at + text.length));
    throw syntaxError(source, at, `${quoted(name)} is not a number. Put a name that starts with a digit in quotes.`);
  }
  if (isLetter(code)) return { kind: "name", text: source.slice(at, nameEnd(source, at)), at };
  const text = matchAt(symbolPattern, source, at);
  if (text !== "") return { kind: "symbol", text, at };
  const cure = code > 127 ? "Type a plain - * ~ or quote in its place" : "Put a name that contains it in quotes";
  throw syntaxError(source, at, `A formula cannot hold ${quoted(source[at])}. ${cure}.`);
}

/** Adds the quoted text at `at`, in which a backslash escapes the quote or itself. Returns where it ends. */
function readQuoted(source: string, at: number, tokens: Token[]): number {
  const quote = source[at];
  let text = "";
  for (let next = at + 1; next < source.length; next++) {
    if (source[next] === quote) {
      tokens.push({ kind: quote === "`" ? "backticked" : "quoted", text, at });
      return next + 1;
    }
    if (source[next] === "\\" && (source[next + 1] === quote || source[next + 1] === "\\")) next++;
    text += source[next];
  }
  throw syntaxError(source, at, `This quote is never closed. Add the matching ${quote}.`);
}
