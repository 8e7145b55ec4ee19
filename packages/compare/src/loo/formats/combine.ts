/** Joins sources: chains one after another, and likelihoods into their sum. */
import { OckhamError } from "@ockham/core-wasm";
import { counted } from "../../wording.ts";
import { checkPair, type ObservationColumns, type ObservationSet } from "../alignment.ts";
import type { Loading, Source, StoredDraws } from "./source.ts";

type Shaped = ObservationSet & { shape: number[] };

/** Refuses likelihoods that are not of the same observations. Their observed values are each their own. */
export function checkAddends([first, ...others]: readonly Shaped[]): void {
  const cure = "Likelihoods are summed observation by observation, and never broadcast.";
  for (const other of others) {
    if (String(first.shape) !== String(other.shape)) {
      const shapes = [first, other].map(({ name, shape }) => `${name} has the shape (${shape.join(", ")})`);
      throw new OckhamError("unequal-shapes", `${shapes.join(", but ")}. ${cure}`);
    }
    checkPair({ ...first, observed: null }, other, cure);
  }
}

/** The columns of all. Where a name is taken, the later column gets a number after it, so that none is lost. */
function mergeColumns(all: readonly (ObservationColumns | null | undefined)[]): ObservationColumns {
  const merged = new Map<string, ArrayLike<string | number>>();
  for (const [name, values] of all.flatMap((columns) => Object.entries(columns ?? {}))) {
    let free = name;
    for (let copy = 2; merged.has(free); copy++) free = `${name} ${copy}`;
    merged.set(free, values);
  }
  return Object.fromEntries(merged);
}

function combined(sources: Source[], join: (parts: StoredDraws[]) => Omit<StoredDraws, "notes">): Source {
  const load = async (loading: Loading) => {
    const parts: StoredDraws[] = [];
    for (const source of sources) parts.push(await source.load(loading));
    return { ...join(parts), notes: parts.flatMap((part) => part.notes) };
  };
  const keys = sources.find((source) => Object.keys(source.keys ?? {}).length > 0)?.keys;
  return { ...sources[0], keys, bytesToLoad: sources.reduce((sum, source) => sum + source.bytesToLoad, 0), load };
}

/** Each source is one chain, or as many as it says. */
export function chained(sources: Source[]): Source {
  if (sources.length === 1) return sources[0];
  for (const source of sources.slice(1)) {
    checkPair(sources[0], source, "Files that are joined by commas must be chains of one fit.");
  }
  return combined(sources, (parts) => {
    const lengths = parts.map(({ draws, chains = 1 }) => draws / chains);
    const odd = lengths.findIndex((length) => length !== lengths[0]);
    if (odd >= 0) {
      const found = `${sources[0].name} has ${counted(lengths[0], "draw")} a chain, but ${sources[odd].name} has ${lengths[odd]}`;
      throw new OckhamError("unequal-chains", `${found}. Leave out a chain that did not finish, or run it again.`);
    }
    let draws = 0;
    const tiles = parts.flatMap((part) => {
      const before = draws;
      draws += part.draws;
      return part.tiles.map((tile) => ({ ...tile, firstDraw: before + tile.firstDraw }));
    });
    return { tiles, draws, chains: parts.reduce((sum, { chains = 1 }) => sum + chains, 0) };
  });
}

/** The joint likelihood of sources that share their draws. */
export function summed(sources: Source[]): Source {
  if (sources.length === 1) return sources[0];
  checkAddends(sources);
  const joint = combined(sources, (parts) => {
    const { draws } = parts[0];
    const chains = parts.find((part) => part.chains !== undefined)?.chains;
    const odd = parts.findIndex((part) => part.draws !== draws || (part.chains ?? chains) !== chains);
    if (odd < 0) return { tiles: parts.flatMap((part) => part.tiles), draws, chains };
    const counts = [0, odd].map(
      (i) => `${sources[i].name} has ${counted(parts[i].draws, "draw")} in ${counted(parts[i].chains ?? 1, "chain")}`,
    );
    throw new OckhamError("unequal-shapes", `${counts.join(", but ")}. Likelihoods are summed draw by draw.`);
  });
  return { ...joint, observed: mergeColumns(sources.map((source) => source.observed)) };
}
