/** Draws and log-likelihoods as CSV, in the form of a `draws_df` of R's posterior package. */
import { OckhamError } from "@ockham/core-wasm";
import { printable } from "../report/characters.ts";
import type { BayesFit } from "./result.ts";

const INDICES = [".chain", ".iteration", ".draw"];

/** A name in quotes, and behind an apostrophe if a spreadsheet would run it as a formula. */
const heading = (name: string): string =>
  `"${printable(name)
    .replace(/^(?=\s*[=@+-])/, "'")
    .replaceAll('"', '""')}"`;

/** A line for the names, and then one for each draw. */
function* lines({ convergence }: BayesFit, names: string[], columns: ArrayLike<number>[]): Generator<string> {
  yield `${[...INDICES, ...names].map(heading).join(",")}\n`;
  const { chains, draws } = convergence;
  for (let s = 0; s < chains * draws; s++) {
    yield `${[1 + Math.floor(s / draws), 1 + (s % draws), 1 + s, ...columns.map((values) => values[s])].join(",")}\n`;
  }
}

function lacks(what: string, option: string): OckhamError {
  return new OckhamError("invalid-option", `This fit has no ${what}. Call bayes with ${option}: true.`);
}

/** The lines of a CSV file with a column for each parameter, from one of the `models` of a result made with `keepDraws`. */
export function bayesDrawsCsv(fit: BayesFit): Iterable<string> {
  if (!fit?.draws) throw lacks("draws", "keepDraws");
  return lines(
    fit,
    fit.draws.map(({ name }) => name),
    fit.draws.map(({ values }) => values),
  );
}

/** The same with a column `log_lik[i]` for each row or cluster that is left out, from a result made with `keepLogLikelihoods`. */
export function bayesLogLikelihoodCsv(fit: BayesFit): Iterable<string> {
  const values = fit?.logLikelihoods;
  if (!values) throw lacks("log-likelihoods", "keepLogLikelihoods");
  const length = fit.convergence.chains * fit.convergence.draws;
  const columns = Array.from({ length: values.length / length }, (_, i) =>
    values.subarray(i * length, (i + 1) * length),
  );
  return lines(
    fit,
    columns.map((_, i) => `log_lik[${i + 1}]`),
    columns,
  );
}
