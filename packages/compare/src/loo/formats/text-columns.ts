/** Decides which columns of delimited text are log-likelihoods, and of which observations. */
import { OckhamError } from "@ockham/core-wasm";
import { quoted } from "../../wording.ts";
import type { ObservationSet } from "../alignment.ts";
import { checkAddends } from "./combine.ts";
import { asRunningNumbers, joinIndices } from "./labels.ts";
import { findVariables, unnamedVariable } from "./source.ts";
import { chainsSideBySide, checkNotLong, checkNotParameters } from "./text-kinds.ts";
import type { TextLayout } from "./text-layout.ts";
import { CHAIN, IGNORED } from "./text-rows.ts";

/** The bookkeeping columns of the posterior package, CmdStanPy, ArviZ, pandas and readr. */
const CHAIN_NAME = /^\.?chain(?:__)?$/i;
const BOOKKEEPING_NAME = /^(?:\.?(?:draw|iter|iteration|sample|index)(?:__)?|Unnamed: 0)$/i;
/** An element of an array, as Stan (a.1.2), the posterior package (a[1,2]) or R's make.names (a.1.2.) writes it. */
const ELEMENT = /^([^[]*?[^[\d.]\d*)(?:\[(\d+(?:, ?\d+)*)\]|\.(\d+(?:\.\d+)*)\.?)$/;
const USUAL_NAME = /^log_?lik(?:elihood)?$/i;
const LIKELIHOOD_NAME = /log_?lik|likelihood|(?:^|_)(?:ll|lp|lik)(?:_|$)/i;
/** The names that R, pandas and spreadsheets give to columns that had none. */
const DEFAULT_NAME = /^(?:V|X|\.\.\.|var|col(?:umn)?[ _]?|(?:ll|log_?lik)_?)(\d+)$/i;
const LONGEST_NAME = 200;

interface Column {
  field: number;
  name: string;
  variable: string;
  index: number[];
}

export interface Selection extends ObservationSet {
  shape: number[];
  /** As in `RowFormat`. */
  targets: Int32Array;
  /** How many chains stand side by side in a row. */
  abreast: number;
}

function parseName(name: string, field: number): Column {
  const element = name.length <= LONGEST_NAME ? ELEMENT.exec(name) : null;
  if (!element) return { field, name, variable: name, index: [] };
  return { field, name, variable: element[1], index: (element[2] ?? element[3]).split(/[,.]/).map(Number) };
}

/** The variables to sum, or undefined where every column is an observation. */
function chooseVariables(
  name: string,
  groups: Map<string, Column[]>,
  wanted?: readonly string[],
): string[] | undefined {
  const arrays = [...groups].filter(([, columns]) => columns[0].index.length > 0).map(([variable]) => variable);
  const all = [...new Set([...arrays, ...groups.keys()])];
  if (wanted) return findVariables(name, all, wanted);
  const usual = arrays.filter((variable) => USUAL_NAME.test(variable));
  if (usual.length === 1) return usual;
  if (all.length === 1) return arrays.length === 1 ? all : undefined;
  const bracketed = arrays.some((variable) => groups.get(variable)?.[0].name.endsWith("]"));
  const amongScalars = arrays.length < all.length && arrays.some((variable) => (groups.get(variable)?.length ?? 0) > 1);
  if (groups.has("lp__") || bracketed || amongScalars || arrays.some((variable) => LIKELIHOOD_NAME.test(variable))) {
    throw unnamedVariable(
      name,
      all.filter((variable) => !variable.endsWith("__")),
    );
  }
  return undefined;
}

function describeArray(name: string, columns: Column[]): Omit<Selection, "targets" | "abreast"> {
  const rank = columns[0].index.length;
  const seen = new Set<string>();
  for (const column of columns) {
    if (column.index.length !== rank || seen.has(column.name)) {
      throw new OckhamError(
        "ambiguous-column",
        `${name} has a second or misshapen ${quoted(column.name)}. Give each observation one column.`,
      );
    }
    seen.add(column.name);
  }
  const axes = columns[0].index.map((_, axis) => {
    const indices = columns.map(({ index }) => index[axis]);
    return indices.includes(0) ? indices.map((index) => index + 1) : indices;
  });
  const shape = rank > 1 ? axes.map((indices) => new Set(indices).size) : [columns.length];
  return { name, observations: columns.length, shape, indices: joinIndices(axes) };
}

/** Names are keys, unless they only number the columns. */
function describeMatrix(name: string, given: Column[]): Pick<ObservationSet, "keys" | "indices"> {
  const labels = given.map((column) => column.name);
  const defaults = labels.map((label) => DEFAULT_NAME.exec(label)?.[1]);
  const numbered = defaults.every((digits) => digits !== undefined);
  const columns = (digits: (string | number)[]) => digits.map((index, field) => parseName(`V.${index}`, field));
  const running = numbered ? defaults : asRunningNumbers(labels);
  return running ? { indices: describeArray(name, columns(running)).indices } : { keys: { header: labels } };
}

export function selectColumns(name: string, layout: TextLayout, wanted?: readonly string[]): Selection {
  const { names, rowNames } = layout;
  checkNotLong(name, layout);
  const labels = names ?? new Array<string>(layout.fields).fill("");
  const targets = new Int32Array(layout.fields).fill(IGNORED);
  const chainField = labels.findIndex((label) => CHAIN_NAME.test(label));
  if (chainField >= 0) targets[chainField] = CHAIN;
  const fields = [...labels.keys()].filter(
    (field) => !(CHAIN_NAME.test(labels[field]) || BOOKKEEPING_NAME.test(labels[field]) || (field === 0 && rowNames)),
  );
  const sideBySide = chainField < 0 ? chainsSideBySide(fields.map((field) => labels[field])) : undefined;
  const abreast = sideBySide?.chains ?? 1;
  const columns = fields.flatMap((field, at) =>
    at % abreast === 0 ? [parseName(sideBySide?.names[at] ?? labels[field], field)] : [],
  );
  const groups = new Map<string, Column[]>();
  for (const column of columns) groups.get(column.variable)?.push(column) ?? groups.set(column.variable, [column]);

  const variables = names && chooseVariables(name, groups, wanted);
  const addends = variables?.map((variable) => groups.get(variable) ?? []) ?? [columns];
  for (const addend of addends) {
    for (const [i, { field }] of addend.entries())
      for (let chain = 0; chain < abreast; chain++) targets[field + chain] = chain * addend.length + i;
  }
  if (!wanted) checkNotParameters(name, addends[0], layout);
  if (!variables) {
    const identity = names && describeMatrix(name, columns);
    return { name, observations: columns.length, shape: [columns.length], ...identity, targets, abreast };
  }
  const arrays = addends.map((addend, i) => describeArray(`${variables[i]} in ${name}`, addend));
  checkAddends(arrays);
  return { ...arrays[0], name, targets, abreast };
}
