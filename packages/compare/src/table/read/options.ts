/** How a file is read. */
import { is, type OptionRules } from "../../options.ts";
import type { DecimalMark } from "../cells.ts";

/** What a file does not say about itself, or where the guess about it should be overruled. */
export interface FileOptions {
  /**
   * The columns to keep; all by default. With "." among them all are kept, and one that is not UTF-8 is refused only when it
   * is used, as is a name that the file lacks.
   */
  columns?: readonly string[];
  /** False if the first row is data. The columns are then V1, V2 and so on. */
  header?: boolean;
  /** How many lines or spreadsheet rows come before the header. By default the header is searched for. */
  skip?: number;
  /** The character between fields, where " " stands for any run of spaces and tabs. Found by default. */
  separator?: string;
  /** The decimal mark; the other mark then separates thousands. Found by default. */
  decimal?: DecimalMark;
  /** A WHATWG encoding label. By default UTF-8, or what an SPSS or Stata file declares. */
  encoding?: string;
  /** A workbook's sheet, or one of the tables in another file that holds several, by name or by number from 1. */
  sheet?: string | number;
  /** Words such as "NA" that are text in this file, and not missing values. */
  notMissing?: readonly string[];
}

export const fileOptionRules: OptionRules<FileOptions> = {
  columns: is.listOf(is.text),
  header: is.flag,
  skip: is.wholeNumber(0),
  separator: {
    wanted: "one ASCII character other than a quote",
    accepts: (mark) => typeof mark === "string" && /^[\t !#-~]$/.test(mark),
  },
  decimal: { wanted: '"." or ","', accepts: (mark) => mark === "." || mark === "," },
  encoding: is.text,
  sheet: is.either(is.text, is.wholeNumber(1)),
  notMissing: is.listOf(is.text),
};
