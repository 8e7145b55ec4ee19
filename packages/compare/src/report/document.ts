/** The neutral form that every result takes before it is rendered. All of its strings are plain text, never markup. */

/**
 * A run of text: plain, in italics (for statistical symbols), in bold, or as code (for formulas and names). A `hint` is
 * a whole sentence about the command's flags, which a terminal shows and a document for a paper leaves out.
 */
export type Span = string | { italic: string } | { bold: string } | { code: string } | { hint: string };

/** Plain text, or a sequence of styled runs. */
export type Text = string | Span[];

/**
 * How a column's numbers are shown. CSV keeps their full precision. The `estimate` columns of a table share a number
 * of decimals that suits their values; a `proportion` cannot exceed 1, and so has no leading zero.
 */
export type NumberFormat = "integer" | "df" | "p" | "proportion" | "estimate" | { decimals: number };

/** A column's heading, and how its numbers are shown. */
export interface TableColumn {
  label: Text;
  /** Absent for a column of text. */
  format?: NumberFormat;
}

/** Null stands for a value that does not apply. */
export type Cell = Text | number | null;

/** A table. Each row has a cell for each column. */
export interface TableBlock {
  kind: "table";
  caption: string;
  columns: TableColumn[];
  rows: Cell[][];
  footnote?: Text;
}

/** A position on an axis: a number, or a category. Categories keep the order in which they first appear. */
export type Position = number | string;

/** One datum of a mark. */
export interface Point {
  x?: Position;
  y?: Position;
  /** The other end of a segment, band or bin. */
  x2?: number;
  y2?: number;
  /** Points of one series share a colour and a line. */
  series?: string;
  /** Points of one panel share a small plot. */
  panel?: string;
  label?: string;
}

/**
 * A `segment` runs from x to x2 or from y to y2; a `band` fills from y to y2; a `bar` runs from zero along the numeric
 * axis; a `bin` covers x to x2 up to y; a `rule` is a reference line at an x or a y.
 */
export interface Mark {
  type: "dot" | "line" | "segment" | "band" | "bar" | "bin" | "rule" | "text";
  points: Point[];
  dashed?: boolean;
}

/** A plot's axis. Without a `domain`, it covers the data. */
export interface Axis {
  label: string;
  domain?: [number, number];
  /** Gives each panel its own range. By default they share one. */
  free?: boolean;
  /** A logarithmic scale, for ratios. Every value must be positive. */
  log?: boolean;
}

/** A plot, as marks on two axes. */
export interface PlotBlock {
  kind: "plot";
  /** A hyphenated name, unique in the document, for the plot's file. */
  id: string;
  caption: string;
  x: Axis;
  y: Axis;
  /** The title of the legend: what the series stand for. */
  legend?: string;
  marks: Mark[];
}

/** One part of a document. */
export type Block =
  | { kind: "heading"; text: string }
  | { kind: "paragraph"; text: Text }
  | { kind: "note"; text: Text }
  | TableBlock
  | PlotBlock;

/** A result in words, tables and plots. */
export interface Document {
  title: string;
  blocks: Block[];
}
