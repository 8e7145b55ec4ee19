/** Delimited text with a row for each draw, CmdStan's included. Workers parse it once, into a temporary file. */
import { OckhamError } from "@ockham/core-wasm";
import { counted, quoted } from "../../wording.ts";
import type { Kept } from "../files/stored-file.ts";
import { DRAW_ROWS, type Tile } from "../files/tiles.ts";
import type { Loading, NamedFile, Source, StoredDraws } from "./source.ts";
import { readStanRun, type StanRun } from "./stan.ts";
import { selectColumns } from "./text-columns.ts";
import { readLayout, type TextLayout } from "./text-layout.ts";
import type { ParsedRows, RowFault, RowFormat } from "./text-rows.ts";

const STRETCH_BYTES = 2 ** 22;

interface Stretch extends Omit<ParsedRows, "values">, Kept {
  rows: number;
}

export async function openText(input: NamedFile, variables?: readonly string[]): Promise<Source> {
  const layout = await readLayout(input);
  const run = readStanRun(input.name, layout.comments);
  const { targets, abreast, ...selection } = selectColumns(input.name, layout, variables);
  const { separator, mark } = layout;
  const format = { separator, mark, targets, observations: abreast * selection.observations };
  const load = async (loading: Loading) => {
    const stretches = await parseStretches(input, layout, format, loading);
    const stored = assemble(input.name, stretches, format.observations, run, layout);
    return abreast > 1 ? inChains(stored, abreast) : stored;
  };
  return { ...selection, bytesToLoad: input.file.size - layout.start, load };
}

async function parseStretches({ name, file }: NamedFile, layout: TextLayout, format: RowFormat, loading: Loading) {
  const count = Math.ceil((file.size - layout.start) / STRETCH_BYTES);
  const stretches: Stretch[] = [];
  let failed = false;
  await loading.pool.each(new Array(count).keys(), async (i, worker) => {
    if (failed) return;
    const start = layout.start + i * STRETCH_BYTES;
    const end = Math.min(start + STRETCH_BYTES, file.size);
    const { values, ...parsed } = await worker.run("parseRows", file, start - 1, end - 1, format);
    failed ||= parsed.fault !== undefined;
    const kept = await loading.scratch.keep(new Uint8Array(values.buffer, 0, values.byteLength));
    stretches[i] = { ...parsed, ...kept, rows: values.length / format.observations };
    loading.advance(end - start);
  });
  // Stretches start in order, so all those before a fault were parsed.
  let line = layout.startLine;
  for (const { fault, lines } of stretches) {
    if (fault) throw refusal(`Line ${line + fault.line} of ${name}`, fault, layout);
    line += lines;
  }
  return stretches;
}

function refusal(place: string, fault: RowFault, { names, fields }: TextLayout): OckhamError {
  if ("fields" in fault) {
    const cure = "Give every draw all its values. If it is the last line, the file may have been cut short.";
    return new OckhamError(
      "ragged-row",
      `${place} has ${counted(fault.fields, "field")}, but there are ${counted(fields, "column")}. ${cure}`,
    );
  }
  const found = `${place} has ${fault.text === "" ? "nothing" : quoted(fault.text)} in column ${fault.field + 1}`;
  const cure =
    fault.text === names?.[fault.field]
      ? "The header is repeated there: give each chain's file apart."
      : "Correct the cell.";
  const column = names ? ` (${quoted(names[fault.field])})` : "";
  return new OckhamError("not-a-number", `${found}${column}, where a log-likelihood is needed. ${cure}`);
}

/** Lays the stretches end to end, without the warm-up. */
function assemble(
  name: string,
  stretches: Stretch[],
  observations: number,
  run: StanRun | undefined,
  layout: TextLayout,
): StoredDraws {
  const marked = stretches.findIndex((stretch) => stretch.warmupRows !== undefined);
  const markedRows = stretches
    .slice(0, marked + 1)
    .reduce((sum, { rows, warmupRows }) => sum + (warmupRows ?? rows), 0);
  const warmupRows = marked >= 0 ? markedRows : (run?.warmupRows ?? 0);
  const tiles: Tile[] = [];
  let draws = 0;
  let toSkip = warmupRows;
  for (const { file, offset, rows } of stretches) {
    const skipped = Math.min(toSkip, rows);
    const place = { file, offset: offset + 8 * skipped * observations, firstDraw: draws, firstObservation: 0 };
    if (rows > skipped) tiles.push({ ...DRAW_ROWS, ...place, draws: rows - skipped, observations });
    toSkip -= skipped;
    draws += rows - skipped;
  }
  const notes = [...layout.notes];
  if (warmupRows > 0) {
    notes.push({
      code: "warmup-dropped",
      message: `The ${counted(warmupRows, "warm-up draw")} in ${name} were left out.`,
    });
  }
  if (run?.plannedDraws !== undefined && draws < run.plannedDraws) {
    const message = `${name} has ${draws} of the ${counted(run.plannedDraws, "draw")} that its run was to make. It may have been cut short.`;
    notes.push({ code: "incomplete-chain", message });
  }
  const labels = stretches.flatMap((stretch) => stretch.chains).slice(warmupRows);
  return { tiles, draws, chains: labels.length > 0 ? countChains(name, labels) : run && 1, notes };
}

/** Each row held a draw of every chain, and so is that many draws. */
function inChains({ tiles, draws, notes }: StoredDraws, chains: number): StoredDraws {
  const split = (tile: Tile): Tile => ({
    ...tile,
    draws: tile.draws * chains,
    observations: tile.observations / chains,
    interleaved: chains,
    chainLength: draws,
  });
  return { tiles: tiles.map(split), draws: draws * chains, chains, notes };
}

function countChains(name: string, labels: string[]): number {
  const chains = new Set(labels).size;
  const length = labels.length / chains;
  if (Number.isInteger(length) && labels.every((label, row) => label === labels[row - (row % length)])) return chains;
  const message = `The chain column of ${name} does not run through chains of equal length in turn. Sort the rows by chain and draw, and keep as many of each.`;
  throw new OckhamError("unequal-chains", message);
}
