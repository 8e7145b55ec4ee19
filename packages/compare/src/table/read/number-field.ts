/** Parses a field's number in place, which is most of the work of reading text. */

import type { ColumnBuilder } from "../builder.ts";
import { Ascii } from "./ascii.ts";
import type { RecordScanner } from "./records.ts";

const exactPowers = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const signedExponent = /^[eE][+-]\d{1,3}$/;

/**
 * Adds a field if it is a number in its usual spelling, and says whether it was. Digits below 2⁵³ and powers
 * of ten up to 10²² are exact doubles, so their quotient is correctly rounded; the engine parses what is longer.
 */
export function addNumberField(builder: ColumnBuilder, record: RecordScanner, field: number, mark: number): boolean {
  const { ascii, text } = record;
  const start = record.starts[field];
  const end = record.ends[field];
  // Signs come at random, so a branch on them would be mispredicted half the time.
  const minus = +(ascii[start] === Ascii.Minus);
  const first = start + minus;
  let digits = 0;
  let markAt = -1;
  let at = first;
  for (; at < end; at++) {
    const char = ascii[at];
    if (char >= Ascii.Zero && char <= Ascii.Nine) digits = digits * 10 + (char - Ascii.Zero);
    else if (char === mark && markAt < 0) markAt = at;
    else break;
  }
  const wholeDigits = (markAt < 0 ? at : markAt) - first;
  const decimals = markAt < 0 ? 0 : at - markAt - 1;
  if (wholeDigits + decimals === 0 || (markAt >= 0 && decimals === 0)) return false;
  if (wholeDigits > 1 && ascii[first] === Ascii.Zero) return false;

  let value: number;
  if (at === end && digits <= Number.MAX_SAFE_INTEGER && decimals < exactPowers.length) {
    value = (digits / exactPowers[decimals]) * (1 - 2 * minus);
  } else if (at === end ? markAt >= 0 : signedExponent.test(text.slice(at, end))) {
    const written = text.slice(start, end);
    value = Number(text[markAt] === "," ? written.replace(",", ".") : written);
  } else return false;

  builder.addNumber(value);
  if (decimals > 1 && at === end && ascii[end - 1] === Ascii.Zero && !Number.isInteger(value)) {
    let zeros = 1;
    while (ascii[end - 1 - zeros] === Ascii.Zero) zeros++;
    builder.setTrailingZeros(zeros);
  }
  return true;
}
