/** What workers do for PSIS-LOO. */
import { type PsisBlock, psisRecords } from "@ockham/core-wasm";
import { transfer } from "comlink";
import type { StoredFile } from "./files/stored-file.ts";
import { readBlock, type Tile } from "./files/tiles.ts";
import { type ParsedRows, parseStretch, type RowFormat } from "./formats/text-rows.ts";
import { checkNoMarks, concordance } from "./plausibility.ts";

export async function parseRows(file: StoredFile, from: number, to: number, format: RowFormat): Promise<ParsedRows> {
  const parsed = await parseStretch(file, from, to, format);
  return transfer(parsed, [parsed.values.buffer]);
}

/** Smooths a block, first reading it from `tiles` if they are given. Its storage goes back for the next block. */
export async function smoothBlock(block: PsisBlock & { values: Float64Array<ArrayBuffer> }, tiles?: Tile[]) {
  if (tiles) await readBlock(block.values, tiles, block.start, block.draws);
  const records = psisRecords(block);
  checkNoMarks(block, records);
  const together = block.start === 0 ? concordance(block) : 0;
  return transfer({ records, together, storage: block.values.buffer }, [records.buffer, block.values.buffer]);
}
