/** ArviZ's NetCDF: the group log_likelihood, with its coordinates and the group observed_data. */
import { OckhamError } from "@ockham/core-wasm";
import { Dataset, Group } from "h5wasm";
import type { ObservationColumns } from "../alignment.ts";
import { checkShape } from "../draws.ts";
import { DRAW_ROWS, type Tile } from "../files/tiles.ts";
import { missingValue } from "../plausibility.ts";
import { summed } from "./combine.ts";
import { withHdf5 } from "./hdf5.ts";
import { asRunningNumbers, joinIndices, placesAlong } from "./labels.ts";
import { isPacked, missingMarks, valuesOf } from "./netcdf-values.ts";
import { findVariables, type Loading, type NamedFile, productOf, type Source, unnamedVariable } from "./source.ts";

const GROUP = "log_likelihood";
const FLOAT_CLASS = 1;
/** How NetCDF marks a dimension that has no coordinate. */
const BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable";
/** The values in a slab: about this many, and whole chunks unless that makes more than the most. */
const SLAB_VALUES = 2 ** 20;
const MOST_SLAB_VALUES = 2 ** 24;

const unsupported = (message: string) => new OckhamError("unsupported-format", message);
const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const shapeOf = (dataset: Dataset): number[] => dataset.shape ?? [];
const dimensionOf = (dataset: Dataset, axis: number): string | undefined => dataset.get_attached_scales(axis)[0];

/** The variables of a group, without its dimensions. */
function variablesOf(root: Group, name: string): Dataset[] {
  const group = root.get(name);
  const members = group instanceof Group ? group.keys().map((key) => group.get(key)) : [];
  return members.filter((member) => member instanceof Dataset).filter((member) => !("CLASS" in member.attrs));
}

/** Coordinates are keys, unless they only number the observations. */
function identify(root: Group, variable: Dataset, shape: number[]) {
  const keys: [string, (string | number)[]][] = [];
  const axes = shape.map((size, axis) => {
    const places = placesAlong(shape, axis, "last");
    const path = dimensionOf(variable, axis + 2);
    const scale = path === undefined ? null : root.get(path);
    const own = scale instanceof Dataset && !String(scale.attrs.NAME?.value).startsWith(BARE_DIMENSION) ? [scale] : [];
    const others = variablesOf(root, GROUP).filter(
      (other) => path && shapeOf(other).length === 1 && dimensionOf(other, 0) === path,
    );
    let numbers: number[] | undefined;
    for (const coordinate of [...own, ...others].filter((candidate) => String(shapeOf(candidate)) === String(size))) {
      const labels = valuesOf(coordinate);
      const running = coordinate === scale ? asRunningNumbers(labels) : undefined;
      numbers ??= running;
      if (!running) keys.push([baseName(coordinate.path), places.map((place) => labels[place])]);
    }
    return places.map((place) => numbers?.[place] ?? place + 1);
  });
  return { keys: Object.fromEntries(keys), indices: joinIndices(axes) };
}

/** The observed variable of the same name or, as Stan's are named otherwise, the only one of the same shape. */
function observedFor(root: Group, variable: Dataset, shape: number[]): ObservationColumns {
  const fitting = variablesOf(root, "observed_data").filter(
    (observed) => shape.length > 0 && String(shapeOf(observed)) === String(shape),
  );
  const named = fitting.filter((observed) => baseName(observed.path) === baseName(variable.path));
  const chosen = named.length === 0 && fitting.length === 1 ? fitting : named;
  return Object.fromEntries(chosen.map((observed) => [baseName(observed.path), valuesOf(observed)]));
}

/** Which of the first two axes is the chains'. A plain HDF5 file names no axes, and is taken to have ArviZ's order. */
function chainAxisOf(name: string, variable: Dataset): number {
  const names = [0, 1].map((axis) => baseName(dimensionOf(variable, axis) ?? ["chain", "draw"][axis]));
  if (names.includes("chain") && names.includes("draw")) return names.indexOf("chain");
  throw unsupported(
    `${name} starts with the dimensions ${names.join(" and ")}. Transpose it so that chain and draw come first.`,
  );
}

