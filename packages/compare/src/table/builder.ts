/** Collects a column cell by cell, in typed arrays, keeping nothing else for each cell. */
import { OckhamError } from "@ockham/core-wasm";
import { grown } from "./arrays.ts";
import { cleanText, decimalPoints, missingWords, type NumberStyle } from "./cells.ts";
import type { Column } from "./column.ts";
import { readNumbersInLabels, withKind } from "./interpret.ts";
import type { LabelBudget } from "./limits.ts";

export class ColumnBuilder {
  private length = 0;
  private values: Float64Array | null = null;
  private codes: Int32Array | null = null;
  private trailingZeros: Uint8Array | null = null;
  private readonly labels: string[] = [];
  /** The code of each text as it came, and of its clean form. */
  private readonly known = new Map<string, number>();
  private lastText = "";
  private lastCode = -1;

  constructor(
    readonly name: string,
    private readonly budget: LabelBudget,
    private capacity = 64,
    private readonly missing = missingWords,
  ) {}

  /** Makes room for this many cells in all. */
  reserve(capacity: number): void {
    if (capacity <= this.capacity) return;
    this.capacity = capacity;
    this.values &&= grown(this.values, capacity);
    this.codes &&= grown(this.codes, capacity);
    this.trailingZeros &&= grown(this.trailingZeros, capacity);
  }

  /** NaN adds a missing cell. */
  addNumber(value: number): void {
    if (this.length === this.capacity) this.grow();
    const row = this.length++;
    if (this.codes !== null) this.codes[row] = -1;
    if (this.values === null) {
      if (Number.isNaN(value)) return;
      this.values = new Float64Array(this.capacity).fill(Number.NaN, 0, row);
    }
    this.values[row] = value;
  }

  /** Records that the last number's fraction was written with zeros at its end. */
  setTrailingZeros(count: number): void {
    this.trailingZeros ??= new Uint8Array(this.capacity);
    this.trailingZeros[this.length - 1] = count;
  }

  /** Each distinct text is cleaned once, and a run of equal texts is looked up once. */
  addText(text: string): void {
    if (text !== this.lastText) {
      this.lastText = text;
      this.lastCode = this.known.get(text) ?? this.learn(text);
    }
    if (this.length === this.capacity) this.grow();
    const row = this.length++;
    if (this.values !== null) this.values[row] = Number.NaN;
    if (this.codes === null) {
      if (this.lastCode < 0) return;
      this.codes = new Int32Array(this.capacity).fill(-1, 0, row);
    }
    this.codes[row] = this.lastCode;
  }

  addValue(value: unknown): void {
    if (typeof value === "string") this.addText(value);
    else if (typeof value === "number") this.addNumber(value);
    else if (value === null || value === undefined) this.addNumber(Number.NaN);
    else if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) this.addNumber(Number(value));
    else this.addText(valueText(value) ?? this.refuseObject());
  }

  finish(style: NumberStyle = decimalPoints): Column {
    const { name, length, labels } = this;
    const codes = this.codes?.subarray(0, length) ?? null;
    const values = this.values?.subarray(0, length) ?? (codes ? null : new Float64Array(length).fill(Number.NaN));
    const trailingZeros = this.trailingZeros?.subarray(0, length);
    const nullWord = ["null", "NULL"].find((word) => this.known.get(word) === -1);
    return withKind(
      readNumbersInLabels({ name, kind: "number", values, codes, labels, trailingZeros, nullWord }, style),
    );
  }

  private learn(piece: string): number {
    // Engines keep a long piece of a string as a view, which would hold its whole chunk of the file in memory.
    const text = piece.length > 12 ? ` ${piece}`.slice(1) : piece;
    this.budget.spend(text, this.name);
    const label = cleanText(text);
    let code = this.missing.has(label) ? -1 : label === text ? undefined : this.known.get(label);
    if (code === undefined) {
      code = this.labels.push(label) - 1;
      if (label !== text) this.known.set(label, code);
    }
    this.known.set(text, code);
    return code;
  }

  private grow(): void {
    this.reserve(Math.max(64, 2 * this.capacity));
  }

  private refuseObject(): never {
    const found = `${this.name} has a list or an object in row ${this.length + 1}`;
    throw new OckhamError("invalid-data", `${found}. A cell must be a number, text, a boolean or a date.`);
  }
}

/** A value as a file would spell it, or undefined for what no cell can hold. */
export function valueText(value: unknown): string | undefined {
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (value instanceof Date) {
    return Number.isNaN(value.getTime()) ? "" : value.toISOString().replace("T00:00:00.000Z", "");
  }
  return typeof value === "object" || typeof value === "function" ? undefined : String(value);
}
