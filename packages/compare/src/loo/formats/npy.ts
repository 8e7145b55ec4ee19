/** NumPy's .npy, which is read where it lies. */
import { OckhamError } from "@ockham/core-wasm";
import type { Note } from "../../notes.ts";
import { counted, quoted } from "../../wording.ts";
import { checkShape } from "../draws.ts";
import { readBytes } from "../files/stored-file.ts";
import type { Tile } from "../files/tiles.ts";
import { joinIndices, placesAlong } from "./labels.ts";
import { corrupt, type NamedFile, productOf, type Source } from "./source.ts";

/** NumPy itself refuses headers past 10,000 bytes. */
const LONGEST_HEADER = 16_384;
const NEWEST_VERSION = 3;

/** The magic string, a version, the header's length, and then the header: a Python dictionary. */
async function readHeader({ name, file }: NamedFile) {
  const bytes = await readBytes(file, 0, LONGEST_HEADER);
  if (bytes.length < 12) throw corrupt(name, "ends inside its header");
  const version = bytes[6];
  if (version > NEWEST_VERSION) {
    throw new OckhamError(
      "unsupported-format",
      `${name} is .npy version ${version}. Save it as version ${NEWEST_VERSION} or earlier.`,
    );
  }
  const view = new DataView(bytes.buffer);
  const offset = version === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const header = new TextDecoder().decode(bytes.subarray(0, offset));
  const type = /['"]descr['"]:\s*(?:['"]([^'"]*)|\[)/.exec(header);
  const order = /['"]fortran_order['"]:\s*(True|False)/.exec(header);
  const shape = /['"]shape['"]:\s*\(([\dL, ]*)\)/.exec(header);
  if (!type || !order || !shape) throw corrupt(name, "has a header that is not NumPy's");
  const float = /^([<>])f([48])$/.exec(type[1] ?? "");
  if (!float) {
    const found = `${name} holds values of type ${type[1] ? quoted(type[1]) : "record"}`;
    throw new OckhamError("unsupported-format", `${found}. Save the log-likelihoods as float64 or float32.`);
  }
  const valueBytes = Number(float[2]) as 4 | 8;
  const sizes = shape[1].match(/\d+/g)?.map(Number) ?? [];
  const size = offset + productOf(sizes) * valueBytes;
  if (file.size !== size)
    throw corrupt(name, `has ${counted(file.size, "byte")}, where its header calls for ${counted(size, "byte")}`);
  return { offset, valueBytes, littleEndian: float[1] === "<", fortran: order[1] === "True", sizes };
}

/**
 * Two axes are draws and observations. With more, the first two are chains and draws, as ArviZ has them, or draws and
 * chains, as R and CmdStanPy do; the chains are the shorter, unless their number is stated.
 */
export async function openNpy(input: NamedFile, statedChains?: number): Promise<Source> {
  const { name, file } = input;
  const { sizes, fortran, ...encoding } = await readHeader(input);
  if (sizes.length < 2) {
    const cure = "Save draws by observations, or chains by draws by observations, without summing over observations.";
    throw new OckhamError("unsupported-format", `${name} has ${counted(sizes.length, "dimension")}. ${cure}`);
  }
  const drawAxes = sizes.length === 2 ? 1 : 2;
  const shape = sizes.slice(drawAxes);
  const draws = productOf(sizes.slice(0, drawAxes));
  const observations = productOf(shape);
  const chains =
    drawAxes === 1
      ? undefined
      : (sizes.slice(0, 2).find((size) => size === statedChains) ?? Math.min(sizes[0], sizes[1]));
  checkShape(name, { draws, observations });
  const chainsFirst = chains === sizes[0];
  const tile: Tile = {
    ...encoding,
    file,
    firstDraw: 0,
    draws,
    firstObservation: 0,
    observations,
    adjacent: fortran ? "observation" : "draw",
    interleaved: chains !== undefined && chainsFirst === fortran ? chains : 1,
  };
  const notes: Note[] = [];
  if (chains !== undefined && !chainsFirst) {
    const message = `${name} has the shape (${sizes.join(", ")}), which was read as draws by chains by observations.`;
    notes.push({ code: "axis-order", message });
  }
  const axes = shape.map((_, axis) => placesAlong(shape, axis, fortran ? "first" : "last").map((place) => place + 1));
  const load = async () => ({ tiles: [tile], draws, chains, notes });
  return { name, observations, shape, indices: joinIndices(axes), bytesToLoad: 0, load };
}
