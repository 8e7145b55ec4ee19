/** Tells a table of log-likelihoods from the other tables that samplers write, and finds chains that stand side by side. */
import { OckhamError } from "@ockham/core-wasm";
import { listed, quoted } from "../../wording.ts";
import type { TextLayout } from "./text-layout.ts";

/** R saves an array of iterations by chains by variables with the chain in front: X1.log_lik.1. or chain:1.log_lik[1]. */
const CHAIN_PREFIX = /^(?:X|chain[:.]?)?(\d+)\.(.+)$/;
const DRAW_NAME = /^\.?(?:chain|draw|iter|iteration|sample)(?:__)?$/i;
/** What xarray, pandas and the tidyverse call the column that says which observation a row is of. */
const INDEX_NAME = /_dim_\d+$|^\.?(?:obs(?:ervation)?(?:_?id_*)?|row|variable)$/i;
const PARAMETER_NAME = /^(?:\(?intercept|sigma|b_|sd_|cor_|lprior$|mu$|tau$)/i;

/** Where every column is one chain's, how many chains take turns, and each column's name without its chain. */
export function chainsSideBySide(labels: string[]): { chains: number; names: string[] } | undefined {
  const parts = labels.map((label) => CHAIN_PREFIX.exec(label));
  if (!parts.every((part) => part !== null)) return undefined;
  const chainOf = parts.map(([, chain]) => Number(chain) - 1);
  const names = parts.map(([, , name]) => name);
  const chains = new Set(chainOf).size;
  // The chains take turns, so that labels such as participant.trial are seldom mistaken for them.
  const inTurn = chainOf.every((chain, at) => chain === at % chains && names[at] === names[at - chain]);
  const named = names.every((name) => /^\p{L}/u.test(name));
  return inTurn && named && labels.length % chains === 0 ? { chains, names } : undefined;
}

/** Refuses a table with a row for each draw of each observation. */
export function checkNotLong(name: string, { names = [], sample }: TextLayout): void {
  const counters = names.flatMap((label, field) => (DRAW_NAME.test(label) ? [field] : []));
  const draws = sample.map((row) => counters.map((field) => row[field]).join());
  const repeats = counters.some((field) => !/chain/i.test(names[field])) && new Set(draws).size < draws.length;
  if (!repeats && !(counters.length > 0 && names.some((label) => INDEX_NAME.test(label)))) return;
  throw new OckhamError(
    "unsupported-format",
    `${name} is in long form, with a row for each draw of each observation. Give each observation a column of its ` +
      "own, or in ArviZ save the whole fit with to_netcdf.",
  );
}

/** Refuses columns that were all to be log-likelihoods, if some are plainly parameters or counters. */
export function checkNotParameters(
  name: string,
  columns: { field: number; name: string }[],
  { sample }: TextLayout,
): void {
  const parameters = columns.map((column) => column.name).filter((label) => PARAMETER_NAME.test(label));
  if (parameters.length > 0) {
    throw new OckhamError(
      "not-log-likelihoods",
      `${name} holds draws of parameters, such as ${listed(parameters, 3)}, and not pointwise log-likelihoods. Export those ` +
        "instead. Saved mediation fits are compared by mediate-compare.",
    );
  }
  const isCounter = ({ field }: { field: number }) =>
    sample.every((row) => /^\d+$/.test(row[field])) && sample.some((row) => row[field] !== "0");
  const counter = sample.length > 2 ? columns.find(isCounter) : undefined;
  if (counter === undefined) return;
  throw new OckhamError(
    "not-log-likelihoods",
    `Column ${counter.field + 1}${counter.name && ` (${quoted(counter.name)})`} of ${name} holds whole numbers, which label or count ` +
      "something. Keep only the log-likelihoods, with a row for each draw and a column for each observation.",
  );
}