/** Unpacks a variable into tiles. Slabs follow the file's chunks, so that each is decompressed once for each chain in it. */
async function unpack(variable: Dataset, chainAxis: number, { scratch, advance }: Loading): Promise<Tile[]> {
  const sizes = shapeOf(variable);
  const [perChain, rows = 1] = [sizes[1 - chainAxis], sizes[2]];
  const inner = productOf(sizes.slice(3));
  const chunks = variable.metadata.chunks ?? [1, 1, rows];
  const multiple = (unit: number, others: number, values: number) =>
    unit * Math.max(1, Math.floor(values / (unit * others)));
  const rowStep = Math.min(rows, multiple(chunks[2] ?? 1, chunks[1 - chainAxis] * inner, SLAB_VALUES));
  const drawStep = Math.min(
    multiple(chunks[1 - chainAxis], rowStep * inner, SLAB_VALUES),
    multiple(1, rowStep * inner, MOST_SLAB_VALUES),
  );
  const marks = missingMarks(variable);
  const tiles: Tile[] = [];
  for (let chain = 0; chain < sizes[chainAxis]; chain++) {
    for (let draw = 0; draw < perChain; draw += drawStep) {
      for (let row = 0; row < rows; row += rowStep) {
        const draws = Math.min(drawStep, perChain - draw);
        const ranges: [number, number][] = [
          [draw, draw + draws],
          [row, Math.min(row + rowStep, rows)],
        ];
        ranges.splice(chainAxis, 0, [chain, chain + 1]);
        const values = variable.slice(ranges.slice(0, sizes.length)) as
          | Float64Array<ArrayBuffer>
          | Float32Array<ArrayBuffer>;
        const mark = marks.find((each) => values.includes(each));
        if (mark !== undefined) throw missingValue(`The variable ${baseName(variable.path)}`, mark);
        const kept = await scratch.keep(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
        const place = {
          firstDraw: chain * perChain + draw,
          draws,
          firstObservation: row * inner,
          observations: values.length / draws,
        };
        tiles.push({ ...DRAW_ROWS, ...kept, ...place, valueBytes: values.BYTES_PER_ELEMENT as 4 | 8 });
        advance(8 * values.length);
      }
    }
  }
  return tiles;
}

function describe(input: NamedFile, root: Group, variable: Dataset): Source {
  const { path } = variable;
  const name = `${baseName(path)} in ${input.name}`;
  if (variable.metadata.type !== FLOAT_CLASS || ![4, 8].includes(variable.metadata.size) || isPacked(variable)) {
    throw unsupported(`${name} is neither plain float64 nor float32. Save it as one of those, without packing.`);
  }
  const chainAxis = chainAxisOf(name, variable);
  const sizes = shapeOf(variable);
  const shape = sizes.slice(2);
  const counts = { draws: sizes[0] * sizes[1], chains: sizes[chainAxis] };
  const observations = productOf(shape);
  checkShape(name, { ...counts, observations });
  const load = (loading: Loading) =>
    withHdf5(input, async (reopened) => ({
      ...counts,
      tiles: await unpack(reopened.get(path) as Dataset, chainAxis, loading),
      notes: [],
    }));
  const identity = { ...identify(root, variable, shape), observed: observedFor(root, variable, shape) };
  return { name, observations, shape, ...identity, bytesToLoad: 8 * productOf(sizes), load };
}

export function openNetcdf(input: NamedFile, wanted?: readonly string[]): Promise<Source> {
  return withHdf5(input, (root) => {
    const variables = variablesOf(root, GROUP).filter((variable) => shapeOf(variable).length >= 2);
    const names = variables.map((variable) => baseName(variable.path));
    if (names.length === 0) {
      const cure =
        "In PyMC, call pm.compute_log_likelihood(idata) before saving; in ArviZ's converters, pass log_likelihood.";
      throw new OckhamError("unknown-variable", `${input.name} has no group ${GROUP}. ${cure}`);
    }
    if (!wanted && names.length > 1) throw unnamedVariable(input.name, names);
    const chosen = findVariables(input.name, names, wanted ?? names);
    return { ...summed(chosen.map((name) => describe(input, root, variables[names.indexOf(name)]))), name: input.name };
  });
}
