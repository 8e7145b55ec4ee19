/** The forms in which a model's log-likelihoods may be given, each brought to one. */
import { OckhamError } from "@ockham/core-wasm";
import { openPath } from "#files";
import type { Note } from "../notes.ts";
import { checkOptions, is } from "../options.ts";
import { checkPair, type ObservationColumns, type ObservationSet } from "./alignment.ts";
import type { FillBlock } from "./blocks.ts";
import { checkObservations, checkShape, type DrawOptions, type DrawShape, drawRules, shapeRules } from "./draws.ts";
import type { Tile } from "./files/tiles.ts";
import { chained, summed } from "./formats/combine.ts";
import { openSource } from "./formats/open.ts";
import type { Loading, NamedFile, Source } from "./formats/source.ts";
import { checkValues, type LogLikelihoodMatrix, matrixRules } from "./loo.ts";

/** A File or a Blob, or in Node a path. */
export type LooFile = Blob | string;

/** Log-likelihoods in delimited text, CmdStan's output, .npy or ArviZ's NetCDF. */
export interface LogLikelihoodFiles extends DrawOptions {
  /** One file, or one for each chain. Several such lists are likelihoods to sum into a joint one. */
  files: readonly LooFile[] | readonly (readonly LooFile[])[];
  /** The variables to sum, in files that hold several. By default, the one that is the log-likelihood. */
  variables?: readonly string[];
}

/** Log-likelihoods that are computed a block at a time, so that the matrix need never exist. */
export interface LogLikelihoodFunction extends DrawShape {
  fill: FillBlock;
}

/** One model. Its name is by default that of its files, or else "model 1" and so on. */
export type LooInput = (LogLikelihoodFiles | LogLikelihoodFunction | LogLikelihoodMatrix) & { name?: string };

export interface OpenModel extends ObservationSet {
  bytesToLoad: number;
  load(loading: Loading): Promise<{ shape: DrawShape; supply: Tile[] | FillBlock; notes: Note[] }>;
}

/** Takes what must be done when the work ends, however it ends. */
export type Defer = (close: () => Promise<void>) => void;

/** `addendsOf` looks into the list. */
const FILES = { wanted: "a list", accepts: Array.isArray };

const invalid = (message: string) => new OckhamError("invalid-option", message);

function addendsOf({ files }: LogLikelihoodFiles): LooFile[][] {
  const lists: unknown[] = Array.isArray(files) && files.every(Array.isArray) ? files : [files];
  const isFile = (file: unknown) => typeof file === "string" || file instanceof Blob;
  if (lists.length === 0 || !lists.every((list) => Array.isArray(list) && list.length > 0 && list.every(isFile))) {
    throw invalid("files must be a list of Files, Blobs or paths.");
  }
  return lists as LooFile[][];
}

const fileName = (file: LooFile): string | undefined => (typeof file === "string" ? file : (file as File).name);

/** What chain files' names share, without the folder, the ending and the chain's number. */
function sharedName(files: LooFile[]): string {
  const [first, ...others] = files.map((file) => (fileName(file) ?? "").replace(/^.*[\\/]/, "").replace(/\.\w+$/, ""));
  if (others.length === 0) return first;
  let length = 0;
  while (length < first.length && others.every((other) => other[length] === first[length])) length++;
  return first.slice(0, length).replace(/(?:[-_. ]?chain)?[-_. ]*$/i, "") || first;
}

/** Models whose files share a name go by their paths, or else by their places. */
export function nameModels(inputs: readonly LooInput[]): string[] {
  const candidates = inputs.map((input, i) => {
    const addends = "files" in input ? addendsOf(input) : [];
    const short = input.name ?? (addends.map(sharedName).filter(Boolean).join(" + ") || `model ${i + 1}`);
    return [
      short,
      input.name ?? (addends.length > 0 ? fileName(addends[0][0]) : undefined) ?? short,
      `${short} (${i + 1})`,
    ];
  });
  const isUnique = (name: string, level: number) => candidates.filter((names) => names[level] === name).length === 1;
  return candidates.map((names) => names.find(isUnique) ?? names[2]);
}

async function openFile(file: LooFile, fallbackName: string, defer: Defer): Promise<NamedFile> {
  if (typeof file !== "string") return { name: fileName(file) ?? fallbackName, file };
  const opened = await openPath(file);
  defer(opened.close);
  return { name: file, file: opened.file };
}

async function openFiles(input: LogLikelihoodFiles, name: string, defer: Defer): Promise<Source> {
  const addends = addendsOf(input);
  const twice = addends.flat().find((file, i, all) => all.indexOf(file) !== i);
  if (twice) throw invalid(`${name} has ${fileName(twice) ?? "a file"} twice, which would count its values twice.`);
  const sums: Source[] = [];
  for (const files of addends) {
    const chains: Source[] = [];
    for (const file of files) {
      chains.push(await openSource(await openFile(file, name, defer), input));
    }
    sums.push(chained(chains));
  }
  return summed(sums);
}

/** The file's own columns with those given beside it, which must agree where they share a name. */
function withGiven(source: Source, kind: "keys" | "observed", given: ObservationColumns = {}): ObservationColumns {
  const own = source[kind] ?? {};
  const { name, observations } = source;
  const cure = "Give the rows in the order in which the model saw them.";
  for (const column of Object.keys(given).filter((key) => Object.hasOwn(own, key))) {
    const side = (label: string, columns: ObservationColumns) => ({
      name: label,
      observations,
      [kind]: { [column]: columns[column] },
    });
    checkPair(side(name, own), side("the data beside it", given), cure);
  }
  return { ...given, ...own };
}

/** Reads no more than headers. */
export async function openModel(input: LooInput, name: string, defer: Defer): Promise<OpenModel> {
  if (!("files" in input)) {
    if ("fill" in input) checkOptions(input, { ...shapeRules, fill: is.function });
    else checkOptions(input, matrixRules);
    checkShape(name, input);
    const supply = "fill" in input ? input.fill : fillFrom(input);
    const { observations, keys, observed } = input;
    return {
      name,
      observations,
      keys,
      observed,
      bytesToLoad: 0,
      load: async () => ({ shape: input, supply, notes: [] }),
    };
  }
  checkOptions(input, { ...drawRules, name: is.text, files: FILES, variables: is.listOf(is.text) });
  const source = await openFiles(input, name, defer);
  const { observations, indices, bytesToLoad } = source;
  checkObservations(name, observations, input);
  const load = async (loading: Loading) => {
    const { tiles, draws, chains, notes } = await source.load(loading);
    if (chains !== undefined && input.chains !== undefined && chains !== input.chains) {
      throw invalid(`${name} has ${chains} chains by its files, not ${input.chains}. Leave out the number of chains.`);
    }
    const shape = { draws, observations, chains: chains ?? input.chains, relativeEfficiency: input.relativeEfficiency };
    checkShape(name, shape);
    return { shape, supply: tiles, notes };
  };
  const known = {
    keys: withGiven(source, "keys", input.keys),
    observed: withGiven(source, "observed", input.observed),
  };
  return { name, observations, indices, ...known, bytesToLoad, load };
}

function fillFrom(matrix: LogLikelihoodMatrix): FillBlock {
  checkValues(matrix);
  return (values, start) =>
    values.set(matrix.values.subarray(start * matrix.draws, start * matrix.draws + values.length));
}
