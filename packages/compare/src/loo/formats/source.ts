/** What every format makes of a file: what its header says at once, and its values on request. */
import { OckhamError } from "@ockham/core-wasm";
import type { Note } from "../../notes.ts";
import type { Pool } from "../../parallel/pool.ts";
import { listed, quoted } from "../../wording.ts";
import type { ObservationSet } from "../alignment.ts";
import type { Scratch, StoredFile } from "../files/stored-file.ts";
import type { Tile } from "../files/tiles.ts";

export interface NamedFile {
  name: string;
  file: StoredFile;
}

/** What the caller says about a file. */
export interface Hints {
  /** The log-likelihoods to sum, where the file holds several things. A bare matrix has nothing to choose from. */
  variables?: readonly string[];
  chains?: number;
}

/** What reading the values may use. */
export interface Loading {
  pool: Pool<"loo">;
  scratch: Scratch;
  /** Takes how many more bytes of the files have been read. */
  advance(bytes: number): void;
}

export interface StoredDraws {
  tiles: Tile[];
  draws: number;
  /** Absent where nothing says that the draws come from chains. */
  chains?: number;
  notes: Note[];
}

export interface Source extends ObservationSet {
  /** The dimensions of one draw's values. */
  shape: number[];
  /** How many bytes `load` reports in all. */
  bytesToLoad: number;
  load(loading: Loading): Promise<StoredDraws>;
}

export function corrupt(name: string, fault: string): OckhamError {
  return new OckhamError("corrupt-file", `${name} ${fault}. Check that it was saved and copied in full.`);
}

export const productOf = (sizes: readonly number[]): number => sizes.reduce((product, size) => product * size, 1);

/** The refusal of a file in which the log-likelihood has to be named. */
export function unnamedVariable(name: string, available: string[]): OckhamError {
  return new OckhamError(
    "ambiguous-variable",
    `${name} has the variables ${listed(available)}. Name the pointwise log-likelihood with --variable, or several, ` +
      "joined by commas, to sum them into a joint one. A Stan model must compute it in its generated quantities.",
  );
}

/** The wanted names as the file spells them, which may be in another letter case. */
export function findVariables(name: string, available: string[], wanted: readonly string[]): string[] {
  const found = wanted.map((variable) => {
    const matches = available.includes(variable)
      ? [variable]
      : available.filter((v) => v.toLowerCase() === variable.toLowerCase());
    if (matches.length === 1) return matches[0];
    throw new OckhamError(
      "unknown-variable",
      `${name} has no variable ${quoted(variable)}. It has ${listed(available)}.`,
    );
  });
  if (new Set(found).size === found.length) return found;
  throw new OckhamError("invalid-option", `${listed(wanted)} names a variable twice, which would count it twice.`);
}
