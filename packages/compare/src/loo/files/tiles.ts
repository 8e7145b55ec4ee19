/** A matrix of log-likelihoods as binary rectangles in files, from which any block of observations can be read. */
import { type Kept, readRuns } from "./stored-file.ts";

/** Some draws of some observations. Where tiles overlap, their values are summed. */
export interface Tile extends Kept {
  firstDraw: number;
  draws: number;
  firstObservation: number;
  observations: number;
  /** Whether each draw's values are adjacent, or each observation's. */
  adjacent: "draw" | "observation";
  valueBytes: 4 | 8;
  littleEndian: boolean;
  /** How many chains take turns along the draws; 1 where each chain comes whole. */
  interleaved: number;
  /** The length of each of those chains, where the tile holds only a stretch of them. */
  chainLength?: number;
}

/** The layout of a Float64Array that holds one draw after another. Every machine that runs WebAssembly is little-endian. */
export const DRAW_ROWS = { adjacent: "draw", valueBytes: 8, littleEndian: true, interleaved: 1 } as const;

/** What is read at a time, so that it is still in cache when it is turned round. */
const STAGE_BYTES = 2 ** 19;

export function overlaps(tile: Tile, start: number, count: number): boolean {
  return tile.firstObservation < start + count && start < tile.firstObservation + tile.observations;
}

/** Sets `values` to the observations from `start`, each with its `draws` adjacent and chain after chain. */
export async function readBlock(values: Float64Array, tiles: Tile[], start: number, draws: number): Promise<void> {
  values.fill(0);
  let stage = new Uint8Array(STAGE_BYTES);
  for (const tile of tiles) {
    const first = Math.max(start, tile.firstObservation);
    const end = Math.min(start + values.length / draws, tile.firstObservation + tile.observations);
    const skipped = first - tile.firstObservation;
    const byDraw = tile.adjacent === "draw";
    const length = (byDraw ? end - first : tile.draws) * tile.valueBytes;
    const stride = byDraw ? tile.observations * tile.valueBytes : length;
    const origin = tile.offset + skipped * (byDraw ? tile.valueBytes : length);
    const runs = byDraw ? tile.draws : end - first;
    const places = drawPlaces(tile);
    if (length > stage.length) stage = new Uint8Array(length);
    const step = Math.floor(stage.length / length);
    for (let run = 0; run < runs; run += step) {
      const count = Math.min(step, runs - run);
      await readRuns(tile.file, { position: origin + run * stride, length, stride, count }, stage);
      const target = values.subarray((first - start + (byDraw ? 0 : run)) * draws);
      const piece: Piece = byDraw
        ? {
            places: places.subarray(run, run + count),
            observations: end - first,
            drawStep: length,
            observationStep: tile.valueBytes,
          }
        : { places, observations: count, drawStep: tile.valueBytes, observationStep: length };
      addPiece(target, draws, new DataView(stage.buffer), piece, tile);
    }
  }
}

/** Where each of a tile's draws stands among an observation's. */
function drawPlaces({ firstDraw, draws, interleaved, chainLength }: Tile): Int32Array {
  const places = new Int32Array(draws);
  const perChain = chainLength ?? draws / interleaved;
  for (let s = 0; s < draws; s++) places[s] = firstDraw + (s % interleaved) * perChain + Math.floor(s / interleaved);
  return places;
}

/** The part of a tile that has been read, and the bytes between its neighbours in each direction. */
interface Piece {
  places: Int32Array;
  observations: number;
  drawStep: number;
  observationStep: number;
}

function addPiece(target: Float64Array, draws: number, source: DataView, piece: Piece, tile: Tile): void {
  const { places, observations, drawStep, observationStep } = piece;
  const { littleEndian } = tile;
  const double = tile.valueBytes === 8;
  for (let i = 0; i < observations; i++) {
    const column = i * draws;
    for (let s = 0, at = i * observationStep; s < places.length; s++, at += drawStep) {
      target[column + places[s]] += double ? source.getFloat64(at, littleEndian) : source.getFloat32(at, littleEndian);
    }
  }
}
